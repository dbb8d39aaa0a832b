//! Guesses that come from the sequence of moves itself, rather than from counts.

use super::complex::{Complex, ComplexLanes};
use super::contexts::{Contexts, WINDOW_ROW, commonest, lane, window_lanes};
use super::guesses::with_ties_broken;
use super::lanes::WIDTH;
use super::moves;
use super::predictors::{Repeats, predictions};
use super::sizes::PLAIN_ROWS;
use super::switcher::Switcher;
use super::weights::Weights;
use crate::game::Round;
use crate::strategies::recall::Recall;

/// A row of rounds has our move in its first half, and theirs in its second.
const HALF: usize = WIDTH / 2;
/// The row and lanes of the counts whose commonest moves fill up each row of longest repeats.
const COUNTED: [[(usize, [usize; 2]); 2]; 2] = [
    [(0, [lane::OWN, lane::THEIRS]), (WINDOW_ROW, window_lanes(100))],
    [(WINDOW_ROW, window_lanes(20)), (WINDOW_ROW, window_lanes(5))],
];

pub struct History {
    pub recall: Recall,
    repeats: Repeats,
    pub switcher: Switcher,
}

impl History {
    pub fn new(weights: &Weights) -> Self {
        Self { recall: Recall::new(), repeats: Repeats::default(), switcher: Switcher::new(weights) }
    }

    /// `last` is the round that followed the previous guesses.
    #[inline(always)]
    pub fn guess(&mut self, contexts: &Contexts, last: Round, rows: &mut [ComplexLanes]) {
        self.repeats.find(&self.recall);
        let Repeats { longest, earliest, capped, stale, overshot, .. } = &self.repeats;
        let older: [Option<Round>; HALF] = std::array::from_fn(|i| self.recall.round_at(4 + i));
        let (plain, of_switcher) = rows.split_at_mut(PLAIN_ROWS);
        plain.copy_from_slice(&[
            moves::recent_moves(contexts),
            moves::clock(contexts),
            with_favourites(longest[..2].as_flattened(), contexts, COUNTED[0]),
            with_favourites(longest[2..].as_flattened(), contexts, COUNTED[1]),
            of_rounds(&older),
            moves::sums_of_moves(contexts),
            of_rounds(&capped[0]),
            of_rounds(&capped[1]),
            of_rounds(&capped[2]),
            of_rounds([stale[0], *earliest].as_flattened()),
            of_rounds([stale[1], *overshot].as_flattened()),
            with_ties_broken(&contexts.present),
        ]);
        of_switcher.copy_from_slice(&self.switcher.follow(last, predictions(contexts, &self.repeats)));
    }
}

#[inline(always)]
fn of_rounds(rounds: &[Option<Round>]) -> ComplexLanes {
    let mut row = ComplexLanes::default();
    for (lane, round) in rounds.iter().enumerate() {
        if let Some(round) = round {
            row.set_lane(lane, Complex::of(round.own));
            row.set_lane(HALF + lane, Complex::of(round.theirs));
        }
    }
    row
}

#[inline(always)]
fn with_favourites(
    rounds: &[Option<Round>],
    contexts: &Contexts,
    counted: [(usize, [usize; 2]); 2],
) -> ComplexLanes {
    let mut guesses = of_rounds(rounds);
    for (lane, (row, [own, theirs])) in (rounds.len()..).zip(counted) {
        let favourites = commonest(&contexts.present[row]);
        guesses.set_lane(lane, favourites.lane(own));
        guesses.set_lane(HALF + lane, favourites.lane(theirs));
    }
    guesses
}
