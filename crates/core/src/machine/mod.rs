//! Finite-state strategies: the one type that the kernel plays and the analysis solves.

mod agent;
#[cfg(test)]
pub mod arbitrary;
mod description;
#[cfg(any(browser, test))]
pub mod diagram;
mod equivalence;
mod file;
pub mod kernel;
mod mix;
mod orbit;
mod rules;

use std::sync::Arc;

use description::Labels;
#[cfg(browser)]
pub use diagram::Diagram;
pub use equivalence::{equivalent_names, first_equivalents, ranks, share_evenly};
pub use file::{as_toml, mistake};
pub use mix::Mix;
pub use orbit::Orbit;
pub use rules::{Action, Condition, RuleTable, Word, cover};

use crate::game::{Move, Round};
use crate::rng::Stream;

/// A finite-state strategy: in each state it throws with fixed probabilities, and the round just
/// played decides its next state.
///
/// ```
/// use rps_lab::{Machine, Player};
///
/// let machine = Machine::from_toml("[after]\nloss = \"beat\"\nelse = \"stick\"")?;
/// assert_eq!(&machine, Player::parse("stick-or-win")?.machine()?);
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Machine {
    /// Play starts in state 0.
    states: Arc<[State]>,
    /// How its author wrote it, if it was read from a strategy file.
    labels: Option<Arc<Labels>>,
}

impl PartialEq for Machine {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct State {
    pub play: Mix,
    /// The next state, by the index of the round.
    pub next: [u16; 9],
}

impl State {
    pub fn after(&self, round: Round) -> usize {
        self.next[round.index()].into()
    }

    /// The rounds that can happen in this state.
    pub fn rounds(&self) -> impl Iterator<Item = Round> {
        self.play.support().flat_map(|(own, _)| Move::ALL.map(|theirs| Round::new(own, theirs)))
    }
}

impl Machine {
    #[doc(hidden)]
    pub fn new(states: Vec<State>) -> Self {
        assert!(states.iter().flat_map(|state| state.next).all(|next| usize::from(next) < states.len()));
        Self { states: states.into(), labels: None }
    }

    /// Throws with the same probabilities whatever happens.
    pub(crate) fn constant(play: Mix) -> Self {
        Self::new(vec![State { play, next: [0; 9] }])
    }

    /// Throws `moves`, which must not be empty, over and over.
    #[doc(hidden)]
    pub fn sequence(moves: &[Move]) -> Self {
        let state =
            |(i, &thrown)| State { play: Mix::pure(thrown), next: [((i + 1) % moves.len()) as u16; 9] };
        Self::new(moves.iter().enumerate().map(state).collect())
    }

    #[doc(hidden)]
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The same strategy with its first throw forced.
    #[doc(hidden)]
    pub fn opening_with(&self, first: Move) -> Self {
        let shifted =
            self.states.iter().map(|state| State { next: state.next.map(|next| next + 1), ..*state });
        let start = State { play: Mix::pure(first), next: self.states[0].next.map(|next| next + 1) };
        Self::new(std::iter::once(start).chain(shifted).collect())
    }

    /// The same strategy with noise applied to its moves. The next state depends on the move that was really
    /// thrown, not the one that was meant.
    #[doc(hidden)]
    pub fn with_noise(&self, noise: f64) -> Self {
        if noise == 0.0 {
            return self.clone();
        }
        Self::new(
            self.states.iter().map(|state| State { play: state.play.with_noise(noise), ..*state }).collect(),
        )
    }

    /// The states that some opponent can bring about after the first round.
    pub(crate) fn later_states(&self) -> Vec<&State> {
        let mut seen = vec![false; self.states.len()];
        let mut found = vec![&self.states[0]];
        let mut visited = 0;
        while let Some(&state) = found.get(visited) {
            for next in state.rounds().map(|round| state.after(round)) {
                if !std::mem::replace(&mut seen[next], true) {
                    found.push(&self.states[next]);
                }
            }
            visited += 1;
        }
        found.split_off(1)
    }

    /// Whether it needs no random numbers once it has opened.
    pub(crate) fn is_deterministic(&self) -> bool {
        self.later_states().iter().all(|state| state.play.as_pure().is_some())
    }

    /// Whether it throws each move with the same probability whatever happens, so that any opponent expects 0.
    #[doc(hidden)]
    pub fn is_uniform(&self) -> bool {
        self.later_states().into_iter().chain([&self.states[0]]).all(|state| state.play == Mix::uniform())
    }

    #[doc(hidden)]
    pub fn runner(&self) -> MachineState {
        MachineState { machine: self.clone(), state: 0 }
    }
}

/// A machine in play, a round at a time.
pub struct MachineState {
    machine: Machine,
    state: usize,
}

impl MachineState {
    pub fn state(&self) -> usize {
        self.state
    }

    /// The same machine in `state`, or `None` if it has no such state.
    pub fn in_state(&self, state: usize) -> Option<Self> {
        (state < self.machine.states.len()).then(|| Self { machine: self.machine.clone(), state })
    }

    /// Uses one random number in every round, even when the move is certain, to stay in step with the kernel.
    #[inline]
    pub fn throw(&self, stream: &mut Stream) -> Move {
        self.machine.states[self.state].play.pick(stream.next_u32())
    }

    #[inline]
    pub fn advance(&mut self, round: Round) {
        self.state = self.machine.states[self.state].after(round);
    }
}
