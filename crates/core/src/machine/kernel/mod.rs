//! Plays many matches between two machines, fast. Every optimised path gives exactly the same scores as a
//! simple loop over the rounds.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod interleaved;
mod single;

use std::ops::Range;
use std::sync::OnceLock;

pub use interleaved::LANES;
pub use single::SingleMatch;

use super::{Machine, Orbit};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Round;
use crate::rng::PairSeed;

/// The matches of one pair of machines.
pub struct Kernel {
    machines: [Machine; 2],
    seeds: [PairSeed; 2],
    rounds: u64,
    /// For a deterministic pair, the score that follows each opening.
    by_opening: Option<[OnceLock<i64>; 9]>,
}

impl Kernel {
    pub fn new(machines: [&Machine; 2], seeds: [PairSeed; 2], rounds: u64) -> Self {
        let by_opening = machines.iter().all(|machine| machine.is_deterministic()).then(Default::default);
        Self { machines: machines.map(Machine::clone), seeds, rounds, by_opening }
    }

    pub fn is_deterministic(&self) -> bool {
        self.by_opening.is_some()
    }

    /// Every round of match `index`, if the pair is deterministic.
    pub fn orbit(&self, index: u64) -> Option<Orbit> {
        self.is_deterministic()
            .then(|| Orbit::new(self.machines.each_ref(), self.opening(index), self.rounds))
    }

    /// Match `index`, to be followed round by round.
    pub fn single(&self, index: u64) -> SingleMatch {
        SingleMatch::new(&self.machines, self.seeds.map(|seed| seed.stream(index)))
    }

    fn opening(&self, index: u64) -> Round {
        let throw = |side: usize| {
            self.machines[side].states()[0].play.pick(self.seeds[side].stream(index).next_u32())
        };
        Round::new(throw(0), throw(1))
    }

    /// The first machine's score in each of `matches`.
    pub fn scores(&self, matches: Range<u64>, cancel: &Cancel) -> Result<Vec<i64>> {
        if let Some(by_opening) = &self.by_opening {
            let score = |opening| {
                Orbit::new(self.machines.each_ref(), opening, self.rounds).tally(self.rounds).score()
            };
            let openings = matches.map(|index| self.opening(index));
            return Ok(openings
                .map(|opening| *by_opening[opening.index()].get_or_init(|| score(opening)))
                .collect());
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(vectorised) = avx2::Tables::new(&self.machines) {
            return in_lanes(matches, |first| vectorised.play(&self.seeds, first, self.rounds, cancel));
        }
        in_lanes(matches, |first| interleaved::play(&self.machines, &self.seeds, first, self.rounds, cancel))
    }
}

fn in_lanes(matches: Range<u64>, play: impl Fn(u64) -> Result<[i32; LANES]>) -> Result<Vec<i64>> {
    let count = (matches.end - matches.start) as usize;
    let mut scores = Vec::with_capacity(count + LANES);
    for first in matches.step_by(LANES) {
        scores.extend(play(first)?.map(i64::from));
    }
    scores.truncate(count);
    Ok(scores)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::machine::arbitrary::{deterministic, machine};

    fn plain_scores(kernel: &Kernel, matches: Range<u64>) -> Vec<i64> {
        let play = |index| {
            let [mut first, mut second] = kernel.machines.each_ref().map(Machine::runner);
            let [mut own_rng, mut their_rng] = kernel.seeds.map(|seed| seed.stream(index));
            let rounds = (0..kernel.rounds).map(|_| {
                let round = Round::new(first.throw(&mut own_rng), second.throw(&mut their_rng));
                first.advance(round);
                second.advance(round.flipped());
                round.outcome().score()
            });
            rounds.sum()
        };
        matches.map(play).collect()
    }

    fn kernel(a: &Machine, b: &Machine, seed: u64, rounds: u64) -> Kernel {
        Kernel::new([a, b], [PairSeed::new(seed, "a", "b"), PairSeed::new(seed, "b", "a")], rounds)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(300))]

        #[test]
        fn every_path_gives_the_matches_of_the_plain_loop(a in machine(24), b in machine(24), seed: u64, rounds in 1..200u64) {
            let kernel = kernel(&a, &b, seed, rounds);
            let plain = plain_scores(&kernel, 3..22);
            prop_assert_eq!(&kernel.scores(3..22, &Cancel::new()).unwrap(), &plain);
            let portable = in_lanes(3..22, |first| interleaved::play(&kernel.machines, &kernel.seeds, first, rounds, &Cancel::new())).unwrap();
            prop_assert_eq!(&portable, &plain);
            let (mut single, mut watched) = (kernel.single(3), 0);
            let halves = [rounds / 2, rounds - rounds / 2].map(|half| {
                single.advance(half, &Cancel::new(), |round| watched += round.outcome().score()).unwrap().score()
            });
            prop_assert_eq!([halves[0] + halves[1], watched], [plain[0]; 2]);
        }

        #[test]
        fn skipping_the_cycle_changes_no_score(a in deterministic(9), b in deterministic(9), rounds in 1..400u64) {
            let kernel = kernel(&a, &b, 0, rounds);
            prop_assert!(kernel.is_deterministic());
            prop_assert_eq!(kernel.scores(0..2, &Cancel::new()).unwrap(), plain_scores(&kernel, 0..2));
        }
    }
}
