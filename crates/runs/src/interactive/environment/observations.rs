//! What an agent sees of several matches.

use rps_lab_core::error::Result;
use rps_lab_core::game::Round;
use rps_lab_core::limits;

/// For each match, the agent's move and its opponent's in each of the last `recall` rounds, newest first.
///
/// Rock is 0, paper is 1 and scissors is 2. In a round before the start of the match, both values are 3.
#[derive(Debug, Clone)]
pub struct Observations {
    pub(super) values: Vec<u8>,
    width: usize,
}

const BEFORE_THE_START: u8 = 3;

impl Observations {
    /// The observations of `matches` matches that have not begun.
    pub fn new(matches: usize, recall: usize) -> Result<Self> {
        limits::check_setting("recall", recall as u64, limits::RECALL)?;
        Ok(Self { values: vec![BEFORE_THE_START; matches * 2 * recall], width: 2 * recall })
    }

    /// Adds a round, from the agent's side, to the match with this index.
    #[inline]
    pub fn record(&mut self, index: usize, round: Round) {
        let row = &mut self.values[index * self.width..][..self.width];
        if self.width > 2 {
            row.copy_within(..self.width - 2, 2);
        }
        row[..2].copy_from_slice(&[round.own.index() as u8, round.theirs.index() as u8]);
    }

    pub(super) fn clear(&mut self, index: usize) {
        self.values[index * self.width..][..self.width].fill(BEFORE_THE_START);
    }

    /// The number of values in one observation, which is twice the recall.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The observations of all the matches, one after another.
    pub fn as_slice(&self) -> &[u8] {
        &self.values
    }
}
