//! The outcome of one match.

use super::fault::Fault;
use super::forfeit::{ForfeitLog, Forfeits, score_with_forfeits};
use crate::game::Tally;

pub struct Played {
    /// The rounds really played.
    pub tally: Tally,
    pub faults: [Option<Fault>; 2],
}

impl Played {
    /// Adds this match's faults to `forfeits`, under the match number `index`.
    pub fn log_faults(self, index: u64, forfeits: &mut Forfeits) {
        for (side, fault) in self.faults.into_iter().enumerate() {
            if let Some(Fault { cause, detail, .. }) = fault {
                forfeits.add(ForfeitLog {
                    side,
                    cause,
                    matches: 1,
                    index,
                    round: self.tally.rounds() + 1,
                    detail,
                });
            }
        }
    }

    pub fn score(&self, rounds: u64) -> i64 {
        score_with_forfeits(self.tally, rounds, self.faults.each_ref().map(Option::is_some))
    }
}
