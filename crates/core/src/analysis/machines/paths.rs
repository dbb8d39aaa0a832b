//! Scores against opponents that never throw at random. Such a match soon repeats itself, so a few rounds give all of it.

use super::controller::Controller;
use crate::game::{Move, Round};
use crate::limits::SEARCHED_STATES;
use crate::machine::Machine;

/// A round's score, by own move and theirs.
pub const SCORES: [[i32; 3]; 3] = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]];

/// An opponent with one of its openings.
pub struct Path {
    /// For each state: its throw, and its next state by the other side's move.
    states: Vec<(u8, [u16; 3])>,
    /// The chance of that opening.
    pub weight: f64,
}

impl Path {
    /// One for each move that `machine` may open with. It must be deterministic after that.
    pub fn all(machine: &Machine) -> impl Iterator<Item = Self> {
        machine.states()[0].play.support().map(|(opening, weight)| {
            let forced = machine.opening_with(opening);
            let states = forced.states().iter().map(|state| {
                let thrown = state.play.as_pure().unwrap_or(opening);
                (thrown.index() as u8, Move::ALL.map(|other| state.after(Round::new(thrown, other)) as u16))
            });
            Self { states: states.collect(), weight }
        })
    }
}

/// The bits that stand for a node's transition after the opponent's move, or for all three of them.
pub fn transitions(node: usize, theirs: Option<usize>) -> u64 {
    theirs.map_or(0b111, |theirs| 1 << theirs) << (3 * node)
}

/// Room for following paths, which is kept from one to the next.
pub struct Walker {
    rounds: u32,
    /// When each pair of states was last met, by a clock that runs on through all walks. So nothing needs clearing.
    met: Vec<u64>,
    pub clock: u64,
    /// The score after each round of this walk.
    sums: Vec<i32>,
}

impl Walker {
    pub fn new(paths: &[Path], rounds: u64) -> Self {
        let pairs = SEARCHED_STATES * paths.iter().map(|path| path.states.len()).max().unwrap_or(0);
        Self { rounds: rounds as u32, met: vec![0; pairs], clock: 0, sums: vec![0; pairs + 1] }
    }

    /// The exact score of a match, and the [`transitions`] that it used.
    pub fn walk(&mut self, controller: &Controller, path: &Path) -> (i32, u64) {
        let (mut node, mut state, mut used, mut played, mut sum) = (0, 0, 0, 0, 0);
        let start = self.clock;
        let first_of_cycle = loop {
            let met = &mut self.met[state * SEARCHED_STATES + node];
            if *met > start {
                break (*met - start - 1) as usize;
            }
            played += 1;
            *met = start + played as u64;
            let (ours, (theirs, next)) = (&controller.nodes[node], &path.states[state]);
            let (own, theirs) = (usize::from(ours.throw), usize::from(*theirs));
            sum += SCORES[own][theirs];
            self.sums[played] = sum;
            used |= transitions(node, Some(theirs));
            (node, state) = (ours.next[theirs].into(), next[own].into());
        };
        self.clock += played as u64;
        if played >= self.rounds as usize {
            return (self.sums[self.rounds as usize], used);
        }
        let (left, period) = (self.rounds - first_of_cycle as u32, (played - first_of_cycle) as u32);
        let whole_cycles = (left / period) as i32 * (sum - self.sums[first_of_cycle]);
        (whole_cycles + self.sums[first_of_cycle + (left % period) as usize], used)
    }
}
