//! Two deterministic machines fall into a cycle, so a match of any length can be summed at once.

use std::collections::HashMap;

use super::Machine;
use crate::game::{Round, Tally};

#[derive(Debug)]
pub struct Orbit {
    /// The rounds before the cycle, then the cycle once.
    rounds: Vec<Round>,
    cycle_start: usize,
    meets_chance: bool,
}

impl Orbit {
    /// Follows two deterministic machines from `opening` until they repeat or `most` rounds are known.
    pub fn new(machines: [&Machine; 2], opening: Round, most: u64) -> Self {
        let [first, second] = machines.map(Machine::states);
        let mut first_seen: HashMap<[u16; 2], u32> = HashMap::new();
        let (mut rounds, mut at, mut last) = (vec![opening], [0, 0], opening);
        let mut meets_chance = false;
        loop {
            at = [first[at[0]].after(last), second[at[1]].after(last.flipped())];
            let cycle_start =
                *first_seen.entry(at.map(|state| state as u16)).or_insert(rounds.len() as u32) as usize;
            if cycle_start < rounds.len() || rounds.len() as u64 >= most {
                return Self { rounds, cycle_start, meets_chance };
            }
            meets_chance |= first[at[0]].play.as_pure().and(second[at[1]].play.as_pure()).is_none();
            last = Round::new(first[at[0]].play.pick(0), second[at[1]].play.pick(0));
            rounds.push(last);
        }
    }

    /// Whether either machine reached a state with a random move. If so, this orbit is only one of the ways
    /// in which play can go.
    pub fn meets_chance(&self) -> bool {
        self.meets_chance
    }

    /// Empty if `most` rounds passed first.
    pub fn cycle(&self) -> &[Round] {
        &self.rounds[self.cycle_start..]
    }

    /// Every round, without end.
    pub fn rounds(&self) -> impl Iterator<Item = Round> {
        self.rounds[..self.cycle_start].iter().chain(self.cycle().iter().cycle()).copied()
    }

    /// The tally of the first `rounds` rounds, which must be at most the `most` given to `new`.
    pub fn tally(&self, rounds: u64) -> Tally {
        let count = |rounds: &[Round]| rounds.iter().copied().collect::<Tally>();
        if rounds <= self.rounds.len() as u64 {
            return count(&self.rounds[..rounds as usize]);
        }
        let cycle = self.cycle();
        let (cycling, length) = (rounds - self.cycle_start as u64, cycle.len() as u64);
        count(&self.rounds[..self.cycle_start + (cycling % length) as usize])
            .plus(count(cycle), cycling / length)
    }
}
