//! How the built-in learners would have scored against a recorded player. A learner chooses each move before
//! it is shown the player's move.

use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};
use rps_lab_core::rng::Stream;
use rps_lab_core::strategies::Builtin;

use super::pattern::Past;
use super::record::Throw;

/// The strongest comes first.
pub const LEARNERS: [&str; 6] =
    ["champion", "iocaine", "history-match", "markov", "frequency", "regret-matching"];

/// For each throw of a record, what each learner would have scored against it.
pub struct Forecasts(pub(super) Vec<[i8; LEARNERS.len()]>);

impl Forecasts {
    /// A learner is shown the game as it really went, from the opponent's seat. It cannot change that game.
    pub fn of(throws: &[Throw], cancel: &Cancel) -> Result<Self> {
        let mut scores = vec![[0; LEARNERS.len()]; throws.len()];
        for (number, name) in LEARNERS.into_iter().enumerate() {
            let mut learner = Builtin::named(name).expect("each is a built-in").factory("")?.build();
            let mut rng = Stream::new(number as u64);
            for (place, past, thrown) in Past::before_each(throws) {
                cancel.check()?;
                let chosen = learner.choose(&mut rng);
                // The learner is not told about gaps in the record, so its guess just after a gap is not
                // scored.
                if !past.is_empty() {
                    scores[place][number] = chosen.against(thrown).score() as i8;
                }
                learner.observe(Round::new(throws[place].theirs.unwrap_or(Move::Rock), thrown));
            }
        }
        Ok(Self(scores))
    }
}
