//! Players as Python gives them, to be read once the GIL has been given up.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use rps_lab::{Player, Result};

use crate::call::Call;
use crate::objects::{Object, ObjectBackend};

#[derive(FromPyObject)]
pub enum Given {
    Form(String),
    Object(Object),
}

pub enum Entry {
    Form(String),
    Ready(Player),
}

impl Given {
    pub fn enter(self, call: &Arc<Call>) -> Entry {
        match self {
            Given::Form(form) => Entry::Form(form),
            Given::Object(object) => {
                call.expect_objects();
                let name = object.name().to_owned();
                Entry::Ready(Player::from_backend(&name, ObjectBackend { object, call: call.clone() }))
            }
        }
    }
}

impl Entry {
    pub fn player(&self) -> Result<Player> {
        match self {
            Entry::Form(form) => Player::parse(form),
            Entry::Ready(player) => Ok(player.clone()),
        }
    }

    pub fn form(&self) -> Option<&str> {
        if let Entry::Form(form) = self { Some(form) } else { None }
    }
}

pub struct Field {
    entries: Vec<Entry>,
    function: Option<String>,
}

impl Field {
    pub fn new(given: Vec<Given>, function: Option<String>, call: &Arc<Call>) -> Self {
        Self { entries: given.into_iter().map(|player| player.enter(call)).collect(), function }
    }

    pub fn players(&self) -> Result<Vec<Player>> {
        let mut players = Vec::new();
        // Neighbouring forms are read together, as the command reads them.
        for run in self.entries.chunk_by(|a, b| a.form().is_some() && b.form().is_some()) {
            let forms = run.iter().filter_map(Entry::form);
            match (run, &self.function) {
                ([Entry::Ready(player)], _) => players.push(player.clone()),
                (_, Some(name)) => players.extend(Player::parse_all_with_function(forms, name)?),
                (_, None) => players.extend(Player::parse_all(forms)?),
            }
        }
        Ok(players)
    }

    /// What a run of this field and `others` must not overwrite.
    pub fn inputs<'a>(&'a self, others: impl IntoIterator<Item = &'a Entry>) -> Vec<PathBuf> {
        self.entries.iter().chain(others).filter_map(Entry::form).map(PathBuf::from).collect()
    }
}
