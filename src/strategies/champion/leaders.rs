//! Guesses at a player who keeps many predictors and follows whichever has done best.

use super::arrow::{Arrow, Arrows};
use super::contexts::THEIRS;
use super::lanes::Lanes;
use crate::game::{Move, Round};

/// What is left of a predictor's score after a round, for each such player.
const KEPT: [f32; THEIRS] = [1.0, 0.998, 0.99, 0.975, 0.95, 0.9, 0.8, 0.5];
const SPANS: [usize; 5] = [100, 50, 20, 10, 5];
const MARGIN: f32 = 0.01;
const MARGIN_C: f32 = 2.0;
const BETA: f32 = 4.0;
const MU: f32 = 0.55;
const MARGIN_T: f32 = 0.3;
pub const N: usize = 2;
type Scores = [[Lanes; 3]; N];

pub struct Leaders {
    predictors: [Arrows; N],
    scores: [Scores; THEIRS],
    fits: [Scores; 3],
    totals: Vec<Scores>,
    now: usize,
}

impl Leaders {
    pub fn new() -> Self {
        Self { predictors: Default::default(), scores: Default::default(), fits: Default::default(), totals: vec![Default::default(); 128], now: 0 }
    }

    /// Scores the old predictors on `last`, and gives the move that each leader now favours.
    #[inline(always)]
    pub fn follow(&mut self, last: Round, predictors: [Arrows; N]) -> [Arrows; 2] {
        let mut rows = [Arrows::default(); 2];
        self.now += 1;
        for n in 0..N {
            let own = Arrow::of(last.own).in_every_lane().turned_back(self.predictors[n]).leanings();
            let theirs = Arrow::of(last.theirs).in_every_lane().turned_back(self.predictors[n]).leanings();
            for r in Move::ALL {
                let pay = r.payoff(own) * (2.0 / 3.0) + 1e-9;
                let r = r.index();
                for (s, kept) in self.scores.iter_mut().zip(KEPT) { s[n][r] = s[n][r] * kept + pay; }
                for (s, kept) in self.fits.iter_mut().zip([0.5, MU, 0.9]) { s[n][r] = s[n][r] * kept + theirs[r] + 1e-9; }
            }
        }
        self.totals[self.now % 128] = self.scores[0];
        for h in 0..13 {
            let mut s = if h < 8 { self.scores[h] } else { self.scores[0] };
            if h >= 8 { let old = &self.totals[self.now.wrapping_sub(SPANS[h - 8]) % 128]; for n in 0..N { for r in 0..3 { s[n][r] = s[n][r] - old[n][r]; } } }
            rows[0].set_lane(h, pick(&s, &predictors, MARGIN));
            for n in 0..N { for r in 0..3 { s[n][r] = s[n][r] + self.fits[1][n][r] * BETA; } }
            rows[1].set_lane(h, pick(&s, &predictors, MARGIN_C));
        }
        for k in 0..3 {
            rows[0].set_lane(13 + k, pick(&self.fits[k], &predictors, MARGIN));
            rows[1].set_lane(13 + k, pick(&self.fits[k], &predictors, MARGIN_T * [1.0, 2.0, 4.0][k]));
        }
        self.predictors = predictors;
        rows
    }
}

#[inline(always)]
fn pick(scores: &Scores, predictors: &[Arrows; N], margin: f32) -> Arrow {
    let mut top = Lanes::all(-1e9);
    for n in 0..N {
        top = top.max(scores[n][0]).max(scores[n][1]).max(scores[n][2]);
    }
    let top = top.largest() - margin;
    let (mut pick, mut total, zero) = (Arrows::default(), Lanes::default(), Lanes::default());
    for n in 0..N {
        let leads = [(scores[n][0] - top).max(zero), (scores[n][1] - top).max(zero), (scores[n][2] - top).max(zero)];
        pick = pick + predictors[n].turned(Arrow::weighted(leads));
        total = total + leads[0] + leads[1] + leads[2];
    }
    pick.sum() * (1.0 / (total.sum() + 1e-6))
}
