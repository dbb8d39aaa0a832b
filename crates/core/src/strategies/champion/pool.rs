//! Each guess learns its usual distance from the opponent's move, which makes it a forecast. The
//! forecasts are weighted by Bayes' rule, with Herbster and Warmuth's fixed share.

use super::complex::{Complex, ComplexLanes};
use super::guesses::Reading;
use super::lanes::Lanes;
use super::sizes;
use super::weights::Weights;

/// Each guess keeps a long record and a short one, and makes a forecast from each.
const RECORDS: usize = 2;
/// The guesses fall into kinds: two from the history, and one for each reading.
pub const KINDS: usize = 2 + Reading::ALL.len();
/// Keeps the record of a silent guess from fading into subnormal numbers.
const FLOOR: f32 = 1e-9;

pub struct Expert {
    /// The sum of its misses: the move thrown, less the guess.
    records: [ComplexLanes; RECORDS],
    pub weights: [Lanes; RECORDS],
    /// What the fixed share hands back to each of the weights.
    refund: Lanes,
}

pub struct ExpertPool {
    pub experts: Vec<Expert>,
    /// The row at which each kind ends.
    pub ends: [usize; KINDS],
    rates: [f32; 4],
    rounds: [f32; RECORDS],
    pub total_weight: f32,
    pub forecast: Complex,
    /// The forecast of each kind alone, and its share of the weight.
    pub by_kind: [(Complex, f32); KINDS],
}

impl ExpertPool {
    pub fn new(Weights { rates, guesses, priors, .. }: &Weights) -> Self {
        let (total, [.., share]) =
            (priors.iter().map(|row| row.sum() * RECORDS as f32).sum::<f32>(), rates.pool);
        let expert = |&prior: &Lanes| {
            let prior = prior / total;
            Expert { records: Default::default(), weights: [prior; RECORDS], refund: prior * share }
        };
        let end = |kind: usize| match kind {
            0 => sizes::PLAIN_ROWS,
            _ => sizes::HISTORY_ROWS + guesses.partition_point(|guess| (guess.reading as usize) + 2 <= kind),
        };
        Self {
            experts: priors.iter().map(expert).collect(),
            ends: std::array::from_fn(end),
            rates: rates.pool,
            rounds: [0.0; RECORDS],
            total_weight: 1.0,
            forecast: Complex::default(),
            by_kind: Default::default(),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &[ComplexLanes], thrown: Complex, new: &[ComplexLanes]) {
        // What each record loses in a round, what holds back a short record, and the weight that returns to the priors.
        let [slow_forgetting, fast_forgetting, pseudo_count, share] = self.rates;
        let decays = [1.0 - slow_forgetting, 1.0 - fast_forgetting];
        let keep = (1.0 - share) / (self.total_weight * self.forecast.likelihood(thrown));
        // A weight grows by its likelihood, 1 + 2 × (record ÷ rounds) · miss.
        let (mut slopes, mut scales) = ([0.0; RECORDS], [0.0; RECORDS]);
        for rate in 0..RECORDS {
            slopes[rate] = 2.0 * keep / (self.rounds[rate] + pseudo_count);
            self.rounds[rate] = self.rounds[rate] * decays[rate] + 1.0;
            scales[rate] = 1.0 / (self.rounds[rate] + pseudo_count);
        }
        let (mut start, mut sum) = (0, Complex::default());
        self.total_weight = 0.0;
        for (kind, &end) in self.by_kind.iter_mut().zip(&self.ends) {
            let (mut forecast, mut total) = (ComplexLanes::default(), Lanes::default());
            for ((expert, &old), &new) in
                self.experts[start..end].iter_mut().zip(&old[start..]).zip(&new[start..])
            {
                let miss = thrown.broadcast().times_conjugate(old) + ComplexLanes::splat(FLOOR);
                let mut offset = ComplexLanes::default();
                for rate in 0..RECORDS {
                    let (record, weight) = (expert.records[rate], expert.weights[rate]);
                    let weight = (weight * (record.dot(miss) * slopes[rate] + keep)).max(Lanes::splat(0.0))
                        + expert.refund;
                    let record = record * decays[rate] + miss;
                    (expert.records[rate], expert.weights[rate]) = (record, weight);
                    offset = offset + record * (weight * scales[rate]);
                    total = total + weight;
                }
                forecast = forecast + new.times(offset);
            }
            let (forecast, total) = (forecast.sum(), total.sum());
            *kind = (forecast * (1.0 / (total + FLOOR)), total);
            (start, sum, self.total_weight) = (end, sum + forecast, self.total_weight + total);
        }
        self.forecast = sum * (1.0 / self.total_weight);
    }
}
