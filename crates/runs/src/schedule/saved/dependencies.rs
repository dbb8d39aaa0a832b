//! What the players of a saved run turned out to depend on: the files that they read, and their interpreters.

use std::collections::BTreeMap;

use rps_lab_core::engine::INTERPRETER;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{excerpt, printable};
use serde::{Deserialize, Serialize};

use crate::schedule::plan::Plan;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dependency {
    /// An index into the plan's players.
    pub player: usize,
    pub name: String,
    pub version: String,
}

#[derive(Debug, Default)]
pub struct Dependencies(BTreeMap<(usize, String), String>);

impl Dependencies {
    /// Records the dependency, and returns whether it is new. It is an error if another version of it is
    /// already known.
    pub fn add(&mut self, dependency: &Dependency, plan: &Plan) -> Result<bool> {
        let Dependency { player, name, version } = dependency;
        let Some(known) = self.0.get(&(*player, name.clone())) else {
            self.0.insert((*player, name.clone()), version.clone());
            return Ok(true);
        };
        if known == version {
            return Ok(false);
        }
        let player = excerpt(&plan.players[*player].name);
        Err(Error::input(match name.as_str() {
            INTERPRETER => {
                format!(
                    "the player {player} has changed its interpreter, from {} to {}",
                    excerpt(known),
                    excerpt(version)
                )
            }
            file => format!("the player {player} has changed: it reads {}, which differs", printable(file)),
        }))
    }

    pub fn all(&self) -> Vec<Dependency> {
        let known = self.0.clone().into_iter();
        known.map(|((player, name), version)| Dependency { player, name, version }).collect()
    }
}
