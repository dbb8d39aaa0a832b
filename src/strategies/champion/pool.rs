//! Each guess learns its usual distance from the opponent's move, which makes it a forecast. The
//! forecasts are weighted by Bayes' rule, with Herbster and Warmuth's fixed share.

use super::complex::{Complex, ComplexLanes};
use super::guesses::{self, ROWS, Rows};
use super::lanes::Lanes;

/// What is left of a guess's record after a round. It makes a forecast at each rate.
const DECAY: [f32; RATES] = [0.999, 0.91];
const RATES: usize = 2;
/// Pseudo-counts that hold back a short record.
const PSEUDO_COUNT: f32 = 1.2;
/// The part of all weight that goes back to the prior each round, so that any guess can return.
const SHARE: f32 = 0.0005;
/// Keeps the record of a silent guess from fading into subnormal numbers.
const FLOOR: f32 = 1e-9;

#[derive(Clone, Copy)]
struct Expert {
    /// The sum of its misses: the move thrown, less the guess.
    records: [ComplexLanes; RATES],
    weights: [Lanes; RATES],
    /// What the fixed share hands back to each of the weights.
    refund: Lanes,
}

pub struct ExpertPool {
    experts: Vec<Expert>,
    rounds: [f32; RATES],
    total_weight: f32,
    pub forecast: Complex,
}

impl ExpertPool {
    pub fn new() -> Self {
        let total: f32 = (0..ROWS).map(|row| guesses::prior(row).sum() * RATES as f32).sum();
        let expert = |row| {
            let prior = guesses::prior(row) / total;
            Expert { records: Default::default(), weights: [prior; RATES], refund: prior * SHARE }
        };
        Self {
            experts: (0..ROWS).map(expert).collect(),
            rounds: [0.0; RATES],
            total_weight: 1.0,
            forecast: Complex::default(),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &Rows, thrown: Complex, new: &Rows) {
        let evidence = self.total_weight * self.forecast.likelihood(thrown);
        let keep = (1.0 - SHARE) / evidence;
        // A weight grows by its likelihood, 1 + 2 × (record ÷ rounds) · miss.
        let (mut slopes, mut scales) = ([0.0; RATES], [0.0; RATES]);
        for rate in 0..RATES {
            slopes[rate] = 2.0 * keep / (self.rounds[rate] + PSEUDO_COUNT);
            self.rounds[rate] = self.rounds[rate] * DECAY[rate] + 1.0;
            scales[rate] = 1.0 / (self.rounds[rate] + PSEUDO_COUNT);
        }
        let (mut forecast, mut total) = (ComplexLanes::default(), Lanes::default());
        for ((expert, &old), &new) in self.experts.iter_mut().zip(old).zip(new) {
            let miss = thrown.broadcast().times_conjugate(old) + ComplexLanes::splat(FLOOR);
            let mut offset = ComplexLanes::default();
            for rate in 0..RATES {
                let (record, weight) = (expert.records[rate], expert.weights[rate]);
                let weight = (weight * (record.dot(miss) * slopes[rate] + keep)).max(Lanes::splat(0.0))
                    + expert.refund;
                let record = record * DECAY[rate] + miss;
                (expert.records[rate], expert.weights[rate]) = (record, weight);
                offset = offset + record * (weight * scales[rate]);
                total = total + weight;
            }
            forecast = forecast + new.times(offset);
        }
        self.total_weight = total.sum();
        self.forecast = forecast.sum() * (1.0 / self.total_weight);
    }
}
