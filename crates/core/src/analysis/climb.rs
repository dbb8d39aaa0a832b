//! Hill climbing, for the strategies that throw at random. There are too many of those to try them all.

use super::TOLERANCE;
use crate::error::Result;
use crate::game::Move;
use crate::machine::Mix;

/// A candidate has to lead by more than this, so that rounding error does not pick among equals.
const LEAD: f64 = TOLERANCE / 1_000.0;

/// A candidate and its expected score.
pub type Scored<T> = (T, f64);

/// What a climb may put in the place of `play`: one of the three moves, or a uniformly random move.
pub fn other_plays(play: Mix) -> impl Iterator<Item = Mix> {
    Move::ALL.map(Mix::pure).into_iter().chain([Mix::uniform()]).filter(move |other| *other != play)
}

/// The candidate with the highest score. Of equally good ones, the earliest.
pub fn highest<T>(first: Scored<T>, others: impl IntoIterator<Item = Scored<T>>) -> Scored<T> {
    others.into_iter().fold(first, |best, other| if other.1 > best.1 + LEAD { other } else { best })
}

/// Moves from `start` to its best neighbour, for as long as that raises the score.
pub fn climb<T>(
    start: T,
    neighbours: impl Fn(&T) -> Vec<T>,
    score: impl Fn(&T) -> Result<f64>,
) -> Result<Scored<T>> {
    let scored = |candidate: T| score(&candidate).map(|score| (candidate, score));
    let mut best = scored(start)?;
    loop {
        let before = best.1;
        let around = neighbours(&best.0).into_iter().map(scored).collect::<Result<Vec<_>>>()?;
        best = highest(best, around);
        if best.1 == before {
            return Ok(best);
        }
    }
}
