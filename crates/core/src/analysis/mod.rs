//! Exact answers for finite-state strategies: two machines form a Markov chain, so nothing is sampled.

mod best_response;
mod chain;
mod climb;
mod counter;
mod equilibrium;
mod field;
mod improve;
mod lemke_howson;
mod long_run;
mod machines;
mod moran;
mod pair;
mod replicator;
mod scorer;
#[cfg(test)]
mod tests;

pub use counter::Counter;
pub use equilibrium::equilibrium;
pub use field::{Analysis, ExactStanding};
pub use improve::{BestTable, Edit, Search};
pub use lemke_howson::symmetric_equilibrium;
pub use machines::{Controller, MachineSearch};
pub use moran::Moran;
pub use pair::{Cycle, ExactPair, OpeningEffect};
pub use replicator::{HARMLESS_SHIFT, largest_shift, replicator, steps_a_generation};
pub use scorer::{Scorer, Side, mean_over_pool};

use crate::machine::Machine;

/// A machine and what to call it.
pub type Named<'a> = (&'a str, &'a Machine);

/// Scores closer than this differ by rounding error alone.
pub const TOLERANCE: f64 = 1e-7;

/// Removes rounding error from a whole number, so that an even match is exactly 0.
fn tidy(score: f64) -> f64 {
    if (score - score.round()).abs() < 1e-10 { score.round() + 0.0 } else { score }
}

/// A key under which scores that differ only by rounding error sort as equals.
fn rank_key(score: f64) -> i64 {
    (score / TOLERANCE).round() as i64
}
