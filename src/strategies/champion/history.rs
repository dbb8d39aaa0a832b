//! Guesses that come from the sequence of moves itself, rather than from counts.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{Contexts, THEIRS, WINDOW_ROW, commonest};
use super::lanes::{Lanes, WIDTH};
use super::leaders::{self, Leaders, PREDICTOR_ROWS};
use super::rivals::{self, Rivals};
use crate::game::{Move, Round};
use crate::strategies::recall::{Recall, WINDOW, Whose};

/// The recent moves, the clock, the predictors and their leaders; the rivals come after these.
const FIRST_ROWS: usize = 2 + PREDICTOR_ROWS + leaders::ROWS;
pub const ROWS: usize = FIRST_ROWS + rivals::ROWS;

/// Trust before any evidence, in a guess of the first rows and in one at a rival.
const PRIORS: [f32; 2] = [15.0, 3.0];

/// For each row of predictors, how far back a repeat of the latest moves is looked for.
const REPEATS_WITHIN: [[usize; 2]; PREDICTOR_ROWS] = [[WINDOW, 100], [20, 5]];
/// The row and lane of the counts that each also takes the commonest move of: all, and the last
/// 100 rounds; the last 20 and the last 5.
const COUNTED: [[(usize, usize); 2]; PREDICTOR_ROWS] =
    [[(0, 0), (WINDOW_ROW, 6)], [(WINDOW_ROW, 3), (WINDOW_ROW, 1)]];

/// What followed the longest repeat of our moves, of theirs and of both.
type Sequels = [Option<Round>; 3];

pub fn prior(row: usize) -> Lanes {
    Lanes::splat(PRIORS[usize::from(row >= FIRST_ROWS)])
}

pub struct History {
    recall: Recall,
    leaders: Leaders,
    rivals: Rivals,
}

impl History {
    pub fn new() -> Self {
        Self { recall: Recall::new(), leaders: Leaders::new(), rivals: Rivals::new() }
    }

    #[inline(always)]
    pub fn guess(&mut self, contexts: &Contexts, rows: &mut [ComplexLanes]) {
        let last = contexts.back(1);
        self.recall.record(last);
        let mut sequels = [[Sequels::default(); 2]; PREDICTOR_ROWS];
        for (sequels, &within) in sequels.as_flattened_mut().iter_mut().zip(REPEATS_WITHIN.as_flattened()) {
            for (sequel, whose) in sequels.iter_mut().zip(Whose::ALL) {
                *sequel = self.recall.sequel(whose, within);
            }
        }
        let [far, near] = [predictors(contexts, &sequels[0], 0), predictors(contexts, &sequels[1], 1)];
        let [strict, loose] = self.leaders.follow(last, [far, near]);
        rows[..FIRST_ROWS].copy_from_slice(&[
            recent_moves(contexts),
            clock(contexts),
            far,
            near,
            strict,
            loose,
        ]);
        self.rivals.follow(last, usual_predictions(contexts, sequels[0][0]), &mut rows[FIRST_ROWS..]);
    }
}

/// The two commonest ways to predict: what followed the longest repeat, and the favourite move.
#[inline(always)]
fn predictors(contexts: &Contexts, sequels: &[Sequels; 2], row: usize) -> ComplexLanes {
    let (mut predictors, sequels) = (ComplexLanes::default(), sequels.as_flattened());
    for (lane, sequel) in sequels.iter().enumerate() {
        if let Some(sequel) = sequel {
            predictors.set_lane(lane, Complex::of(sequel.own));
            predictors.set_lane(THEIRS + lane, Complex::of(sequel.theirs));
        }
    }
    for (lane, (row, counted)) in (sequels.len()..).zip(COUNTED[row]) {
        let favourites = commonest(&contexts.present[row]);
        predictors.set_lane(lane, favourites.lane(counted));
        predictors.set_lane(THEIRS + lane, favourites.lane(THEIRS + counted));
    }
    predictors
}

/// Both sides' moves by the three repeats, by the favourites and by the last round: commonest first.
#[inline(always)]
fn usual_predictions(contexts: &Contexts, [own, theirs, both]: Sequels) -> rivals::Predictions {
    let favourite = |lane: usize| {
        let count = |thrown: Move| contexts.present[0][thrown.index()].0[lane];
        Move::ALL
            .into_iter()
            .fold(Move::Rock, |best, next| if count(next) >= count(best) { next } else { best })
    };
    let rounds =
        [both, own, theirs, Some(Round::new(favourite(0), favourite(THEIRS))), Some(contexts.back(1))];
    std::array::from_fn(|i| rounds[i / 2].map(|round| [round.own, round.theirs][i % 2]))
}

/// Each side's last moves, and their sums and differences.
#[inline(always)]
fn recent_moves(contexts: &Contexts) -> ComplexLanes {
    let own = |back| contexts.back(back).own.index();
    let theirs = |back| contexts.back(back).theirs.index();
    #[rustfmt::skip]
    let moves: [usize; WIDTH] = [
        own(1), own(2), own(3), own(4), theirs(1), theirs(2), theirs(3), theirs(4),
        own(1) + own(2), theirs(1) + theirs(2), own(1) + theirs(1), own(2) + theirs(2),
        2 * (own(1) + own(2)), 2 * (theirs(1) + theirs(2)), 2 * (own(1) + theirs(1)), 0,
    ];
    ComplexLanes::of_lanes(moves.into_iter().map(|index| Complex::of(Move::wrapping(index))))
}

/// Moves that depend on the number of the round: each guess speaks in odd or in even rounds only.
#[inline(always)]
fn clock(contexts: &Contexts) -> ComplexLanes {
    let (now, last) = (contexts.played() % 6, contexts.back(1));
    let (own, theirs) = (last.own.index(), last.theirs.index());
    let moves = [0, now, own, own + now, own + 2 * now, theirs, theirs + now, theirs + 2 * now];
    let mut row = ComplexLanes::default();
    for (lane, index) in moves.into_iter().enumerate() {
        row.set_lane(2 * lane + now % 2, Complex::of(Move::wrapping(index)));
    }
    row
}
