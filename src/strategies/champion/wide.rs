//! A softmax regression on every guess at once.
//!
//! Each weight learns in proportion to its size (Duttweiler's proportionate NLMS), which soon picks
//! the few guesses that matter out of the thousands.

use super::complex::{Complex, ComplexLanes, softmax};
use super::guesses::{ROWS, Rows};
use super::lanes::Lanes;

/// The part of an error that one step mends.
const STEP: f32 = 0.42;
/// The size at which a weight of zero still learns.
const SEED: f32 = 0.00033;
/// Holds back the first steps.
const DAMPING: f32 = 0.67;
/// What is left of a weight after a round.
const DECAY: f32 = 0.999;
/// A sure forecast moves less with its logit, so its steps are longer, by this much.
const FLATTENING: f32 = 0.8;
/// Keeps the weight of a silent guess from fading into subnormal numbers.
const FLOOR: f32 = 1e-12;

pub struct Wide {
    weights: Vec<ComplexLanes>,
    /// How far a step of 1 would move the logit.
    reach: f32,
    pub logit: Complex,
    pub forecast: Complex,
}

impl Wide {
    pub fn new() -> Self {
        Self {
            weights: vec![ComplexLanes::default(); ROWS],
            reach: 0.0,
            logit: Complex::default(),
            forecast: Complex::default(),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &Rows, thrown: Complex, new: &Rows) {
        let slope = 1.0 - FLATTENING * self.forecast.dot(self.forecast);
        let step = ((thrown - self.forecast) * (STEP / (self.reach * slope + DAMPING))).broadcast();
        let (mut logit, mut reach) = (ComplexLanes::default(), Lanes::default());
        for ((weight, &old), &new) in self.weights.iter_mut().zip(old).zip(new) {
            *weight =
                *weight * DECAY + step.times_conjugate(old) * size(*weight) + ComplexLanes::splat(FLOOR);
            logit = logit + new.times(*weight);
            reach = reach + new.dot(new) * size(*weight);
        }
        self.reach = reach.sum();
        self.logit = logit.sum();
        self.forecast = Complex::weighted(softmax(self.logit.projections()));
    }
}

#[inline(always)]
fn size(weight: ComplexLanes) -> Lanes {
    weight.re.abs() + weight.im.abs() + SEED
}
