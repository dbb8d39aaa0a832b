//! A softmax regression on every guess at once.
//!
//! Each weight learns in proportion to its size (Duttweiler's proportionate NLMS), which soon picks
//! the few guesses that matter out of the thousands.

use super::arrow::{Arrow, Arrows, softmax};
use super::guesses::{ROWS, Rows};
use super::lanes::Lanes;

/// The part of an error that one step mends.
const STEP: f32 = 0.33;
/// The size at which a weight of zero still learns.
const SEED: f32 = 0.00033;
/// Holds back the first steps.
const DAMPING: f32 = 0.67;
/// What is left of a weight after a round.
const KEPT: f32 = 0.998;
/// A sure forecast moves less with its logit, so its steps are longer, by this much.
const FLATTENING: f32 = 0.8;
/// Keeps the weight of a silent guess from fading into subnormal numbers.
const FLOOR: f32 = 1e-12;

pub struct Wide {
    weights: Vec<Arrows>,
    /// How far a step of 1 would move the logit.
    reach: f32,
    pub logit: Arrow,
    pub forecast: Arrow,
}

impl Wide {
    pub fn new() -> Self {
        Self {
            weights: vec![Arrows::default(); ROWS],
            reach: 0.0,
            logit: Arrow::default(),
            forecast: Arrow::default(),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &Rows, thrown: Arrow, new: &Rows) {
        let slope = 1.0 - FLATTENING * self.forecast.dot(self.forecast);
        let step = ((thrown - self.forecast) * (STEP / (self.reach * slope + DAMPING))).in_every_lane();
        let (mut logit, mut reach) = (Arrows::default(), Lanes::default());
        for ((weight, &old), &new) in self.weights.iter_mut().zip(old).zip(new) {
            *weight = *weight * KEPT + step.turned_back(old) * size(*weight) + Arrows::all(FLOOR);
            logit = logit + new.turned(*weight);
            reach = reach + new.dot(new) * size(*weight);
        }
        self.reach = reach.sum();
        self.logit = logit.sum();
        self.forecast = Arrow::weighted(softmax(self.logit.leanings()));
    }
}

#[inline(always)]
fn size(weight: Arrows) -> Lanes {
    weight.x.abs() + weight.y.abs() + SEED
}
