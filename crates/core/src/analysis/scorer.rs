//! Scores among players of any kind: exact for the pairs that allow it, and combined with matches for the others.

use super::pair::expected_total;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Outcome, Round};
use crate::machine::Machine;
use crate::stats::{Average, Estimate, Sample};

/// What decides whether a player's scores can be calculated.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub name: &'a str,
    /// The machine that it is proven to follow.
    pub machine: Option<&'a Machine>,
    pub may_forfeit: bool,
}

/// Calculates what a pair can expect of a match, where no match has to be played for that.
pub struct Scorer<'a> {
    pub rounds: u64,
    pub noise: f64,
    pub cancel: &'a Cancel,
}

impl Scorer<'_> {
    /// The first player's expected score. `None` if only playing can tell.
    pub fn score(&self, sides: [Side; 2]) -> Result<Option<f64>> {
        self.expected(sides, |round| round.outcome().score() as f64)
    }

    /// The expected number of tied rounds. `None` if only playing can tell.
    pub fn ties(&self, sides: [Side; 2]) -> Result<Option<f64>> {
        self.expected(sides, |round| f64::from(round.outcome() == Outcome::Tie))
    }

    /// `reward` must depend on a round's outcome alone.
    fn expected(&self, sides: [Side; 2], reward: fn(Round) -> f64) -> Result<Option<f64>> {
        let [first, second] = sides;
        if let (Some(own), Some(theirs)) = (first.machine, second.machine) {
            let (own, theirs) = (own.with_noise(self.noise), theirs.with_noise(self.noise));
            let machines = [(first.name, &own), (second.name, &theirs)];
            return expected_total(machines, reward, self.rounds, self.cancel).map(Some);
        }
        // Against uniformly random moves, anyone who plays on wins, ties and loses a third of the rounds.
        let is_even = sides.iter().any(|side| side.machine.is_some_and(Machine::is_uniform))
            && !sides.iter().any(|side| side.may_forfeit);
        let mean_reward = Round::all().into_iter().map(reward).sum::<f64>() / 9.0;
        Ok(is_even.then_some(mean_reward * self.rounds as f64))
    }
}

/// A player's mean score against a pool: `exact_mean` against `exact_count` of the opponents, and `samples` against
/// the rest. Every opponent has the same weight, and only the sampled ones widen the interval.
pub fn mean_over_pool(exact_mean: f64, exact_count: usize, samples: &[impl Into<Sample> + Copy]) -> Estimate {
    let Some(sampled) = Average::of(samples).map(Average::estimate) else {
        return Estimate { mean: exact_mean, ci95: None };
    };
    let weight = samples.len() as f64 / (samples.len() + exact_count) as f64;
    let radius = sampled.ci95.map(|[low, high]| weight * (high - low) / 2.0);
    Estimate::around((1.0 - weight) * exact_mean + weight * sampled.mean, radius)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Sums;

    #[test]
    fn only_machines_and_uniform_play_are_exact() {
        let [rock, paper, random] = ["rock", "paper", "random"]
            .map(|word| Machine::from_toml(&format!("open = '{word}'\nafter.else = '{word}'")).unwrap());
        let side = |machine, may_forfeit| Side { name: "", machine, may_forfeit };
        let (learner, bot) = (side(None, false), side(None, true));
        let [rock, paper, random] = [&rock, &paper, &random].map(|machine| side(Some(machine), false));
        let scorer = Scorer { rounds: 30, noise: 0.0, cancel: &Cancel::new() };

        let scores = [[rock, paper], [random, learner], [random, bot], [rock, learner]];
        assert_eq!(scores.map(|sides| scorer.score(sides).unwrap()), [Some(-30.0), Some(0.0), None, None]);
        assert_eq!(scorer.ties([random, learner]).unwrap(), Some(10.0));
    }

    #[test]
    fn exact_opponents_count_in_the_mean_and_narrow_the_interval() {
        // The sample has the mean 3 and the radius 4.968. It is one opponent in four.
        let Estimate { mean, ci95 } = mean_over_pool(7.0, 3, &[Sums::from_iter([1, 3, 5])]);
        assert!(mean == 6.0 && (ci95.unwrap()[1] - 7.242).abs() < 1e-3, "{mean} {ci95:?}");
    }
}
