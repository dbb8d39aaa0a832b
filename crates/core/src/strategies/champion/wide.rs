//! A softmax regression on every guess at once.
//!
//! Each weight learns in proportion to its size (Duttweiler's proportionate NLMS), which soon picks
//! the few guesses that matter out of the thousands.

use super::complex::{Complex, ComplexLanes, softmax};
use super::lanes::{Lanes, WIDTH};
use super::weights::Weights;

/// A sure forecast moves less with its logit, so its steps are longer, by this much.
const FLATTENING: f32 = 0.8;
/// Keeps the weight of a silent guess from fading into subnormal numbers.
const FLOOR: f32 = 1e-12;

pub struct Wide {
    /// Each with the size at which it still learns while it is zero. That is larger for a guess that is often right.
    weights: Vec<(ComplexLanes, Lanes)>,
    rates: [f32; 3],
    /// How far a step of 1 would move the logit.
    reach: f32,
    pub logit: Complex,
    pub forecast: Complex,
}

impl Wide {
    pub fn new(Weights { rates, priors, .. }: &Weights) -> Self {
        let ([seed, rates @ ..], guesses) = (rates.wide, (priors.len() * WIDTH) as f32);
        Self {
            weights: priors
                .iter()
                .map(|&prior| (ComplexLanes::default(), (prior * guesses).sqrt() * seed))
                .collect(),
            rates,
            reach: 0.0,
            logit: Complex::default(),
            forecast: Complex::default(),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &[ComplexLanes], thrown: Complex, new: &[ComplexLanes]) {
        // The part of an error that one step mends, what holds back the first steps, and what a weight loses in a round.
        let [mended, damping, forgetting] = self.rates;
        let slope = 1.0 - FLATTENING * self.forecast.dot(self.forecast);
        let step = ((thrown - self.forecast) * (mended / (self.reach * slope + damping))).broadcast();
        let (mut logit, mut reach) = (ComplexLanes::default(), Lanes::default());
        for (((weight, seed), &old), &new) in self.weights.iter_mut().zip(old).zip(new) {
            *weight = *weight * (1.0 - forgetting)
                + step.times_conjugate(old) * size(*weight, *seed)
                + ComplexLanes::splat(FLOOR);
            logit = logit + new.times(*weight);
            reach = reach + new.dot(new) * size(*weight, *seed);
        }
        self.reach = reach.sum();
        self.logit = logit.sum();
        self.forecast = Complex::weighted(softmax(self.logit.projections()));
    }
}

#[inline(always)]
fn size(weight: ComplexLanes, seed: Lanes) -> Lanes {
    weight.re.abs() + weight.im.abs() + seed
}
