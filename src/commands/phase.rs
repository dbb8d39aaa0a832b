//! A match's score, part by part.

use std::ops::Range;

use rps_lab_records::Throw;
use serde::Serialize;

const PHASES: u64 = 10;

/// The score in one part of a match.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// Its first round.
    pub from: u64,
    /// Its last round.
    pub to: u64,
    /// The mean score in those rounds, per match. The phases add up to the score of the whole match.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` for a single match.
    pub ci95: Option<[f64; 2]>,
}

impl Phase {
    /// Splits a match of `rounds` rounds into phases. Rounds are counted from 0.
    pub(super) fn bounds(rounds: u64) -> impl Iterator<Item = Range<u64>> {
        let parts = PHASES.min(rounds);
        (0..parts).map(move |part| part * rounds / parts..(part + 1) * rounds / parts)
    }
}

/// Splits a match's score by phase. After a forfeit, each unplayed round counts as a loss for the side that
/// forfeited, and any remainder goes to the last phase.
pub fn scores_by_phase(score: i64, throws: &[Throw], rounds: u64) -> Vec<i64> {
    let points = |round: u64| Some(throws.get(round as usize)?.both()?.outcome().score());
    let unplayed = (score - (0..rounds).map_while(points).sum::<i64>()).signum();
    let in_part = |part: Range<u64>| part.map(|round| points(round).unwrap_or(unplayed)).sum::<i64>();
    let mut scores = Vec::from_iter(Phase::bounds(rounds).map(in_part));
    let remainder = score - scores.iter().sum::<i64>();
    *scores.last_mut().expect("a match has a round") += remainder;
    scores
}
