//! Stage 2: turn the counts into guesses, in rows of sixteen.
//!
//! A guess need not name the opponent's move, only keep a steady distance from it. So a guess at our
//! own move serves as well: the opponent may be making the same one.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{self, Counts, commonest, lane, shares, total};
use super::lanes::{Lanes, WIDTH};
use super::situations::Context::{Lag, Last, Steps};
use super::situations::rows;
use crate::game::Move;

/// Pulls the shares of a rare situation towards "no idea".
const PSEUDO_COUNT: f32 = 0.3;
/// Pseudo-counts that a longer context takes from the next shorter one.
const INHERITED: f32 = 2.0;
/// Shares whose square is smaller say nothing.
const SILENT: f32 = 1e-4;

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

/// A source of counts is a row of `Contexts::present`. After those come the votes, and three picks from each chain.
pub const SOURCES: usize = contexts::ROWS + VOTING_LAGS.len() + 3 * CHAINS.len();

/// How counts become a guess.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Shares,
    Commonest,
    /// A player that avoids repeating itself throws this.
    Rarest,
    /// The commonest move and the best reply, each by only the first half of the lanes.
    Brief,
}

impl Reading {
    pub const ALL: [Self; 4] = [Self::Shares, Self::Commonest, Self::Rarest, Self::Brief];
}

/// A row of sixteen guesses, one for each way of forgetting. The trainer chooses which rows are worth making.
#[derive(Clone, Copy)]
pub struct Guess {
    pub source: usize,
    pub reading: Reading,
}

/// Fills `rows` with `guesses`.
#[inline(always)]
pub fn guess(counts: &[Counts; contexts::ROWS], guesses: &[Guess], rows: &mut [ComplexLanes]) {
    let mut combined = [Counts::default(); SOURCES - contexts::ROWS];
    let (votes, picks) = combined.split_at_mut(VOTING_LAGS.len());
    vote(counts, votes);
    for (chain, picks) in CHAINS.into_iter().zip(picks.as_chunks_mut().0) {
        *picks = pick_from_chain(chain, counts);
    }
    for (row, guess) in rows.iter_mut().zip(guesses) {
        // This stops the compiler from vectorising across the rows, which is slow.
        std::hint::black_box(());
        let counts = counts.get(guess.source).unwrap_or_else(|| &combined[guess.source - contexts::ROWS]);
        let [rock, paper, scissors] = *counts;
        *row = match guess.reading {
            Reading::Shares => shares(counts, PSEUDO_COUNT),
            Reading::Commonest => commonest(counts),
            Reading::Rarest => commonest(&[rock * -1.0, paper * -1.0, scissors * -1.0]),
            Reading::Brief => {
                let payoff = |own: Move| own.payoff(*counts);
                commonest(&[
                    rock.halves(payoff(Move::Rock)),
                    paper.halves(payoff(Move::Paper)),
                    scissors.halves(payoff(Move::Scissors)),
                ])
            }
        };
    }
}

/// Our commonest move in these is also guessed with ties broken in a fixed order, as most programs do.
#[rustfmt::skip]
const TIES_IN: [usize; WIDTH / 2] = rows([
    Last(0, 0), Last(1, 0), Last(0, 1), Last(1, 1), Last(2, 0), Last(2, 2), Last(3, 0), Last(0, 2),
]);

/// Towards scissors in the first half of the lanes, and towards rock in the second.
#[inline(always)]
pub fn with_ties_broken(counts: &[Counts]) -> ComplexLanes {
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
fn vote(counts: &[Counts], votes: &mut [Counts]) {
    let mut sum = Counts::default();
    for (lag, row) in (1..).zip(LAGS) {
        for thrown in 0..3 {
            sum[thrown] = sum[thrown] + counts[row][thrown];
        }
        if let Some(place) = VOTING_LAGS.iter().position(|&last| last == lag) {
            votes[place] = sum;
        }
    }
}

/// Of ever longer contexts: the surest, the longest that says anything, and a blend of all.
#[inline(always)]
fn pick_from_chain(chain: &[usize], counts: &[Counts]) -> [Counts; 3] {
    let [mut surest, mut longest, mut blend] = [shares(&counts[chain[0]], PSEUDO_COUNT); 3];
    for &row in &chain[1..] {
        let (shares, seen) = (shares(&counts[row], PSEUDO_COUNT), total(&counts[row]));
        surest = either(shares.dot(shares).reaches(surest.dot(surest)), shares, surest);
        longest = either(shares.dot(shares).reaches(Lanes::splat(SILENT)), shares, longest);
        blend =
            (Complex::weighted(counts[row]) + blend * INHERITED) * (Lanes::splat(1.0) / (seen + INHERITED));
    }
    [as_counts(surest), as_counts(longest), as_counts(blend.flushed_to_zero())]
}

/// Counts that have these shares, and are large beside the pseudo-count.
#[inline(always)]
fn as_counts(shares: ComplexLanes) -> Counts {
    let [rock, paper, scissors] = (shares * 8.0).projections();
    [rock + 4.0, paper + 4.0, scissors + 4.0]
}

/// `this` where `condition` is 1, and `that` where it is 0.
#[inline(always)]
fn either(condition: Lanes, this: ComplexLanes, that: ComplexLanes) -> ComplexLanes {
    this * condition + that * (Lanes::splat(1.0) - condition)
}
