//! The score of each match, for the runs that need more than sums.

use serde::{Deserialize, Serialize};

/// Consecutive matches of one pair, from the first player's side.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scores {
    pub scores: Vec<i64>,
    /// The numbers of the matches that each side forfeited, in order.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub forfeited: [Vec<u64>; 2],
}

fn is_empty(forfeited: &[Vec<u64>; 2]) -> bool {
    forfeited.iter().all(Vec::is_empty)
}

impl Scores {
    /// Each match's number, its score and who forfeited it. `start` is the number of the first.
    pub fn rows(&self, start: u64) -> impl Iterator<Item = (u64, i64, [bool; 2])> {
        (start..).zip(&self.scores).map(|(index, &score)| {
            (index, score, self.forfeited.each_ref().map(|matches| matches.binary_search(&index).is_ok()))
        })
    }

    pub fn extend(&mut self, later: Scores) {
        self.scores.extend(later.scores);
        for (matches, more) in self.forfeited.iter_mut().zip(later.forfeited) {
            matches.extend(more);
        }
    }

    /// The same matches from the other side.
    pub fn flip(&mut self) {
        self.scores.iter_mut().for_each(|score| *score = -*score);
        self.forfeited.reverse();
    }
}
