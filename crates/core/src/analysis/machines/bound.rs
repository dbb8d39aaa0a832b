//! A score that no strategy can exceed against a pool, however many states it has.
//!
//! For the first few rounds the strategy does not know which opponent it has, and every way of playing them is tried.
//! After that it is told, and plays the best response. Being told can only help. This is the QMDP bound of Littman,
//! Cassandra and Kaelbling (1995), with a look ahead.

use crate::analysis::Named;
use crate::analysis::best_response::best_responses;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::machine::Machine;
use crate::noise;
use crate::settings::Settings;

/// An opponent's place, its state, and the chance that it would have played the rounds so far.
type Belief = (usize, usize, f64);

struct Lookahead {
    /// Each with its slips, and the best response's score from each state after the look ahead.
    opponents: Vec<(Machine, Vec<f64>)>,
    noise: f64,
}

/// The mean over `opponents`.
pub fn upper_bound(opponents: &[Named], settings: &Settings) -> Result<f64> {
    // Each round more costs nine times the time.
    let depth = settings.match_length().min(if opponents.len() > 100 { 3 } else { 5 });
    let (rest, noise) = (settings.match_length() - depth, settings.noise);
    let solve = |(_, machine): &Named| {
        Ok((machine.with_noise(noise), best_responses(machine, rest, noise, &settings.cancel)?))
    };
    let lookahead = Lookahead { opponents: settings.in_parallel(opponents, solve)?, noise };
    let beliefs = Vec::from_iter((0..opponents.len()).map(|place| (place, 0, 1.0 / opponents.len() as f64)));
    Ok(lookahead.value(&beliefs, depth))
}

impl Lookahead {
    fn value(&self, beliefs: &[Belief], depth: u64) -> f64 {
        if depth == 0 || beliefs.is_empty() {
            return beliefs
                .iter()
                .map(|&(place, state, chance)| chance * self.opponents[place].1[state])
                .sum();
        }
        let of_round = |round: Round| {
            let follow = |&(place, state, chance): &Belief| {
                let state = &self.opponents[place].0.states()[state];
                (
                    place,
                    state.after(round.flipped()),
                    chance * state.play.probabilities()[round.theirs.index()],
                )
            };
            let later = Vec::from_iter(beliefs.iter().map(follow).filter(|belief| belief.2 > 0.0));
            later.iter().map(|belief| belief.2).sum::<f64>() * round.outcome().score() as f64
                + self.value(&later, depth - 1)
        };
        let by_throw = Move::ALL
            .map(|own| Move::ALL.map(|theirs| of_round(Round::new(own, theirs))).iter().sum::<f64>());
        let of_meant =
            |meant| noise::throws(meant, self.noise).map(|(thrown, p)| p * by_throw[thrown.index()]).sum();
        Move::ALL.map(of_meant).into_iter().fold(f64::MIN, f64::max)
    }
}
