//! The outcome of one match.

use super::fault::Fault;
use super::forfeit::score_with_forfeits;
use crate::game::Tally;

pub struct Played {
    /// The rounds really played.
    pub tally: Tally,
    pub faults: [Option<Fault>; 2],
}

impl Played {
    pub fn score(&self, rounds: u64) -> i64 {
        score_with_forfeits(self.tally, rounds, self.faults.each_ref().map(Option::is_some))
    }
}
