//! Stage 2: turn the counts and the history into guesses, in rows of sixteen.
//!
//! A guess need not name the opponent's move, only keep a steady distance from it. So a guess at our
//! own move serves as well: the opponent may be making the same one.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{Contexts, Counts, WINDOW_ROW, commonest, lane, shares, total};
use super::history::{self, History};
use super::lanes::{Lanes, WIDTH};
use super::situations::Context::{self, Lag, Last, Steps};
use super::situations::rows;
use crate::game::{Move, Round};

/// Pulls the shares of a rare situation towards "no idea".
const PSEUDO_COUNT: f32 = 0.3;
/// Pseudo-counts that a longer context takes from the next shorter one.
const INHERITED: f32 = 2.0;
/// Shares whose square is smaller say nothing.
const SILENT: f32 = 1e-4;

/// The contexts before this one are read in full, and those from it to the lags in brief.
const MAJOR: usize = Last(3, 0).row();
const MINOR: usize = Lag(3).row() - MAJOR;
/// Rows by ever longer context: of our moves, of theirs, of both, and of both as steps.
const CHAINS: [&[usize]; 4] = [
    &rows([Last(0, 0), Last(1, 0), Last(2, 0), Last(3, 0), Last(4, 0), Last(5, 0), Last(6, 0)]),
    &rows([Last(0, 0), Last(0, 1), Last(0, 2), Last(0, 3), Last(0, 4), Last(0, 5)]),
    &rows([Last(0, 0), Last(1, 1), Last(2, 2), Last(3, 3), Last(4, 4)]),
    &rows([Steps(1, 1), Steps(2, 2), Steps(3, 3)]),
];
/// Rows by the one round 1 to 12 back.
#[rustfmt::skip]
const LAGS: [usize; 12] = rows([
    Last(1, 1), Lag(2), Lag(3), Lag(4), Lag(5), Lag(6), Lag(7), Lag(8), Lag(9), Lag(10), Lag(11), Lag(12),
]);
/// The lags vote together up to each of these.
const VOTING_LAGS: [usize; 3] = [4, 8, 12];

/// A full reading takes three rows, and a brief one takes one.
const FULL_ROWS: usize = 3 * (MAJOR + 1);
const BRIEF_ROWS: usize = MINOR + VOTING_LAGS.len() + 2 * CHAINS.len();
/// A player that avoids repeating itself throws the rarest move after its last few.
const RAREST_IN: &[usize] = CHAINS[1];
/// Our commonest move in these is also guessed with ties broken in a fixed order, as most programs do.
#[rustfmt::skip]
const TIES_IN: [usize; WIDTH / 2] = rows([
    Last(0, 0), Last(1, 0), Last(0, 1), Last(1, 1), Last(2, 0), Last(2, 2), Last(3, 0), Last(0, 2),
]);
pub const ROWS: usize = history::ROWS + FULL_ROWS + BRIEF_ROWS + 3 * CHAINS.len() + RAREST_IN.len() + 1;

pub type Rows = [ComplexLanes; ROWS];

/// The row of shares of a context that is read in full.
pub const fn shares_row(context: Context) -> usize {
    history::ROWS + 3 * context.row()
}

pub const WINDOW_SHARES_ROW: usize = history::ROWS + 3 * MAJOR;

/// Trust in each row before any evidence: more for short contexts, and for counts that never fade.
pub fn prior(row: usize) -> Lanes {
    let Some(row) = row.checked_sub(history::ROWS) else { return history::prior(row) };
    let mut by_lane = Lanes::splat(1.0);
    (by_lane.0[lane::OWN], by_lane.0[lane::THEIRS]) = (3.0, 3.0);
    if row < FULL_ROWS { by_lane } else { by_lane.halves(by_lane) * 0.5 }
}

/// `last` is the round that followed the previous guesses.
#[inline(always)]
pub fn guess(contexts: &Contexts, history: &mut History, last: Round, rows: &mut Rows) {
    let (from_history, from_counts) = rows.split_at_mut(history::ROWS);
    history.guess(contexts, last, from_history);

    let counts = &contexts.present;
    let mut out = Readings(from_counts.iter_mut());
    for counts in counts[..MAJOR].iter().chain([&counts[WINDOW_ROW]]) {
        out.in_full(counts, shares(counts, PSEUDO_COUNT));
    }
    for counts in &counts[MAJOR..][..MINOR] {
        out.in_brief(counts);
    }
    vote(counts, &mut out);
    for chain in CHAINS {
        pick_from_chain(chain, counts, &mut out);
    }
    for &row in RAREST_IN {
        let [rock, paper, scissors] = counts[row];
        out.push(commonest(&[rock * -1.0, paper * -1.0, scissors * -1.0]));
    }
    out.push(with_ties_broken(counts));
}

/// Towards scissors in the first half of the lanes, and towards rock in the second.
#[inline(always)]
fn with_ties_broken(counts: &[Counts]) -> ComplexLanes {
    let mut nudged = Counts::default();
    for (place, row) in TIES_IN.into_iter().enumerate() {
        for (thrown, nudged) in nudged.iter_mut().enumerate() {
            let (count, nudge) = (counts[row][thrown].0[lane::OWN], 0.25 * thrown as f32);
            (nudged.0[place], nudged.0[WIDTH / 2 + place]) = (count + nudge, count - nudge);
        }
    }
    commonest(&nudged)
}

/// The sum of the counts after each single round further back.
#[inline(always)]
fn vote(counts: &[Counts], out: &mut Readings) {
    let mut sum = Counts::default();
    for (lag, row) in (1..).zip(LAGS) {
        for thrown in 0..3 {
            sum[thrown] = sum[thrown] + counts[row][thrown];
        }
        if VOTING_LAGS.contains(&lag) {
            out.in_brief(&sum);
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
    out.in_brief(&surest.projections());
    out.in_brief(&longest.projections());
    let blend = blend.flushed_to_zero();
    out.in_full(&blend.projections(), blend);
}

/// The rows still to be filled.
struct Readings<'a>(std::slice::IterMut<'a, ComplexLanes>);

impl Readings<'_> {
    /// The shares, the commonest move, and the best reply.
    #[inline(always)]
    fn in_full(&mut self, counts: &Counts, shares: ComplexLanes) {
        self.push(shares);
        self.push(commonest(counts));
        self.push(commonest(&payoffs(counts)));
    }

    /// The commonest move and the best reply, by the first half of the lanes.
    #[inline(always)]
    fn in_brief(&mut self, counts: &Counts) {
        let ([rock, paper, scissors], payoffs) = (*counts, payoffs(counts));
        self.push(commonest(&[
            rock.halves(payoffs[0]),
            paper.halves(payoffs[1]),
            scissors.halves(payoffs[2]),
        ]));
    }

    #[inline(always)]
    fn push(&mut self, guesses: ComplexLanes) {
        if let Some(row) = self.0.next() {
            *row = guesses;
        }
    }
}

#[inline(always)]
fn payoffs(counts: &Counts) -> Counts {
    [Move::Rock.payoff(*counts), Move::Paper.payoff(*counts), Move::Scissors.payoff(*counts)]
}

/// `this` where `condition` is 1, and `that` where it is 0.
#[inline(always)]
fn either(condition: Lanes, this: ComplexLanes, that: ComplexLanes) -> ComplexLanes {
    this * condition + that * (Lanes::splat(1.0) - condition)
}
