//! Stage 3: seven models make forecasts, an eighth adds them up, and Bayes' rule weighs all eight.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{self, Counts};
use super::guesses::Rows;
use super::kalman::{Kalman, Prior};
use super::pool::Pool;
use super::sums::{FEATURES, Sum};
use super::wide::Wide;

/// The pool, the wide regression, the stack, and the sums.
const MODELS: usize = 3 + FEATURES.len();
/// The pool's weight at the start, against 1 for each other model: it is the quickest to learn.
const POOL_HEAD_START: f32 = 8.0;
/// The part of all weight that is shared out evenly each round, so that any model can return.
const SHARE: f32 = 0.0003;

const STACK_PRIOR: Prior = Prior { variance: 0.1, imaginary: 0.02, common: 0.0, drift: 0.0001 };
/// The regressions' logits can be large, and enter the stack at this scale.
const LOGIT_SCALE: f32 = 0.3;
/// The stack's first weights on the pool's logit and on the wide regression's.
const STACK_START: [f32; 2] = [0.6, 1.0];

pub struct Mixer {
    pool: Pool,
    wide: Wide,
    sums: [Sum; FEATURES.len()],
    /// A regression on the other models' forecasts.
    stack: Kalman,
    forecasts: [Complex; MODELS],
    weights: [f32; MODELS],
}

impl Mixer {
    pub fn new() -> Self {
        let mut stack_weights = ComplexLanes::default();
        stack_weights.re.0[..STACK_START.len()].copy_from_slice(&STACK_START);
        Self {
            pool: Pool::new(),
            wide: Wide::new(),
            sums: FEATURES.each_ref().map(Sum::new),
            stack: Kalman::new(STACK_PRIOR, stack_weights),
            forecasts: Default::default(),
            weights: std::array::from_fn(|model| if model == 0 { POOL_HEAD_START } else { 1.0 }),
        }
    }

    /// Learns that `thrown` followed the `old` guesses, and forecasts from the `new` and the `counts`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        old: &Rows,
        thrown: Complex,
        new: &Rows,
        counts: &[Counts; contexts::ROWS],
    ) -> Complex {
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight *= forecast.likelihood(thrown);
        }
        self.pool.advance(old, thrown, new);
        self.wide.advance(old, thrown, new);
        for (sum, forecast) in self.sums.iter_mut().zip(&mut self.forecasts[3..]) {
            sum.advance(thrown, counts);
            *forecast = sum.filter.forecast;
        }
        self.stack.advance(thrown, self.stack_inputs());
        self.forecasts[..3].copy_from_slice(&[self.pool.forecast, self.wide.forecast, self.stack.forecast]);

        let total: f32 = self.weights.iter().sum();
        let mut mixed = Complex::default();
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight = *weight / total * (1.0 - SHARE) + SHARE / MODELS as f32;
            mixed = mixed + forecast * *weight;
        }
        mixed
    }

    #[inline(always)]
    fn stack_inputs(&self) -> ComplexLanes {
        let (pool, wide) = (self.pool.forecast, &self.wide);
        let of_guesses = [pool.logit(), wide.logit * LOGIT_SCALE, pool * 2.0, wide.forecast];
        let of_counts = self.sums.iter().map(|sum| sum.filter.logit * LOGIT_SCALE);
        ComplexLanes::of_lanes(of_guesses.into_iter().chain(of_counts))
    }
}
