//! Columns such as `subject` or `trial`, which the user has not named with `columns`.
//!
//! Without a column of rounds, a player's rows are taken as one game in order. Such a column is never used in
//! place of a named one, but it can show that this reading is wrong.

use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::excerpt;

use super::layout::{COLUMNS, GAME, PLAYER, ROUND, whole_number};
use super::spelling::key;

/// What tables often call a column.
const OTHER_HEADERS: [(usize, &[&str]); 3] = [
    (GAME, &["game", "match", "session", "episode"]),
    (ROUND, &["round", "trial", "period", "turn", "step"]),
    (PLAYER, &["player", "subject", "subj", "participant", "person", "user", "worker", "name", "who"]),
];
/// What may follow those words, as in `subject_id`.
const ENDINGS: [&str; 9] = ["", "id", "index", "number", "num", "nr", "no", "code", "name"];

pub struct UnnamedColumn {
    pub place: usize,
    header: String,
    /// The index in `COLUMNS` of the column that it seems to be.
    pub seems: usize,
}

impl UnnamedColumn {
    /// Returns `None` unless `header` is a usual one for games, rounds or players.
    pub fn new(place: usize, header: &str) -> Option<Self> {
        let letters = header.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let fits = |word: &&str| letters.strip_prefix(*word).is_some_and(|ending| ENDINGS.contains(&ending));
        let (seems, _) = OTHER_HEADERS.into_iter().find(|(_, words)| words.iter().any(fits))?;
        Some(Self { place, header: excerpt(header), seems })
    }

    /// Checks this column's cells in two rows that are taken as one player's consecutive rounds.
    pub fn check(&self, before: &str, after: &str) -> Result<()> {
        let is_consistent = match self.seems {
            ROUND => {
                whole_number(before).zip(whole_number(after)).is_none_or(|(before, after)| before < after)
            }
            _ => key(before) == key(after),
        };
        if is_consistent {
            return Ok(());
        }
        let (header, name) = (&self.header, COLUMNS[self.seems]);
        Err(Error::input(format!(
            "{header} goes from {} to {}, so the rows do not seem to be one player's game in order. Say what that \
             column is, as in `columns` {name}={header}. If it is not the {name}, give it another header",
            excerpt(before),
            excerpt(after)
        ))
        .about("columns"))
    }
}
