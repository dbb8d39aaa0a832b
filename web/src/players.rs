//! Turns the entries that the page sends into players.

use std::path::Path;

use rps_lab::commands::Entrant;
use rps_lab::{Machine, Player, Settings, page};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Entry {
    /// A strategy from the editor.
    Text { name: String, text: String },
    /// What one would type after `rps tournament`. With `member`, only that one of those players is meant.
    Typed { forms: Vec<String>, function: Option<String>, member: Option<String> },
}

impl Entry {
    pub fn players(&self) -> Result<Vec<Player>> {
        match self {
            Self::Text { name, text } => Ok(vec![match Machine::from_toml(text) {
                Ok(machine) => Player::from_machine(name, machine),
                Err(error) => page::broken_player(name, error),
            }]),
            Self::Typed { forms, function, member } => {
                let mut settings = Settings::new();
                settings.function.clone_from(function);
                let mut players =
                    Entrant::players(&Vec::from_iter(forms.iter().cloned().map(Entrant::Typed)), &settings)?;
                players.retain(|player| member.as_ref().is_none_or(|name| name == player.name()));
                Ok(players)
            }
        }
    }

    pub fn player(&self) -> Result<Player> {
        if let Self::Text { name, text } = self {
            let machine =
                Machine::from_toml(text).map_err(|error| format!("{name} has a mistake. {error}"))?;
            return Ok(Player::from_machine(name, machine));
        }
        Ok(self.players()?.pop().ok_or("That player is no longer in the class.")?)
    }
}

/// The name and the text of each file in `folder`, and whether together they are a class.
pub fn open(folder: &Path) -> Result<Value> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let text = rps_lab::decode_text(&std::fs::read(entry.path())?).into_owned();
        files.push(json!({ "name": entry.file_name().to_string_lossy(), "text": text }));
    }
    Ok(json!({ "isClass": page::is_class(folder), "files": files }))
}
