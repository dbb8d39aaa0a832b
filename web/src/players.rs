//! Turns the entries that the page sends into players.

use std::path::Path;

use rps_lab::commands::Entrant;
use rps_lab::{Machine, Player, Settings, page};

use crate::Result;
use crate::protocol::{Entry, OpenedFolder, TextFile};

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
pub fn open(folder: &Path) -> Result<OpenedFolder> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let text = rps_lab::decode_text(&std::fs::read(entry.path())?).into_owned();
        files.push(TextFile { name: entry.file_name().to_string_lossy().into(), text });
    }
    Ok(OpenedFolder { is_class: page::is_class(folder), files })
}
