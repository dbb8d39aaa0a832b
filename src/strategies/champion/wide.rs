//! A softmax regression on every guess at once.
//!
//! Each weight learns in proportion to its size (Duttweiler's proportionate NLMS), which soon picks
//! the few guesses that matter out of the thousands.

use super::arrow::{Arrow, Arrows, softmax};
use super::guesses::{ROWS, Rows};
use super::lanes::Lanes;

const CURVE: f32 = 0.8;
const SLOW: f32 = 0.0;

const STEP: f32 = 0.33;
/// The size at which a weight of zero still learns.
const SEED: f32 = 0.00033;
/// Holds back the first steps.
const DAMPING: f32 = 0.67;
/// What is left of a weight after a round.
const WIDE_LOST: f32 = 0.002;

pub struct Wide {
    weights: Vec<Arrows>,
    /// How far a step of 1 would move the logit.
    reach: f32, time: f32,
    pub logit: Arrow,
    pub forecast: Arrow,
}

impl Wide {
    pub fn new() -> Self {
        Self { weights: vec![Arrows::default(); ROWS], reach: 0.0, time: 0.0, logit: Arrow::default(), forecast: Arrow::default() }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new`, in one pass.
    #[inline(always)]
    pub fn advance(&mut self, old: &Rows, thrown: Arrow, new: &Rows) {
        let step = ((thrown - self.forecast) * (STEP / (self.reach * (1.0 - CURVE * self.forecast.dot(self.forecast)) + DAMPING + self.time * SLOW))).in_every_lane();
        let (mut logit, mut reach) = (Arrows::default(), Lanes::default());
        for ((weight, &old), &new) in self.weights.iter_mut().zip(old).zip(new) {
            *weight = *weight * (1.0 - WIDE_LOST) + step.turned_back(old) * size(*weight) + Arrow { x: 1e-12, y: 1e-12 }.in_every_lane();
            logit = logit + new.turned(*weight);
            reach = reach + new.dot(new) * size(*weight);
        }
        self.reach = reach.sum(); self.time += 1.0;
        self.logit = logit.sum();
        self.forecast = Arrow::weighted(softmax(self.logit.leanings()));
    }
}

#[inline(always)]
fn size(weight: Arrows) -> Lanes {
    weight.x.abs() + weight.y.abs() + SEED
}
