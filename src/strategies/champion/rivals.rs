//! Guesses at a player with only the few usual predictors, under sixteen ways of keeping their score.
//!
//! `leaders` tries many predictors under few rules. Here each lane is a rule, which costs far less.

use super::complex::ComplexLanes;
use super::contexts::commonest;
use super::lanes::{Lanes, WIDTH};
use crate::game::{Move, Round};

pub const PREDICTORS: usize = 10;
/// A player is taken to have the first so many predictors.
const REPERTOIRES: [usize; 3] = [2, 6, PREDICTORS];
/// For each repertoire, a player that follows its best predictor, and one that lets them vote.
pub const ROWS: usize = 2 * REPERTOIRES.len();

/// What is left of a score after any round; the part of that which a tie and a loss leave; and
/// what a tie and a loss add. A win adds 1.
type Rule = (f32, [f32; 2], [f32; 2]);

const KEEP: [f32; 2] = [1.0, 1.0];
const NOTHING: [f32; 2] = [0.0, 0.0];
const POINTS: [f32; 2] = [0.0, -1.0];
const WINS_ONLY: [f32; 2] = [-0.5, -0.5];

#[rustfmt::skip]
const RULES: [Rule; WIDTH] = [
    (1.0, KEEP, POINTS), (0.99, KEEP, POINTS), (0.95, KEEP, POINTS),
    (0.9, KEEP, POINTS), (0.8, KEEP, POINTS), (0.6, KEEP, POINTS),
    (0.98, KEEP, WINS_ONLY), (0.9, KEEP, WINS_ONLY), (0.75, KEEP, WINS_ONLY), (0.97, KEEP, [-0.2, -1.0]),
    // These drop a predictor as soon as it loses.
    (1.0, [1.0, 0.0], NOTHING), (0.9, [1.0, 0.0], NOTHING), (1.0, [0.5, 0.0], NOTHING),
    (0.8, [0.5, 0.0], NOTHING), (1.0, [0.0, 0.0], NOTHING), (0.95, [0.7, 0.5], [0.0, -0.5]),
];
/// The say in a vote of a predictor that has done badly.
const LEAST_SAY: f32 = 1e-3;
/// Keeps fading scores out of the subnormal numbers.
const FLOOR: f32 = 1e-9;

pub type Predictions = [Option<Move>; PREDICTORS];

pub struct Rivals {
    /// For a win, a tie and a loss: what a score is multiplied by, and what is then added.
    updates: [(Lanes, Lanes); 3],
    predictions: Predictions,
    /// For each predictor, and each of the three distances at which it can be followed.
    scores: [[Lanes; 3]; PREDICTORS],
}

impl Rivals {
    pub fn new() -> Self {
        let decay = Lanes(RULES.map(|rule| rule.0));
        let [tie, loss] = [0, 1].map(|i| {
            (decay * Lanes(RULES.map(|rule| rule.1[i])), Lanes(RULES.map(|rule| rule.2[i])) + FLOOR)
        });
        Self {
            updates: [(decay, Lanes::splat(1.0)), tie, loss],
            predictions: [None; PREDICTORS],
            scores: Default::default(),
        }
    }

    /// Scores the old predictions on `last`, and gives the move that each kind of player now favours.
    #[inline(always)]
    pub fn follow(&mut self, last: Round, predictions: Predictions, rows: &mut [ComplexLanes]) {
        for (scores, prediction) in self.scores.iter_mut().zip(self.predictions) {
            let Some(prediction) = prediction else { continue };
            for (distance, score) in scores.iter_mut().enumerate() {
                let outcome = Move::wrapping(prediction.index() + distance).against(last.own);
                let (decay, added) = self.updates[outcome as usize];
                *score = *score * decay + added;
            }
        }
        self.predictions = predictions;

        let (mut tops, mut votes, mut from) = ([Lanes::splat(f32::MIN); 3], [Lanes::default(); 3], 0);
        for (rows, to) in rows.as_chunks_mut().0.iter_mut().zip(REPERTOIRES) {
            for (scores, prediction) in self.scores[from..to].iter().zip(&predictions[from..to]) {
                let Some(prediction) = prediction else { continue };
                for (distance, &score) in scores.iter().enumerate() {
                    let (thrown, say) =
                        ((prediction.index() + distance) % 3, score.max(Lanes::splat(LEAST_SAY)));
                    tops[thrown] = tops[thrown].max(score);
                    votes[thrown] = votes[thrown] + say * say;
                }
            }
            (*rows, from) = ([commonest(&tops), commonest(&votes)], to);
        }
    }
}
