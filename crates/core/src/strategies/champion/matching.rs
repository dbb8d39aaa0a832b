//! A model of probability matching: the opponent draws one of our past moves at random, and beats that.
//!
//! It has nothing to learn but which of our moves are drawn from, so it can be trusted, or ruled out, early.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{Counts, WINDOW_ROW, is_long_memory_of_own, lane, shares};
use super::lanes::Lanes;
use super::situations::Context::{Last, Steps};
use crate::game::Move;

/// Rows of counts, each with its trust before any evidence.
const SOURCES: [(usize, f32); 7] = [
    (Last(0, 0).row(), 10.0),
    (WINDOW_ROW, 5.0),
    (Last(1, 0).row(), 1.0),
    (Last(0, 1).row(), 1.0),
    (Last(1, 1).row(), 1.0),
    (Steps(1, 1).row(), 1.0),
    (Steps(1, 0).row(), 1.0),
];
/// The trust in counts that never fade, against 1 for the others.
const ALL_TIME_PRIOR: f32 = 5.0;
/// The part of the time that it may play so, rather than uniformly.
const STRENGTHS: [f32; 2] = [1.0, 0.6];
/// The part of all weight that goes back to the prior each round.
const SHARE: f32 = 0.001;

pub struct Matching {
    priors: [Lanes; SOURCES.len()],
    weights: [[Lanes; STRENGTHS.len()]; SOURCES.len()],
    shares: [ComplexLanes; SOURCES.len()],
    total_weight: f32,
    pub forecast: Complex,
}

impl Matching {
    pub fn new() -> Self {
        let mut by_lane = Lanes(std::array::from_fn(|lane| f32::from(is_long_memory_of_own(lane))));
        by_lane.0[lane::OWN] = ALL_TIME_PRIOR;
        let total =
            SOURCES.iter().map(|source| source.1).sum::<f32>() * by_lane.sum() * STRENGTHS.len() as f32;
        let priors = SOURCES.map(|(_, trust)| by_lane * (trust / total));
        Self {
            priors,
            weights: priors.map(|prior| [prior; 2]),
            shares: Default::default(),
            total_weight: 1.0,
            forecast: Complex::default(),
        }
    }

    /// Learns by Bayes' rule that `thrown` followed the last counts, and forecasts from the new ones.
    #[inline(always)]
    pub fn advance(&mut self, thrown: Complex, counts: &[Counts]) {
        let step_up = Complex::of(Move::Paper);
        let drawn = thrown.times_conjugate(step_up).broadcast();
        let keep = (1.0 - SHARE) / (self.total_weight * self.forecast.likelihood(thrown));
        let (mut sum, mut total) = (ComplexLanes::default(), Lanes::default());
        for (source, (weights, &prior)) in self.weights.iter_mut().zip(&self.priors).enumerate() {
            let new = shares(&counts[SOURCES[source].0], 0.3);
            let fit = std::mem::replace(&mut self.shares[source], new).dot(drawn);
            for (weight, strength) in weights.iter_mut().zip(STRENGTHS) {
                let likelihood = (fit * (2.0 * strength) + 1.0).max(Lanes::default());
                *weight = *weight * likelihood * keep + prior * SHARE;
                sum = sum + new * (*weight * strength);
                total = total + *weight;
            }
        }
        self.total_weight = total.sum();
        self.forecast = sum.sum().times(step_up) * (1.0 / self.total_weight);
    }
}
