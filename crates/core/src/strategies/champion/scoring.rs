//! Sixteen ways in which a player may keep score of its predictors, a lane for each.

use super::lanes::{Lanes, WIDTH};
use crate::game::Move;

/// What is left of a score after any round; the part of that which a tie and a loss leave; and
/// what a tie and a loss add. A win adds 1.
type ScoringRule = (f32, [f32; 2], [f32; 2]);

const KEEP: [f32; 2] = [1.0, 1.0];
const NOTHING: [f32; 2] = [0.0, 0.0];
const POINTS: [f32; 2] = [0.0, -1.0];
const WINS_ONLY: [f32; 2] = [-0.5, -0.5];

#[rustfmt::skip]
const RULES: [ScoringRule; WIDTH] = [
    (1.0, KEEP, POINTS), (0.99, KEEP, POINTS), (0.95, KEEP, POINTS),
    (0.9, KEEP, POINTS), (0.8, KEEP, POINTS), (0.6, KEEP, POINTS),
    (0.98, KEEP, WINS_ONLY), (0.9, KEEP, WINS_ONLY), (0.75, KEEP, WINS_ONLY), (0.97, KEEP, [-0.2, -1.0]),
    // These drop a predictor as soon as it loses.
    (1.0, [1.0, 0.0], NOTHING), (0.9, [1.0, 0.0], NOTHING), (1.0, [0.5, 0.0], NOTHING),
    (0.8, [0.5, 0.0], NOTHING), (1.0, [0.0, 0.0], NOTHING), (0.95, [0.7, 0.5], [0.0, -0.5]),
];
/// About how far a score wanders under each rule, in even play.
pub const SPREADS: Lanes =
    Lanes([10.0, 5.5, 2.6, 1.9, 1.4, 1.0, 3.5, 1.6, 1.1, 3.3, 1.4, 1.0, 1.0, 0.8, 0.9, 1.0]);
/// Keeps fading scores out of the subnormal numbers.
const FLOOR: f32 = 1e-9;

pub struct Scoring {
    /// For a win, a tie and a loss: what a score is multiplied by, and what is then added.
    updates: [(Lanes, Lanes); 3],
}

impl Scoring {
    pub fn new() -> Self {
        let decay = Lanes(RULES.map(|rule| rule.0));
        let [tie, loss] = [0, 1].map(|i| {
            (decay * Lanes(RULES.map(|rule| rule.1[i])), Lanes(RULES.map(|rule| rule.2[i])) + FLOOR)
        });
        Self { updates: [(decay, Lanes::splat(1.0)), tie, loss] }
    }

    /// The factor and the addend for the score of a predictor that would have thrown `proposed` against `own`.
    #[inline(always)]
    pub fn update_of(&self, proposed: Move, own: Move) -> &(Lanes, Lanes) {
        &self.updates[proposed.against(own) as usize]
    }
}

/// The three ways to follow a predictor: its move, one step up, and one step down.
#[inline(always)]
pub fn proposals(prediction: Move) -> [Move; 3] {
    [prediction, prediction.up(), prediction.down()]
}
