//! The Markov chain of two machines in play, and its expected score over a match.

use std::collections::HashMap;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::Round;
use crate::limits;
use crate::machine::{Machine, State};
use crate::text::grouped;

/// What a round is worth to the first player.
pub type Reward = fn(Round) -> f64;

#[derive(Debug, Default)]
pub struct Chain {
    /// The expected score of the round played in each state.
    pub rewards: Vec<f64>,
    /// Where each state's steps end in `steps`.
    ends: Vec<usize>,
    /// Each step is a next state and its probability.
    steps: Vec<(usize, f64)>,
}

/// The rounds that two states can produce, each with its probability.
pub fn rounds_between(first: &State, second: &State) -> impl Iterator<Item = (Round, f64)> + use<> {
    let theirs = second.play;
    first.play.support().flat_map(move |(a, p)| theirs.support().map(move |(b, q)| (Round::new(a, b), p * q)))
}

impl Chain {
    pub fn push(&mut self, reward: f64, steps: impl IntoIterator<Item = (usize, f64)>) {
        self.rewards.push(reward);
        self.steps.extend(steps);
        self.ends.push(self.steps.len());
    }

    pub fn steps(&self, state: usize) -> &[(usize, f64)] {
        &self.steps[state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]]
    }

    /// Builds the chain of the joint states that can follow `openings`. Also returns the state that each
    /// opening leads to.
    pub fn after_openings(
        machines: [&Machine; 2],
        openings: &[Round],
        reward: Reward,
    ) -> Result<(Self, Vec<usize>)> {
        let [first, second] = machines.map(Machine::states);
        let mut joint = JointStates::default();
        let follow = |[a, b]: [usize; 2], round: Round, joint: &mut JointStates| {
            joint.index([first[a].after(round), second[b].after(round.flipped())])
        };
        let roots = openings.iter().map(|&round| follow([0, 0], round, &mut joint)).collect();
        let mut chain = Chain::default();
        while let Some(&[a, b]) = joint.found.get(chain.rewards.len()) {
            if joint.found.len() > limits::JOINT_STATES {
                return Err(Error::input(format!(
                    "together they can reach more than {} joint states, too many for an exact answer; \
                     estimate the score by playing instead, with `rps tournament` or `rps evaluate`",
                    grouped(limits::JOINT_STATES as u64)
                )));
            }
            let rounds = || rounds_between(&first[a], &second[b]);
            let expected = rounds().map(|(round, p)| p * reward(round)).sum();
            chain.push(expected, rounds().map(|(round, p)| (follow([a, b], round, &mut joint), p)));
        }
        Ok((chain, roots))
    }

    /// The expected score of `rounds` rounds from each state.
    pub fn totals(&self, rounds: u64, cancel: &Cancel) -> Result<Vec<f64>> {
        let size = self.rewards.len();
        // `due[s]` is the expected score of the round that comes `played` rounds after state s.
        let (mut due, mut next_due, mut totals) = (self.rewards.clone(), vec![0.0; size], vec![0.0; size]);
        // Brent's method: once `due` is back at the checkpoint, whole periods can be added at once.
        let (mut checkpoint, mut since_checkpoint, mut checkpoint_at) = (due.clone(), vec![0.0; size], 0);
        let mut played = 0;
        while played < rounds {
            cancel.check()?;
            for state in 0..size {
                since_checkpoint[state] += due[state];
                next_due[state] = self.steps(state).iter().map(|&(next, p)| p * due[next]).sum();
            }
            std::mem::swap(&mut due, &mut next_due);
            played += 1;
            let period = played - checkpoint_at;
            // The tolerance is no larger than the rounding error that the steps themselves add.
            let has_repeated =
                due.iter().zip(&checkpoint).all(|(a, b)| (a - b).abs() <= f64::EPSILON * period as f64);
            if has_repeated || period > checkpoint_at.min(size as u64 + 8) || played == rounds {
                let skipped = if has_repeated { (rounds - played) / period } else { 0 };
                for (total, since) in totals.iter_mut().zip(&mut since_checkpoint) {
                    *total += std::mem::take(since) * (skipped + 1) as f64;
                }
                played += skipped * period;
                checkpoint.copy_from_slice(&due);
                checkpoint_at = played;
            }
        }
        Ok(totals)
    }
}

#[derive(Default)]
struct JointStates {
    found: Vec<[usize; 2]>,
    indices: HashMap<[usize; 2], usize>,
}

impl JointStates {
    fn index(&mut self, pair: [usize; 2]) -> usize {
        /// For this many pairs, a linear search is faster than hashing.
        const FEW: usize = 24;
        let few = &self.found[..self.found.len().min(FEW)];
        let index = match few.iter().position(|&known| known == pair) {
            Some(index) => index,
            None if few.len() < FEW => few.len(),
            None => *self.indices.entry(pair).or_insert(self.found.len()),
        };
        if index == self.found.len() {
            self.found.push(pair);
        }
        index
    }
}
