//! What a fault costs, and how faults are counted.

use serde::{Deserialize, Serialize};

use super::fault::{Cause, Fault};
use crate::game::Tally;

/// The first player's score. The rounds played count as usual, and a player that forfeits loses all the rest.
/// It also always loses the match by at least 1, unless both players forfeit, which scores 0.
pub fn score_with_forfeits(played: Tally, rounds: u64, forfeited: [bool; 2]) -> i64 {
    let unplayed = (rounds - played.rounds()) as i64;
    match forfeited {
        [false, false] => played.score(),
        [true, false] => (played.score() - unplayed).min(-1),
        [false, true] => (played.score() + unplayed).max(1),
        [true, true] => 0,
    }
}

/// A bot's fault in one match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The bot's name.
    pub player: String,
    /// The round in which it made no move, from 1.
    pub round: u64,
    /// The kind of fault.
    pub cause: Cause,
    /// A line that says what happened, then the end of the bot's stderr or its traceback.
    pub detail: String,
}

impl Forfeit {
    #[doc(hidden)]
    pub fn new(player: &str, round: u64, fault: Fault) -> Self {
        Self { player: player.into(), round, cause: fault.cause, detail: fault.detail }
    }
}

/// All of one bot's forfeits that had the same cause and the same opponent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ForfeitSummary {
    /// The earliest of them.
    #[serde(flatten)]
    pub first: Forfeit,
    /// The number of that match, from 0, as `Match::index` takes it.
    pub index: u64,
    /// The opponent's name.
    pub opponent: String,
    /// How many matches were forfeited in this way.
    pub matches: u64,
}

/// How often one side forfeited for one cause, and the earliest case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForfeitLog {
    pub side: usize,
    pub cause: Cause,
    pub matches: u64,
    pub index: u64,
    pub round: u64,
    pub detail: String,
}

/// At most one log for each side and cause, sorted, so the order of adding cannot matter.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeits(pub Vec<ForfeitLog>);

impl Forfeits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, log: ForfeitLog) {
        let key = |log: &ForfeitLog| (log.side, log.cause as u8);
        match self.0.binary_search_by_key(&key(&log), key) {
            Err(place) => self.0.insert(place, log),
            Ok(place) => {
                let matches = self.0[place].matches + log.matches;
                if log.index < self.0[place].index {
                    self.0[place] = log;
                }
                self.0[place].matches = matches;
            }
        }
    }

    pub fn merge(&mut self, other: Forfeits) {
        other.0.into_iter().for_each(|log| self.add(log));
    }

    pub fn count(&self, side: usize) -> u64 {
        self.0.iter().filter(|log| log.side == side).map(|log| log.matches).sum()
    }

    pub fn summaries(&self, names: [&str; 2]) -> impl Iterator<Item = ForfeitSummary> {
        self.0.iter().map(move |log| ForfeitSummary {
            first: Forfeit {
                player: names[log.side].into(),
                round: log.round,
                cause: log.cause,
                detail: log.detail.clone(),
            },
            index: log.index,
            opponent: names[1 - log.side].into(),
            matches: log.matches,
        })
    }
}
