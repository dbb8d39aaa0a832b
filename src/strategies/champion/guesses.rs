//! Stage 2: turn the counts and the history into a few thousand guesses.
//!
//! A guess need not name the opponent's move, only keep a steady distance from it. So a guess at our
//! own move serves as well: the opponent may be making the same one.

use super::arrow::{Arrow, Arrows};
use super::contexts::{self, CHAINS, Contexts, Counts, LAGS, THEIRS};
use super::lanes::{Lanes, WIDTH};
use super::leaders::Leaders;
use crate::game::{Move, Round};
use crate::strategies::recall::{Recall, WINDOW, Whose};

/// Pseudo-counts that pull the shares of a rare situation towards "no idea".
const DOUBT: f32 = 0.3;
/// Pseudo-counts that a longer context takes from the next shorter one.
const INHERITED: f32 = 2.0;
/// The lags vote together up to each of these.
const VOTING_LAGS: [usize; 3] = [4, 8, 12];
/// How far back a repeat of the latest moves is looked for.
const REPEATS_WITHIN: [usize; 4] = [WINDOW, 100, 20, 5];

const HISTORY_ROWS: usize = 6;
const COUNT_ROWS: usize = 21 + 3 + 1 + 2 * VOTING_LAGS.len() + 3 * CHAINS.len();
pub const ROWS: usize = HISTORY_ROWS + 4 * COUNT_ROWS;

pub type Rows = [Arrows; ROWS];

const PRIOR_HISTORY: f32 = 15.0;
const PRIOR_SLOPE: f32 = 1.0;
const PRIOR_SOFT: f32 = 1.0;
const PRIOR_LEAST: f32 = 1.0;
const PRIOR_REPLY: f32 = 1.0;
const PRIOR_LANE: f32 = 3.0;

/// Trust in each row before any evidence: more for the simple ones.
pub fn prior(row: usize) -> Lanes {
    let Some(row) = row.checked_sub(HISTORY_ROWS) else { return Lanes::all(PRIOR_HISTORY) };
    let lanes = [PRIOR_LANE, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
    let context = row / 4;
    let size = if context < 21 { [0, 1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 2, 4, 6, 8, 3, 3, 5, 5][context] } else { 3 };
    Lanes::halves(lanes, lanes) * ([PRIOR_SOFT, 1.0, PRIOR_LEAST, PRIOR_REPLY][row % 4] / (1.0 + PRIOR_SLOPE * size as f32))
}

pub struct Guesser {
    recall: Recall,
    leaders: Leaders,
    /// How each row of the contexts' counts is shared among the moves.
    pub shares: [Arrows; contexts::ROWS],
}

impl Guesser {
    pub fn new() -> Self {
        Self { recall: Recall::new(), leaders: Leaders::new(), shares: [Arrows::default(); contexts::ROWS] }
    }

    #[inline(always)]
    pub fn guess(&mut self, contexts: &Contexts, rows: &mut Rows) {
        let (from_history, from_counts) = rows.split_at_mut(HISTORY_ROWS);
        let counts = &contexts.present;
        let mut out = Readings(from_counts.as_chunks_mut().0.iter_mut());
        for (row, (counts, shares)) in counts.iter().zip(&mut self.shares).enumerate() {
            *shares = self::shares(counts, DOUBT);
            if row < 24 || row == contexts::WINDOW_ROW {
                out.read(counts, *shares);
            }
        }
        let (mut sum, mut top) = (Counts::default(), Counts::default());
        for (lag, &row) in LAGS.iter().enumerate() {
            for thrown in 0..3 {
                sum[thrown] = sum[thrown] + counts[row][thrown];
                top[thrown] = top[thrown].max(counts[row][thrown]);
            }
            if VOTING_LAGS.contains(&(lag + 1)) {
                out.read(&sum, shares(&sum, DOUBT));
                out.read(&top, shares(&top, DOUBT));
            }
        }
        for chain in CHAINS {
            let [mut surest, mut longest, mut blend] = [self.shares[0]; 3];
            for &row in &chain[1..] {
                let (shares, seen) = (self.shares[row], total(&counts[row]));
                surest = either(shares.dot(shares).reaches(surest.dot(surest)), shares, surest);
                longest = either(shares.dot(shares).reaches(Lanes::all(1e-4)), shares, longest);
                blend = (Arrow::weighted(counts[row]) + blend * INHERITED) * (Lanes::all(1.0) / (seen + INHERITED));
            }
            for shares in [surest, longest, blend] {
                out.read(&shares.leanings(), shares);
            }
        }

        from_history[0] = recent_moves(contexts);
        from_history[1] = clock(contexts);
        self.recall.record(contexts.back(1));
        let predictors = [self.repeats(0), self.repeats(1)];
        from_history[2..4].copy_from_slice(&predictors);
        from_history[4..].copy_from_slice(&self.leaders.follow(contexts.back(1), predictors));
    }

    /// What came after the longest earlier stretch like the latest.
    #[inline(always)]
    fn repeats(&mut self, n: usize) -> Arrows {
        let (mut row, mut lane) = (Arrows::default(), 0);
        for &within in &REPEATS_WITHIN[2 * n..][..2] {
            for whose in Whose::ALL {
                if let Some(sequel) = self.recall.sequel(whose, within) {
                    row.set_lane(lane, Arrow::of(sequel.own));
                    row.set_lane(THEIRS + lane, Arrow::of(sequel.theirs));
                }
                lane += 1;
            }
        }
        let (all, windows) = (commonest(&self.shares[0].leanings()), commonest(&self.shares[contexts::WINDOW_ROW].leanings()));
        for side in [0, THEIRS] {
            row.set_lane(side + 6, if n == 0 { all.lane(side) } else { windows.lane(side + 3) });
            row.set_lane(side + 7, windows.lane(side + [6, 1][n]));
        }
        row
    }
}

/// The rows still to be filled, four for each set of counts.
struct Readings<'a>(std::slice::IterMut<'a, [Arrows; 4]>);

impl Readings<'_> {
    /// The shares; the commonest move; the rarest; and the best reply.
    #[inline(always)]
    fn read(&mut self, counts: &Counts, shares: Arrows) {
        let [rock, paper, scissors] = *counts;
        let rarest = commonest(&[rock * -1.0, paper * -1.0, scissors * -1.0]);
        let best_reply = commonest(&[Move::Rock.payoff(*counts), Move::Paper.payoff(*counts), Move::Scissors.payoff(*counts)]);
        if let Some(rows) = self.0.next() {
            *rows = [shares, commonest(counts), rarest, best_reply];
        }
    }
}

#[inline(always)]
fn total(counts: &Counts) -> Lanes {
    counts[0] + counts[1] + counts[2]
}

#[inline(always)]
pub fn shares(counts: &Counts, doubt: f32) -> Arrows {
    Arrow::weighted(*counts) * (Lanes::all(1.0) / (total(counts) + doubt))
}

/// The move with the largest count, or the average of those that share it.
#[inline(always)]
fn commonest(&[rock, paper, scissors]: &Counts) -> Arrows {
    let top = rock.max(paper).max(scissors);
    let at_top = [rock.reaches(top), paper.reaches(top), scissors.reaches(top)];
    // One, a half, or anything at all when the three cancel.
    Arrow::weighted(at_top) * (total(&at_top) * -0.5 + 1.5)
}

/// `this` where `condition` is 1, and `that` where it is 0.
#[inline(always)]
fn either(condition: Lanes, this: Arrows, that: Arrows) -> Arrows {
    this * condition + that * (Lanes::all(1.0) - condition)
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
    let mut row = Arrows::default();
    for (lane, index) in moves.into_iter().enumerate() {
        row.set_lane(lane, Arrow::of(Move::wrapping(index)));
    }
    row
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
