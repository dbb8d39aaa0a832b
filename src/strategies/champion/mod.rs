//! `champion`: our strongest general learner. `docs/champion.md` explains it.

mod choice;
mod complex;
mod contexts;
mod guesses;
mod history;
mod kalman;
mod lanes;
mod leaders;
mod mixing;
mod pool;
mod rivals;
mod sums;
#[cfg(test)]
mod tests;
mod wide;

use self::choice::Choice;
use self::complex::{Complex, ComplexLanes};
use self::contexts::Contexts;
use self::guesses::{ROWS, Rows};
use self::history::History;
use self::mixing::Mixer;
use super::{Builtin, Factory, Strategy};
use crate::game::{Move, Round};
use crate::rng::Stream;

// A change that alters its moves must raise the entry's `revision`.
pub const ENTRY: Builtin =
    Builtin::new("champion", "Weighs thousands of guesses at how you think; our strongest", &[], |_| {
        Ok(Factory::learner(Champion::new))
    });

struct Champion {
    contexts: Contexts,
    history: History,
    /// The guesses at the coming round and at the one before, which take turns in the two places.
    guesses: [Rows; 2],
    mixer: Mixer,
    choice: Choice,
}

impl Champion {
    fn new() -> Self {
        Self {
            contexts: Contexts::new(),
            history: History::new(),
            guesses: [[ComplexLanes::default(); ROWS]; 2],
            mixer: Mixer::new(),
            choice: Choice::new(),
        }
    }

    /// All the work of a round. It is inlined, whole, into one copy for each instruction set.
    #[inline(always)]
    fn learn(&mut self, round: Round) {
        self.contexts.record(round);
        let [even, odd] = &mut self.guesses;
        let (new, old) = if self.contexts.played().is_multiple_of(2) { (even, odd) } else { (odd, even) };
        guesses::guess(&self.contexts, &mut self.history, new);
        let forecast = self.mixer.advance(old, Complex::of(round.theirs), new, &self.contexts.present);
        self.choice.advance(round, self.contexts.played(), forecast);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn learn_with_avx2(&mut self, round: Round) {
        self.learn(round);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    fn learn_with_avx512(&mut self, round: Round) {
        self.learn(round);
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

impl Strategy for Champion {
    fn choose(&mut self, dice: &mut Stream) -> Move {
        dice.weighted_move(self.choice.probabilities)
    }

    fn observe(&mut self, round: Round) {
        #[cfg(target_arch = "x86_64")]
        if has_avx512() {
            // SAFETY: the processor has just said that it has these instructions.
            return unsafe { self.learn_with_avx512(round) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { self.learn_with_avx2(round) };
        }
        self.learn(round);
    }
}
