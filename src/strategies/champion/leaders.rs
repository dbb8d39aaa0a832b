//! Guesses at a player who keeps many predictors and follows whichever has done best.
//!
//! We keep such a player's score sheet ourselves, from its side of the table. Its predictors will
//! differ from ours, so we also track which of ours it has seemed to follow.

use super::complex::{Complex, ComplexLanes};
use super::lanes::{Lanes, WIDTH};
use crate::game::{Move, Round};

pub const PREDICTOR_ROWS: usize = 2;
pub const ROWS: usize = 2;

/// What is left of a predictor's score after a round, for each kind of player that forgets slowly.
const DECAY: [f32; 8] = [1.0, 0.998, 0.99, 0.975, 0.95, 0.9, 0.8, 0.5];
/// How many rounds count, for each kind that forgets at once.
const SPANS: [usize; 5] = [100, 50, 20, 10, 5];
const REMEMBERED: usize = 128;
/// What is left after a round of the evidence that a predictor is the one followed, and how near the
/// best a predictor must come on that evidence alone.
const FITS: [(f32, f32); 3] = [(0.5, 0.3), (0.55, 0.6), (0.9, 1.2)];
const _: () = assert!(DECAY.len() + SPANS.len() + FITS.len() == WIDTH);

/// Scores this close are a tie.
const TIE: f32 = 0.01;
/// What the evidence is worth beside the score, and how near the best the two together must come.
const FIT_WORTH: f32 = 4.0;
const NEAR: f32 = 2.0;
/// Keeps fading scores out of the subnormal numbers.
const FLOOR: f32 = 1e-9;

pub type Predictors = [ComplexLanes; PREDICTOR_ROWS];
/// For each predictor, and each of the three distances at which it can be followed.
type Scores = [[Lanes; 3]; PREDICTOR_ROWS];

pub struct Leaders {
    predictors: Predictors,
    scores: [Scores; DECAY.len()],
    fits: [Scores; FITS.len()],
    /// A ring of the all-time scores after each recent round.
    totals: Vec<Scores>,
    played: usize,
}

impl Leaders {
    pub fn new() -> Self {
        Self {
            predictors: Default::default(),
            scores: Default::default(),
            fits: Default::default(),
            totals: vec![Scores::default(); REMEMBERED],
            played: 0,
        }
    }

    /// Scores the old predictors on `last`, and gives the move that each kind of player now favours:
    /// in the first row by one measure alone, in the second more loosely.
    #[inline(always)]
    pub fn follow(&mut self, last: Round, predictors: Predictors) -> [ComplexLanes; ROWS] {
        self.score(last);
        self.predictors = predictors;
        let [mut strict, mut loose] = [ComplexLanes::default(); ROWS];
        for lane in 0..DECAY.len() + SPANS.len() {
            let scores = match lane.checked_sub(DECAY.len()) {
                None => self.scores[lane],
                Some(span) => {
                    let then = self.played.wrapping_sub(SPANS[span]) % REMEMBERED;
                    plus(&self.scores[0], &self.totals[then], -1.0)
                }
            };
            strict.set_lane(lane, self.favourite(&scores, TIE));
            loose.set_lane(lane, self.favourite(&plus(&scores, &self.fits[1], FIT_WORTH), NEAR));
        }
        for (lane, (fits, (_, near))) in (WIDTH - FITS.len()..).zip(self.fits.iter().zip(FITS)) {
            strict.set_lane(lane, self.favourite(fits, TIE));
            loose.set_lane(lane, self.favourite(fits, near));
        }
        [strict, loose]
    }

    #[inline(always)]
    fn score(&mut self, last: Round) {
        let (mut earned, mut fitted) = (Scores::default(), Scores::default());
        for (row, &predictors) in self.predictors.iter().enumerate() {
            let own = Complex::of(last.own).broadcast().times_conjugate(predictors).projections();
            let theirs = Complex::of(last.theirs).broadcast().times_conjugate(predictors).projections();
            for distance in Move::ALL {
                earned[row][distance.index()] = distance.payoff(own) * (2.0 / 3.0) + FLOOR;
                fitted[row][distance.index()] = theirs[distance.index()] + FLOOR;
            }
        }
        for (scores, decay) in self.scores.iter_mut().zip(DECAY) {
            *scores = plus(&earned, scores, decay);
        }
        for (fits, (decay, _)) in self.fits.iter_mut().zip(FITS) {
            *fits = plus(&fitted, fits, decay);
        }
        self.played += 1;
        self.totals[self.played % REMEMBERED] = self.scores[0];
    }

    /// The average move of the predictors within `margin` of the best, weighted by how far within.
    #[inline(always)]
    fn favourite(&self, scores: &Scores, margin: f32) -> Complex {
        let top = scores.as_flattened().iter().fold(scores[0][0], |top, &score| top.max(score));
        let (bar, zero) = (top.largest() - margin, Lanes::default());
        let (mut moves, mut total) = (ComplexLanes::default(), zero);
        for (&[a, b, c], predictors) in scores.iter().zip(self.predictors) {
            let leads = [(a - bar).max(zero), (b - bar).max(zero), (c - bar).max(zero)];
            moves = moves + predictors.times(Complex::weighted(leads));
            total = total + leads[0] + leads[1] + leads[2];
        }
        moves.sum() * (1.0 / (total.sum() + FLOOR))
    }
}

#[inline(always)]
fn plus(scores: &Scores, others: &Scores, times: f32) -> Scores {
    let mut sum = *scores;
    for (sum, &other) in sum.as_flattened_mut().iter_mut().zip(others.as_flattened()) {
        *sum = *sum + other * times;
    }
    sum
}
