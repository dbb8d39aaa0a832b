//! Guesses at a player that has just the commonest predictors, and follows the best or lets them vote.

use super::complex::ComplexLanes;
use super::contexts::commonest;
use super::lanes::Lanes;
use super::predictors::Predictions;
use super::scoring::{Scoring, proposals};
use crate::game::{Move, Round};

const PREDICTORS: usize = 10;
/// A player is taken to have the first so many predictors.
const REPERTOIRES: [usize; 3] = [2, 6, PREDICTORS];
/// For each repertoire, a player that follows its best predictor, and one that lets them vote.
pub const ROWS: usize = 2 * REPERTOIRES.len();

/// The say in a vote of a predictor that has done badly.
const LEAST_SAY: f32 = 1e-3;

pub struct Rivals {
    scoring: Scoring,
    predictions: [Option<Move>; PREDICTORS],
    /// For each predictor, and each of the three ways to follow it.
    scores: [[Lanes; 3]; PREDICTORS],
}

impl Rivals {
    pub fn new() -> Self {
        Self { scoring: Scoring::new(), predictions: [None; PREDICTORS], scores: Default::default() }
    }

    /// Scores the old predictions on `last`, and gives the move that each kind of player now favours.
    #[inline(always)]
    pub fn follow(&mut self, last: Round, predictions: &Predictions, rows: &mut [ComplexLanes]) {
        for (scores, prediction) in self.scores.iter_mut().zip(self.predictions) {
            let Some(prediction) = prediction else { continue };
            for (score, proposed) in scores.iter_mut().zip(proposals(prediction)) {
                let &(decay, added) = self.scoring.update_of(proposed, last.own);
                *score = *score * decay + added;
            }
        }
        self.predictions.copy_from_slice(&predictions[..PREDICTORS]);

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
