//! Turns the entries that the page sends into players.

use rps_lab::commands::Entrant;
use rps_lab::{Machine, Player, Settings, page};

use crate::Result;
use crate::protocol::Entry;

impl Entry {
    pub fn players(&self) -> Result<Vec<Player>> {
        match self {
            Self::Text { name, text } => Ok(vec![match Machine::from_toml(text) {
                Ok(machine) => Player::from_machine(name, machine),
                Err(error) => page::broken_player(name, error),
            }]),
            Self::Typed { forms, function } => {
                let mut settings = Settings::new();
                settings.function.clone_from(function);
                Ok(Entrant::players(&Vec::from_iter(forms.iter().cloned().map(Entrant::Typed)), &settings)?)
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
