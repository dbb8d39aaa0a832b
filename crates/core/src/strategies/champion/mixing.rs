//! Stage 3: several models make forecasts, one more adds them up, and Bayes' rule weighs them all.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{Contexts, lane};
use super::kalman::Kalman;
use super::lanes::{Lanes, WIDTH};
use super::matching::Matching;
use super::network::Network;
use super::pool::ExpertPool;
use super::situations::Context::{Last, Steps};
use super::situations::rows;
use super::sizes::{FIRST_MODELS, MODELS};
use super::sums::{FEATURES, Sum};
use super::weights::Weights;
use super::wide::Wide;
use crate::game::{Move, Round};

/// Two of the `FIRST_MODELS`, by their places.
const MATCHING: usize = 3;
const UNIFORM: usize = 4;
/// The part of all weight that is shared out evenly each round, so that any model can return.
const SHARE: f32 = 0.0003;
/// The regressions' logits can be large, and are passed on at this scale.
const LOGIT_SCALE: f32 = 0.3;
/// The stack's first weights on the pool's logit and on the wide regression's.
const STACK_START: [f32; 2] = [0.6, 1.0];
/// The network is also shown the shares of the opponent's moves in these contexts.
const SHOWN: [usize; 10] = rows([
    Last(0, 0),
    Last(1, 0),
    Last(0, 1),
    Last(1, 1),
    Last(2, 2),
    Last(2, 1),
    Steps(1, 1),
    Steps(0, 1),
    Last(1, 2),
    Last(0, 2),
]);
/// What is left after a round of each running mean of our score, and of the mixture's success.
const DECAYS: [f32; 3] = [0.7, 0.95, 0.995];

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
    pub pool: ExpertPool,
    wide: Wide,
    matching: Matching,
    sums: [Sum; FEATURES.len()],
    /// A regression on the other models' forecasts.
    stack: Kalman,
    forecasts: [Complex; MODELS],
    weights: [f32; MODELS],
    /// 1 for a model that takes part, and 0 for one that is left out.
    is_on: [f32; MODELS],
    pub mixture: Complex,
    running_means: [[f32; DECAYS.len()]; 2],
    pub network: Network,
}

impl Mixer {
    pub fn new(weights: &Weights) -> Self {
        let (rates, mut stack_weights) = (&weights.rates, ComplexLanes::default());
        stack_weights.re.0[..STACK_START.len()].copy_from_slice(&STACK_START);
        Self {
            pool: ExpertPool::new(weights),
            wide: Wide::new(weights),
            matching: Matching::new(),
            sums: std::array::from_fn(|sum| Sum::new(&FEATURES[sum], rates.sums[sum])),
            stack: Kalman::new(rates.stack, stack_weights),
            forecasts: Default::default(),
            weights: rates.trust,
            is_on: rates.trust.map(|trust| f32::from(trust > 0.0)),
            mixture: Complex::default(),
            running_means: Default::default(),
            network: Network::default(),
        }
    }

    /// Learns that `last` followed the `old` guesses, and forecasts from the `new` and the counts.
    #[inline(always)]
    pub fn advance(
        &mut self,
        weights: &Weights,
        last: Round,
        [new, old]: &[Vec<ComplexLanes>; 2],
        contexts: &Contexts,
    ) -> Forecast {
        let thrown = Complex::of(last.theirs);
        for (weight, forecast) in self.weights.iter_mut().zip(self.forecasts) {
            *weight *= forecast.likelihood(thrown);
        }
        for (means, value) in
            self.running_means.iter_mut().zip([last.outcome().score() as f32, 2.0 * self.mixture.dot(thrown)])
        {
            for (mean, decay) in means.iter_mut().zip(DECAYS) {
                *mean = *mean * decay + (1.0 - decay) * value + 1e-9;
            }
        }
        self.pool.advance(old, thrown, new);
        self.wide.advance(old, thrown, new);
        self.matching.advance(thrown, &contexts.present);
        for (sum, forecast) in self.sums.iter_mut().zip(&mut self.forecasts[FIRST_MODELS..]) {
            sum.advance(thrown, &contexts.present);
            *forecast = sum.filter.forecast;
        }
        let (pool, wide, if_matching) =
            (self.pool.forecast * self.is_on[0], &self.wide, self.matching.forecast);
        let of_guesses = [
            pool.logit(),
            wide.logit * (LOGIT_SCALE * self.is_on[1]),
            pool * 2.0,
            wide.forecast * self.is_on[1],
            if_matching * self.is_on[MATCHING],
        ];
        let of_counts = self
            .sums
            .iter()
            .zip(&self.is_on[FIRST_MODELS..])
            .map(|(sum, on)| sum.filter.logit * (LOGIT_SCALE * on));
        let mut models = ComplexLanes::of_lanes(of_guesses.into_iter().chain(of_counts));
        self.stack.advance(thrown, models);
        self.forecasts[..UNIFORM].copy_from_slice(&[pool, wide.forecast, self.stack.forecast, if_matching]);

        let total: f32 = self.weights.iter().sum();
        self.mixture = Complex::default();
        for ((weight, forecast), is_on) in self.weights.iter_mut().zip(self.forecasts).zip(self.is_on) {
            *weight = *weight / total * (1.0 - SHARE) + is_on * SHARE / MODELS as f32;
            self.mixture = self.mixture + forecast * *weight;
        }

        let base = self.mixture.logit();
        let back = |rounds: usize| [contexts.back(rounds).theirs, contexts.back(rounds).own].map(Complex::of);
        let others = [base * 0.5, self.stack.logit * LOGIT_SCALE, Complex::of(Move::Rock)];
        for (lane, forecast) in
            (of_guesses.len() + FEATURES.len()..WIDTH).zip(others.into_iter().chain(back(1)).chain(back(2)))
        {
            models.set_lane(lane, forecast);
        }
        let expected = self.network.advance(
            weights,
            thrown,
            [self.mixture, base],
            [models, self.simple_forecasts(contexts)],
            self.facts(contexts),
        );
        Forecast {
            expected,
            uniform_weight: self.weights[UNIFORM],
            matching_weight: self.weights[MATCHING],
            if_matching,
        }
    }

    #[inline(always)]
    fn simple_forecasts(&self, contexts: &Contexts) -> ComplexLanes {
        let shares = |row: usize| {
            let counts = contexts.present[row].map(|counts| counts.0[lane::THEIRS]);
            Complex::weighted(counts) * (2.0 / (counts[0] + counts[1] + counts[2] + 3.0))
        };
        ComplexLanes::of_lanes(self.pool.by_kind.iter().map(|kind| kind.0 * 2.0).chain(SHOWN.map(shares)))
    }

    /// What the network is told about the match as a whole. Each is from −1 to 2.
    #[inline(always)]
    fn facts(&self, contexts: &Contexts) -> [Lanes; 2] {
        let (mut first, mut second, played) = (Lanes::default(), Lanes::default(), contexts.played() as f32);
        first.0[..MODELS].copy_from_slice(&self.weights);
        first = first.sqrt();
        first.0[MODELS..][..6].copy_from_slice(self.running_means.as_flattened());
        let shares = self.pool.by_kind.map(|kind| (kind.1 / self.pool.total_weight).sqrt());
        let youth = [2.0, 10.0, 50.0, 300.0].map(|age| age / (age + played.min(1_000.0)));
        let seen = [3, 4, 6].map(|place| {
            let counts = contexts.present[SHOWN[place]].map(|counts| counts.0[lane::THEIRS]);
            3.0 / (counts[0] + counts[1] + counts[2] + 3.0)
        });
        for (fact, value) in second.0.iter_mut().zip(shares.into_iter().chain(youth).chain(seen)) {
            *fact = value;
        }
        [first, second]
    }
}
