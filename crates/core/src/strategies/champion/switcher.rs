//! Guesses at a player that follows whichever of its predictors has scored best of late.
//!
//! We do not know which predictors it has. So its choice among all of ours is fitted as McFadden's conditional
//! logit, by stochastic gradient ascent: the intercept of a predictor that it lacks sinks out of the running.
//! Each lane fits this under one way of keeping score.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{commonest, total};
use super::lanes::Lanes;
use super::predictors::{PREDICTORS, Predictions};
use super::scoring::{SPREADS, Scoring, proposals};
use super::sizes::SWITCHER_ROWS;
use super::weights::Weights;
use crate::game::{Move, Round};

const STREAK_DECAY: f32 = 0.6;

/// One way to follow one predictor.
#[derive(Clone, Copy, Default)]
pub struct Alternative {
    score: Lanes,
    pub intercept: Lanes,
    /// Its utility while a forecast is being made, and then the exponential of that.
    weight: Lanes,
}

pub struct Switcher {
    scoring: Scoring,
    pub alternatives: Vec<[Alternative; 3]>,
    /// For each, a fading count of the last rounds in a row in which the player threw its move.
    streaks: [[f32; 3]; PREDICTORS],
    predictions: Predictions,
    score_slope: Lanes,
    streak_slope: Lanes,
    /// The alternatives' weights, summed by move.
    weights: [Lanes; 3],
    rounds: f32,
    rates: [f32; 6],
}

impl Switcher {
    pub fn new(Weights { rates, intercepts, .. }: &Weights) -> Self {
        let [score_slope, streak_slope, rates @ ..] = rates.switcher;
        let alternative =
            |intercept| Alternative { intercept: Lanes::splat(intercept), ..Alternative::default() };
        Self {
            scoring: Scoring::new(),
            alternatives: intercepts.iter().map(|ways| ways.map(alternative)).collect(),
            streaks: [[0.0; 3]; PREDICTORS],
            predictions: [None; PREDICTORS],
            score_slope: Lanes::splat(score_slope) / SPREADS,
            streak_slope: Lanes::splat(streak_slope),
            weights: [Lanes::splat(1.0); 3],
            rounds: 0.0,
            rates,
        }
    }

    /// Learns that `last` followed the old predictions, and gives the player's expected and likeliest move.
    #[inline(always)]
    pub fn follow(&mut self, last: Round, predictions: Predictions) -> [ComplexLanes; SWITCHER_ROWS] {
        self.learn(last);
        self.predictions = predictions;
        self.weigh();
        let scale = Lanes::splat(1.0) / total(&self.weights);
        [Complex::weighted(self.weights) * scale, commonest(&self.weights)]
    }

    #[inline(always)]
    fn learn(&mut self, last: Round) {
        // An intercept learns from its whole predictor's gradient and from its own. `noise` allows for random throws.
        let [shared_rate, own_rate, score_rate, streak_rate, annealing, noise] = self.rates;
        self.rounds += 1.0;
        let sum = total(&self.weights);
        let likelihood = self.weights[last.theirs.index()] / sum;
        let step = Lanes::splat(1.0 / (1.0 + self.rounds * annealing).sqrt()) / (sum * (likelihood + noise));
        // The gradient on a utility, for each unit of its weight, by the alternative's move.
        let mut errors = [step * likelihood * -1.0; 3];
        errors[last.theirs.index()] = step * (Lanes::splat(1.0) - likelihood);

        let (mut on_score, mut on_streak) = (Lanes::default(), Lanes::default());
        // By move, so that the loop has nothing to work out.
        let updates = Move::ALL.map(|proposed| self.scoring.update_of(proposed, last.own));
        for (predictor, alternatives) in self.alternatives.iter_mut().enumerate() {
            let Some(proposed) = self.predictions[predictor].map(proposals) else { continue };
            let mut gradients = [Lanes::default(); 3];
            for way in 0..3 {
                gradients[way] = alternatives[way].weight * errors[proposed[way].index()];
            }
            let shared = total(&gradients) * shared_rate;
            for (way, (one, streak)) in alternatives.iter_mut().zip(&mut self.streaks[predictor]).enumerate()
            {
                let &(decay, added) = updates[proposed[way].index()];
                on_score = on_score + gradients[way] * one.score;
                on_streak = on_streak + gradients[way] * *streak;
                one.intercept = one.intercept + shared + gradients[way] * own_rate;
                one.score = one.score * decay + added;
                *streak = (*streak * STREAK_DECAY + 1.0) * f32::from(proposed[way] == last.theirs);
            }
        }
        // This slope learns on a log scale, since the rules' scores differ so much in size.
        let growth = (on_score * self.score_slope * score_rate + 1.0).max(Lanes::splat(0.8));
        self.score_slope = (self.score_slope * growth.min(Lanes::splat(1.25))).within(0.01, 100.0);
        self.streak_slope = self.streak_slope + on_streak * streak_rate;
    }

    /// A softmax over the alternatives.
    #[inline(always)]
    fn weigh(&mut self) {
        let mut top = Lanes::splat(f32::MIN);
        for (predictor, alternatives) in self.alternatives.iter_mut().enumerate() {
            if self.predictions[predictor].is_some() {
                for (one, streak) in alternatives.iter_mut().zip(self.streaks[predictor]) {
                    one.weight = one.score * self.score_slope + one.intercept + self.streak_slope * streak;
                    top = top.max(one.weight);
                }
            }
        }
        let mut weights = [Lanes::splat(1e-6); 3];
        for (alternatives, prediction) in self.alternatives.iter_mut().zip(self.predictions) {
            let Some(prediction) = prediction else { continue };
            for (one, proposed) in alternatives.iter_mut().zip(proposals(prediction)) {
                one.weight = rough_exp(one.weight - top);
                weights[proposed.index()] = weights[proposed.index()] + one.weight;
            }
        }
        self.weights = weights;
    }
}

/// (1 + x / 16)¹⁶, for x up to 0, and never so small that it could underflow.
#[inline(always)]
fn rough_exp(exponent: Lanes) -> Lanes {
    let base = (exponent * (1.0 / 16.0) + 1.0).max(Lanes::splat(0.2));
    let square = base * base;
    let fourth = square * square;
    let eighth = fourth * fourth;
    eighth * eighth
}
