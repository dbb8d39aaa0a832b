//! A player, as a command's options hold it.

use rps_lab_core::error::Result;
use rps_lab_core::settings::Settings;
use rps_lab_runs::players::Player;

/// A player in a command's options: either text that is parsed when the command runs, or a finished
/// [`Player`].
#[derive(Debug, Clone)]
pub enum Entrant {
    /// Anything that [`Player::parse_all`] reads. In a list, it may stand for many players.
    Typed(String),
    /// A player that was made in code.
    Ready(Box<Player>),
}

impl Default for Entrant {
    fn default() -> Self {
        "".into()
    }
}

impl From<&str> for Entrant {
    fn from(typed: &str) -> Self {
        Self::Typed(typed.into())
    }
}

impl From<Player> for Entrant {
    fn from(player: Player) -> Self {
        Self::Ready(Box::new(player))
    }
}

impl Entrant {
    pub(super) fn ready(players: Vec<Player>) -> Vec<Self> {
        players.into_iter().map(Self::from).collect()
    }

    pub(super) fn typed(&self) -> Option<&str> {
        if let Self::Typed(typed) = self { Some(typed) } else { None }
    }

    /// The one player that it stands for.
    pub fn player(&self) -> Result<Player> {
        match self {
            Self::Typed(typed) => Player::parse(typed),
            Self::Ready(player) => Ok(Player::clone(player)),
        }
    }

    /// All the players that `entrants` stand for, with the `function` of `settings`.
    pub fn players(entrants: &[Self], settings: &Settings) -> Result<Vec<Player>> {
        let mut players = Vec::new();
        // Consecutive typed entrants are parsed together, so that their files are examined in one batch.
        for group in entrants.chunk_by(|a, b| a.typed().is_some() && b.typed().is_some()) {
            let typed = group.iter().filter_map(Self::typed);
            match (group, &settings.function) {
                ([Self::Ready(player)], _) => players.push(Player::clone(player)),
                (_, Some(name)) => players.extend(Player::parse_all_with_function(typed, name)?),
                (_, None) => players.extend(Player::parse_all(typed)?),
            }
        }
        Ok(players)
    }
}
