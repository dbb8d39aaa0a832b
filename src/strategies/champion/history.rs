//! Guesses that come from the sequence of moves itself, rather than from counts.

use super::arrow::{Arrow, Arrows};
use super::contexts::{Contexts, THEIRS, WINDOW_ROW, commonest};
use super::lanes::WIDTH;
use super::leaders::{self, Leaders, PREDICTOR_ROWS};
use crate::game::Move;
use crate::strategies::recall::{Recall, WINDOW, Whose};

pub const ROWS: usize = 2 + PREDICTOR_ROWS + leaders::ROWS;

/// For each row of predictors, how far back a repeat of the latest moves is looked for.
const REPEATS_WITHIN: [[usize; 2]; PREDICTOR_ROWS] = [[WINDOW, 100], [20, 5]];
/// The row and lane of the counts that each also takes the commonest move of: all, and the last
/// 100 rounds; the last 20 and the last 5.
const COUNTED: [[(usize, usize); 2]; PREDICTOR_ROWS] =
    [[(0, 0), (WINDOW_ROW, 6)], [(WINDOW_ROW, 3), (WINDOW_ROW, 1)]];

pub struct History {
    recall: Recall,
    leaders: Leaders,
}

impl History {
    pub fn new() -> Self {
        Self { recall: Recall::new(), leaders: Leaders::new() }
    }

    #[inline(always)]
    pub fn guess(&mut self, contexts: &Contexts) -> [Arrows; ROWS] {
        self.recall.record(contexts.back(1));
        let [far, near] = [self.predictors(contexts, 0), self.predictors(contexts, 1)];
        let [strict, loose] = self.leaders.follow(contexts.back(1), [far, near]);
        [recent_moves(contexts), clock(contexts), far, near, strict, loose]
    }

    /// The two commonest ways to predict: what followed the longest repeat, and the favourite move.
    #[inline(always)]
    fn predictors(&self, contexts: &Contexts, row: usize) -> Arrows {
        let (mut predictors, mut lane) = (Arrows::default(), 0);
        for within in REPEATS_WITHIN[row] {
            for whose in Whose::ALL {
                if let Some(sequel) = self.recall.sequel(whose, within) {
                    predictors.set_lane(lane, Arrow::of(sequel.own));
                    predictors.set_lane(THEIRS + lane, Arrow::of(sequel.theirs));
                }
                lane += 1;
            }
        }
        for (lane, (row, counted)) in (lane..).zip(COUNTED[row]) {
            let favourites = commonest(&contexts.present[row]);
            predictors.set_lane(lane, favourites.lane(counted));
            predictors.set_lane(THEIRS + lane, favourites.lane(THEIRS + counted));
        }
        predictors
    }
}

/// Each side's last moves, and their sums and differences.
#[inline(always)]
fn recent_moves(contexts: &Contexts) -> Arrows {
    let own = |back| contexts.back(back).own.index();
    let theirs = |back| contexts.back(back).theirs.index();
    #[rustfmt::skip]
    let moves: [usize; WIDTH] = [
        own(1), own(2), own(3), own(4), theirs(1), theirs(2), theirs(3), theirs(4),
        own(1) + own(2), theirs(1) + theirs(2), own(1) + theirs(1), own(2) + theirs(2),
        2 * (own(1) + own(2)), 2 * (theirs(1) + theirs(2)), 2 * (own(1) + theirs(1)), 0,
    ];
    Arrows::of_lanes(moves.into_iter().map(|index| Arrow::of(Move::wrapping(index))))
}

/// Moves that depend on the number of the round: each guess speaks in odd or in even rounds only.
#[inline(always)]
fn clock(contexts: &Contexts) -> Arrows {
    let (now, last) = (contexts.played() % 6, contexts.back(1));
    let (own, theirs) = (last.own.index(), last.theirs.index());
    let moves = [0, now, own, own + now, own + 2 * now, theirs, theirs + now, theirs + 2 * now];
    let mut row = Arrows::default();
    for (lane, index) in moves.into_iter().enumerate() {
        row.set_lane(2 * lane + now % 2, Arrow::of(Move::wrapping(index)));
    }
    row
}
