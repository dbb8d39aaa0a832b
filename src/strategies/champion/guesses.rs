//! Stage 2: turn the counts and the history into a few thousand guesses.
//!
//! A guess need not name the opponent's move, only keep a steady distance from it. So a guess at our
//! own move serves as well: the opponent may be making the same one.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{CHAINS, CONTEXTS, Context, Contexts, Counts, LAGS, THEIRS, WINDOW_ROW};
use super::contexts::{commonest, shares, total};
use super::history::{self, History};
use super::lanes::Lanes;
use crate::game::Move;

/// Pseudo-counts that pull the shares of a rare situation towards "no idea".
const PSEUDO_COUNT: f32 = 0.3;
/// Pseudo-counts that a longer context takes from the next shorter one.
const INHERITED: f32 = 2.0;
/// Shares whose square is smaller say nothing.
const SILENT: f32 = 1e-4;
/// The contexts before this one make guesses of their own. The longer lags only vote.
const GUESSING: usize = Context::Lag(5).row();
/// The lags vote together up to each of these.
const VOTING_LAGS: [usize; 3] = [4, 8, 12];

/// Each set of counts is read in so many ways.
const READINGS: usize = 4;
/// The contexts, the windows, two votes of the lags, and three picks from each chain.
const SETS: usize = GUESSING + 1 + 2 * VOTING_LAGS.len() + 3 * CHAINS.len();
pub const ROWS: usize = history::ROWS + READINGS * SETS;

pub type Rows = [ComplexLanes; ROWS];

/// Trust before any evidence, in each lane of a row from the counts.
const LANE_PRIORS: [f32; THEIRS] = [3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];
/// A set of counts that is not one short context is trusted as if it looked at so many moves.
const OTHERS_SIZE: usize = 3;

/// Trust in each row before any evidence: more for the simple ones.
pub fn prior(row: usize) -> Lanes {
    let Some(row) = row.checked_sub(history::ROWS) else { return history::prior(row) };
    let size = match CONTEXTS[..GUESSING].get(row / READINGS) {
        Some(Context::Last(own, theirs)) => own + theirs,
        _ => OTHERS_SIZE,
    };
    Lanes::twice(LANE_PRIORS) / (1.0 + size as f32)
}

#[inline(always)]
pub fn guess(contexts: &Contexts, history: &mut History, rows: &mut Rows) {
    let (from_history, from_counts) = rows.split_at_mut(history::ROWS);
    history.guess(contexts, from_history);

    let counts = &contexts.present;
    let mut out = Readings(from_counts.as_chunks_mut().0.iter_mut());
    for counts in &counts[..GUESSING] {
        out.read(counts, shares(counts, PSEUDO_COUNT));
    }
    out.read(&counts[WINDOW_ROW], shares(&counts[WINDOW_ROW], PSEUDO_COUNT));
    vote(counts, &mut out);
    for chain in CHAINS {
        pick_from_chain(chain, counts, &mut out);
    }
}

/// The counts after each single round further back: summed, and the largest of them.
#[inline(always)]
fn vote(counts: &[Counts], out: &mut Readings) {
    let (mut sum, mut top) = (Counts::default(), Counts::default());
    for (lag, row) in (1..).zip(LAGS) {
        for thrown in 0..3 {
            sum[thrown] = sum[thrown] + counts[row][thrown];
            top[thrown] = top[thrown].max(counts[row][thrown]);
        }
        if VOTING_LAGS.contains(&lag) {
            out.read(&sum, shares(&sum, PSEUDO_COUNT));
            out.read(&top, shares(&top, PSEUDO_COUNT));
        }
    }
}

/// Of ever longer contexts: the surest, the longest that says anything, and a blend of all.
#[inline(always)]
fn pick_from_chain(chain: &[usize], counts: &[Counts], out: &mut Readings) {
    let [mut surest, mut longest, mut blend] = [shares(&counts[chain[0]], PSEUDO_COUNT); 3];
    for &row in &chain[1..] {
        let (shares, seen) = (shares(&counts[row], PSEUDO_COUNT), total(&counts[row]));
        surest = either(shares.dot(shares).reaches(surest.dot(surest)), shares, surest);
        longest = either(shares.dot(shares).reaches(Lanes::splat(SILENT)), shares, longest);
        blend =
            (Complex::weighted(counts[row]) + blend * INHERITED) * (Lanes::splat(1.0) / (seen + INHERITED));
    }
    for shares in [surest, longest, blend.flushed_to_zero()] {
        out.read(&shares.projections(), shares);
    }
}

/// The rows still to be filled.
struct Readings<'a>(std::slice::IterMut<'a, [ComplexLanes; READINGS]>);

impl Readings<'_> {
    /// The shares; the commonest move; the rarest; and the best reply.
    #[inline(always)]
    fn read(&mut self, counts: &Counts, shares: ComplexLanes) {
        let [rock, paper, scissors] = *counts;
        let rarest = commonest(&[rock * -1.0, paper * -1.0, scissors * -1.0]);
        let best_reply = commonest(&[
            Move::Rock.payoff(*counts),
            Move::Paper.payoff(*counts),
            Move::Scissors.payoff(*counts),
        ]);
        if let Some(rows) = self.0.next() {
            *rows = [shares, commonest(counts), rarest, best_reply];
        }
    }
}

/// `this` where `condition` is 1, and `that` where it is 0.
#[inline(always)]
fn either(condition: Lanes, this: ComplexLanes, that: ComplexLanes) -> ComplexLanes {
    this * condition + that * (Lanes::splat(1.0) - condition)
}
