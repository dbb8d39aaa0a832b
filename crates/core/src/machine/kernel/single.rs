//! Plays one match, and reports every round. Each round depends on the one before, so speed comes from
//! keeping the chain of dependent instructions short.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Round, Tally};
use crate::machine::{Machine, State};
use crate::rng::Stream;

/// The state that a round leads to. Holding its thresholds here saves one dependent load a round.
#[derive(Clone, Copy)]
struct Transition {
    thresholds: [i32; 2],
    /// Where the state's own nine transitions start.
    row: usize,
}

impl Transition {
    fn to(machine: &Machine, state: usize) -> Self {
        Self { thresholds: machine.states()[state].play.thresholds(), row: 9 * state }
    }

    /// `view` turns a round as the first player sees it into the round that `machine` sees.
    fn table(machine: &Machine, view: fn(Round) -> Round) -> Vec<Self> {
        let row = |state: &State| Round::all().map(|round| Self::to(machine, state.after(view(round))));
        machine.states().iter().flat_map(row).collect()
    }

    /// The index of the move, as `Mix::pick` gives it.
    #[inline(always)]
    fn throw(self, rng: &mut Stream) -> usize {
        let point = (rng.next_u32() >> 1) as i32;
        usize::from(point > self.thresholds[0]) + usize::from(point > self.thresholds[1])
    }
}

/// A match in progress.
pub struct SingleMatch {
    tables: [Vec<Transition>; 2],
    states: [Transition; 2],
    rngs: [Stream; 2],
}

impl SingleMatch {
    pub fn new([first, second]: &[Machine; 2], rngs: [Stream; 2]) -> Self {
        Self {
            tables: [Transition::table(first, |round| round), Transition::table(second, Round::flipped)],
            states: [Transition::to(first, 0), Transition::to(second, 0)],
            rngs,
        }
    }

    /// Plays `rounds` more rounds, and returns their tally.
    pub fn advance(&mut self, rounds: u64, cancel: &Cancel, mut watch: impl FnMut(Round)) -> Result<Tally> {
        let (all_rounds, mut counts) = (Round::all(), [0; 9]);
        let [own_table, their_table] = self.tables.each_ref().map(Vec::as_slice);
        // Locals stay in registers.
        let ([mut own, mut theirs], [mut own_rng, mut their_rng]) = (self.states, self.rngs.clone());
        for stretch in cancel.stretches(rounds) {
            for _ in 0..stretch? {
                let round = 3 * own.throw(&mut own_rng) + theirs.throw(&mut their_rng);
                (own, theirs) = (own_table[own.row + round], their_table[theirs.row + round]);
                counts[round] += 1;
                watch(all_rounds[round]);
            }
        }
        (self.states, self.rngs) = ([own, theirs], [own_rng, their_rng]);
        let add = |tally: Tally, (round, count)| tally.plus(Tally::from_iter([round]), count);
        Ok(all_rounds.into_iter().zip(counts).fold(Tally::default(), add))
    }
}
