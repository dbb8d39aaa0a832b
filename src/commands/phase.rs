//! A match's score, part by part.

use std::ops::Range;

use serde::Serialize;

use crate::records::Throw;

const PHASES: u64 = 10;

/// The score in one part of a match.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// Its first round.
    pub from: u64,
    /// Its last round.
    pub to: u64,
    /// Points in those rounds, a match. The phases add up to the score.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` for a single match.
    pub ci95: Option<[f64; 2]>,
}

impl Phase {
    /// The parts of so many rounds, counted from 0.
    pub(super) fn bounds(rounds: u64) -> impl Iterator<Item = Range<u64>> {
        let parts = PHASES.min(rounds);
        (0..parts).map(move |part| part * rounds / parts..(part + 1) * rounds / parts)
    }
}

/// Rounds that a forfeit left unplayed count as the forfeit rule has them, and the last phase takes any remainder.
pub fn scores_by_phase(score: i64, throws: &[Throw], rounds: u64) -> Vec<i64> {
    let points = |round: u64| Some(throws.get(round as usize)?.both()?.outcome().score());
    let unplayed = (score - (0..rounds).map_while(points).sum::<i64>()).signum();
    let in_part = |part: Range<u64>| part.map(|round| points(round).unwrap_or(unplayed)).sum::<i64>();
    let mut scores = Vec::from_iter(Phase::bounds(rounds).map(in_part));
    let remainder = score - scores.iter().sum::<i64>();
    *scores.last_mut().expect("a match has a round") += remainder;
    scores
}
