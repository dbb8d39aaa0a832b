//! The usual ways to predict a round: by what followed a repeat of the latest moves, and by favourite moves.

use super::contexts::{Contexts, lane};
use super::situations::Context::Last;
use super::situations::rows;
use crate::game::{Move, Round};
use crate::strategies::recall::{Recall, WINDOW, Whose};

/// How far back a repeat is looked for.
const WINDOWS: [usize; 4] = [WINDOW, 100, 20, 5];
/// Most players look for a repeat of only so many rounds.
const CAPS: [u8; 8] = [1, 2, 3, 4, 5, 7, 10, 20];
#[rustfmt::skip]
const COUNTED: [usize; 9] = rows([
    Last(1, 0), Last(2, 0), Last(3, 0), Last(0, 1), Last(0, 2), Last(0, 3), Last(1, 1), Last(2, 2), Last(3, 3),
]);
const COUNTED_OF_LATE: [usize; 7] =
    rows([Last(0, 0), Last(1, 0), Last(2, 0), Last(0, 1), Last(0, 2), Last(1, 1), Last(2, 2)]);

/// Each predicted round gives two predictors, one for each side's move.
pub const PREDICTORS: usize = 72;
pub type Predictions = [Option<Move>; PREDICTORS];

/// What followed a repeat of our moves, of theirs and of both.
type Sequels = [Option<Round>; 3];

/// Players differ in which repeat they go by, and some are a round out in reading it.
#[derive(Default)]
pub struct Repeats {
    /// The longest in each of `WINDOWS`, and of equals the latest.
    pub longest: [Sequels; WINDOWS.len()],
    pub earliest: Sequels,
    /// By whose moves repeat, then by `CAPS`.
    pub capped: [[Option<Round>; CAPS.len()]; 3],
    /// By the repeats that were the longest one round ago, and two.
    pub stale: [Sequels; 2],
    /// The round after the sequel.
    pub overshot: Sequels,
    /// How far back the longest lay, last time and the time before.
    distances: [[Option<usize>; 3]; 2],
}

impl Repeats {
    #[inline(always)]
    pub fn find(&mut self, recall: &Recall) {
        let round_at = |distance: Option<usize>| recall.round_at(distance?);
        let mut distances = [None; 3];
        for (kind, whose) in Whose::ALL.into_iter().enumerate() {
            for (sequels, within) in self.longest.iter_mut().zip(WINDOWS).skip(1) {
                sequels[kind] = recall.sequel(whose, within);
            }
            for (sequels, distances) in self.stale.iter_mut().zip(self.distances) {
                sequels[kind] = round_at(distances[kind]);
            }
            let longest = recall.longest(whose, WINDOW);
            distances[kind] = longest.map(|(distance, _)| distance);
            self.longest[0][kind] = round_at(distances[kind]);
            self.overshot[kind] = round_at(distances[kind].and_then(|distance| distance.checked_sub(1)));
            self.earliest[kind] = round_at(longest.and_then(|(_, length)| recall.earliest(whose, length)));
            let mut nearest = 0;
            for (sequel, cap) in self.capped[kind].iter_mut().zip(CAPS) {
                *sequel = self.longest[0][kind];
                if longest.is_some_and(|(_, length)| cap < length) {
                    nearest = recall.latest(whose, cap, nearest).unwrap_or(nearest);
                    *sequel = recall.round_at(nearest);
                }
            }
        }
        self.distances = [distances, self.distances[0]];
    }
}

/// Those that most players have come first.
#[inline(always)]
pub fn predictions(contexts: &Contexts, repeats: &Repeats) -> Predictions {
    let mut predictions = [None; PREDICTORS];
    let mut pairs = predictions.as_chunks_mut().0.iter_mut();
    let mut add = |round: Option<Round>| {
        if let (Some(pair), Some(round)) = (pairs.next(), round) {
            *pair = [Some(round.own), Some(round.theirs)];
        }
    };
    let ([own, theirs, both], all_time) = (repeats.longest[0], [lane::OWN, lane::THEIRS]);
    [both, own, theirs, favourites(contexts, 0, all_time), Some(contexts.back(1))]
        .into_iter()
        .for_each(&mut add);
    [repeats.longest[1], repeats.longest[2], repeats.stale[0]].into_iter().flatten().for_each(&mut add);
    repeats.capped.iter().flat_map(|capped| [capped[1], capped[3]]).for_each(&mut add);
    for row in COUNTED {
        add(favourites(contexts, row, all_time));
    }
    for row in COUNTED_OF_LATE {
        add(favourites(contexts, row, [lane::OWN_10_VISITS, lane::THEIR_10_VISITS]));
    }
    predictions
}

/// Each side's commonest move, in its lane of one context.
#[inline(always)]
fn favourites(contexts: &Contexts, row: usize, [own, theirs]: [usize; 2]) -> Option<Round> {
    let favourite = |lane: usize| {
        let count = |thrown: Move| contexts.present[row][thrown.index()].0[lane];
        Move::ALL
            .into_iter()
            .fold(Move::Rock, |best, next| if count(next) >= count(best) { next } else { best })
    };
    Some(Round::new(favourite(own), favourite(theirs)))
}
