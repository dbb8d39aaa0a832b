//! Stage 3: several models make forecasts, one more adds them up, and Bayes' rule weighs them all.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{self, Counts};
use super::guesses::Rows;
use super::kalman::{Kalman, Prior};
use super::matching::Matching;
use super::pool::ExpertPool;
use super::sums::{FEATURES, Sum};
use super::wide::Wide;

/// The pool, the wide regression, the stack, probability matching, uniform play, and then the sums.
const FIRST_MODELS: usize = 5;
const MODELS: usize = FIRST_MODELS + FEATURES.len();
/// Their weights at the start, against 1 for each of the sums.
const PRIORS: [f32; FIRST_MODELS] = [8.0, 1.0, 1.0, 10.0, 10.0];
const MATCHING: usize = 3;
const UNIFORM: usize = 4;
/// The part of all weight that is shared out evenly each round, so that any model can return.
const SHARE: f32 = 0.0003;

const STACK_PRIOR: Prior = Prior { variance: 0.1, imaginary: 0.02, common: 0.0, drift: 0.0001 };
/// The regressions' logits can be large, and enter the stack at this scale.
const LOGIT_SCALE: f32 = 0.3;
/// The stack's first weights on the pool's logit and on the wide regression's.
const STACK_START: [f32; 2] = [0.6, 1.0];

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    /// The opponent's expected move.
    pub expected: Complex,
    /// The chance that it plays uniformly.
    pub uniform_weight: f32,
    /// The chance that it matches probabilities, and its expected move if so.
    pub matching_weight: f32,
    pub if_matching: Complex,
}

pub struct Mixer {
    pool: ExpertPool,
    wide: Wide,
    matching: Matching,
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
            pool: ExpertPool::new(),
            wide: Wide::new(),
            matching: Matching::new(),
            sums: FEATURES.each_ref().map(Sum::new),
            stack: Kalman::new(STACK_PRIOR, stack_weights),
            forecasts: Default::default(),
            weights: std::array::from_fn(|model| PRIORS.get(model).copied().unwrap_or(1.0)),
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
    ) -> Forecast {
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight *= forecast.likelihood(thrown);
        }
        self.pool.advance(old, thrown, new);
        self.wide.advance(old, thrown, new);
        self.matching.advance(old, thrown, new);
        for (sum, forecast) in self.sums.iter_mut().zip(&mut self.forecasts[FIRST_MODELS..]) {
            sum.advance(thrown, counts);
            *forecast = sum.filter.forecast;
        }
        self.stack.advance(thrown, self.stack_inputs());
        let if_matching = self.matching.forecast;
        self.forecasts[..UNIFORM].copy_from_slice(&[
            self.pool.forecast,
            self.wide.forecast,
            self.stack.forecast,
            if_matching,
        ]);

        let total: f32 = self.weights.iter().sum();
        let mut mixed = Complex::default();
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight = *weight / total * (1.0 - SHARE) + SHARE / MODELS as f32;
            mixed = mixed + forecast * *weight;
        }
        Forecast {
            expected: mixed,
            uniform_weight: self.weights[UNIFORM],
            matching_weight: self.weights[MATCHING],
            if_matching,
        }
    }

    #[inline(always)]
    fn stack_inputs(&self) -> ComplexLanes {
        let (pool, wide) = (self.pool.forecast, &self.wide);
        let of_guesses =
            [pool.logit(), wide.logit * LOGIT_SCALE, pool * 2.0, wide.forecast, self.matching.forecast];
        let of_counts = self.sums.iter().map(|sum| sum.filter.logit * LOGIT_SCALE);
        ComplexLanes::of_lanes(of_guesses.into_iter().chain(of_counts))
    }
}
