//! What a pair's matches add up to.

use super::forfeit::Forfeits;
use super::pairing::Batch;
use super::walkover::Walkover;
use crate::stats::{Sample, Sums};

/// From the first player's side. Batches may come in any order.
#[derive(Debug, Clone, Default)]
pub struct Totals {
    pub sums: Sums,
    pub forfeits: Forfeits,
}

impl Totals {
    pub fn add(&mut self, batch: Batch) {
        self.sums += batch.scores.into_iter().collect();
        self.forfeits.merge(batch.forfeits);
    }

    pub fn sample(&self, rounds: u64) -> Sample {
        Walkover::sample(self.sums, &self.forfeits, rounds)
    }
}
