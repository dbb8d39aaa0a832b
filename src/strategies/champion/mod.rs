//! `champion`: our strongest general learner. `docs/champion.md` explains it.

mod choice;
mod complex;
mod contexts;
mod guesses;
mod history;
mod kalman;
mod lanes;
mod matching;
mod mixing;
mod moves;
mod pool;
mod predictors;
mod rivals;
mod scoring;
mod situations;
mod steering;
mod streak;
mod sums;
mod switcher;
#[cfg(test)]
mod tests;
mod wide;

use self::choice::Choice;
use self::complex::{Complex, ComplexLanes};
use self::contexts::Contexts;
use self::guesses::{ROWS, Rows};
use self::history::History;
use self::mixing::{Forecast, Mixer};
use self::streak::Streak;
use super::{Builtin, Factory, Strategy};
use crate::game::{Move, Round};
use crate::rng::Stream;

pub const ENTRY: Builtin = Builtin::new(
    "champion",
    "Our strongest player, which weighs thousands of guesses at its opponent's habits",
    &[],
    |_| Ok(Factory::learner(Champion::new)),
)
.revision(2);

/// Bounds the memory of a rest, and the work of the round that ends it.
const MOST_UNCOUNTED: usize = 1_024;

struct Champion {
    contexts: Contexts,
    history: History,
    /// The models' latest guesses, and room for their next.
    guesses: [Box<Rows>; 2],
    mixer: Mixer,
    streak: Streak,
    /// While the models rest: the round that followed their latest guesses.
    unlearnt: Option<Round>,
    /// The rounds since then, which are counted once the counts are needed.
    uncounted: Vec<Round>,
    choice: Choice,
}

impl Champion {
    fn new() -> Self {
        Self {
            contexts: Contexts::new(),
            history: History::new(),
            guesses: [(); 2].map(|()| Box::new([ComplexLanes::default(); ROWS])),
            mixer: Mixer::new(),
            streak: Streak::new(),
            unlearnt: None,
            uncounted: Vec::new(),
            choice: Choice::new(),
        }
    }

    /// All the work of a round. It is inlined, whole, into one copy for each instruction set.
    #[inline(always)]
    fn learn(&mut self, round: Round) {
        self.history.recall.record(round);
        self.uncounted.push(round);
        let foreseen = self.streak.advance(round, &self.history.recall);
        if foreseen.is_none() || self.uncounted.len() == MOST_UNCOUNTED {
            for round in self.uncounted.drain(..) {
                self.contexts.record(round);
            }
        }
        let last = self.unlearnt.take().unwrap_or(round);
        let forecast = if let Some(theirs) = foreseen {
            self.unlearnt = Some(last);
            Forecast { expected: Complex::of(theirs), ..Forecast::default() }
        } else {
            self.guesses.swap(0, 1);
            let [new, old] = &mut self.guesses;
            guesses::guess(&self.contexts, &mut self.history, last, new);
            self.mixer.advance(old, Complex::of(last.theirs), new, &self.contexts.present)
        };
        self.choice.advance(round, self.contexts.played() + self.uncounted.len(), &forecast);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn learn_with_widest_vectors(champion: &mut Champion, round: Round) {
    champion.learn(round);
}

impl Strategy for Champion {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        rng.weighted_move(self.choice.probabilities)
    }

    fn observe(&mut self, round: Round) {
        learn_with_widest_vectors(self, round);
    }
}
