//! The kinds of situation that moves are counted in, and which one the match is in now.

use crate::game::{Move, Round};

/// What makes two situations alike.
#[derive(Clone, Copy)]
pub enum Context {
    /// So many of our last moves, and so many of theirs.
    Last(usize, usize),
    /// The same, with every move taken as a step from the latest. So it learns three times as fast.
    Steps(usize, usize),
    /// So many last outcomes, with moves taken as steps from their last.
    Outcomes(usize),
    /// The round's number, modulo this.
    Period(usize),
    /// The one round this far back.
    Lag(usize),
}

use Context::{Lag, Last, Outcomes, Period, Steps};

/// The commonest come first, and the lags last.
#[rustfmt::skip]
pub const CONTEXTS: [Context; 44] = [
    Last(0, 0), Last(1, 0), Last(0, 1), Last(1, 1), Last(2, 0), Last(2, 2), Steps(1, 1), Steps(1, 0),
    Last(3, 0), Last(4, 0), Last(5, 0), Last(6, 0), Last(0, 2), Last(0, 3), Last(0, 4), Last(0, 5),
    Last(3, 3), Last(4, 4), Last(2, 1), Last(1, 2),
    Steps(2, 0), Steps(3, 0), Steps(0, 1), Steps(0, 2), Steps(0, 3), Steps(2, 2), Steps(3, 3), Steps(2, 1), Steps(1, 2),
    Outcomes(3), Period(3), Period(5), Period(10),
    Lag(2), Lag(3), Lag(4), Lag(5), Lag(6), Lag(7), Lag(8), Lag(9), Lag(10), Lag(11), Lag(12),
];

const LONGEST: usize = 6;
const POWERS_OF_3: [usize; 9] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561];

impl Context {
    /// Its place in `CONTEXTS`.
    pub const fn row(self) -> usize {
        let mut row = 0;
        loop {
            match (self, CONTEXTS[row]) {
                (Last(a, b), Last(c, d)) | (Steps(a, b), Steps(c, d)) if a == c && b == d => return row,
                (Lag(a), Lag(b)) if a == b => return row,
                _ => row += 1,
            }
        }
    }

    /// How many situations it tells apart, at most.
    pub const fn size(self) -> usize {
        match self {
            Last(own, theirs) | Steps(own, theirs) => POWERS_OF_3[own + theirs],
            Outcomes(rounds) => POWERS_OF_3[rounds],
            Period(rounds) => rounds,
            Lag(_) => 9,
        }
    }
}

pub const fn rows<const N: usize>(contexts: [Context; N]) -> [usize; N] {
    let (mut rows, mut i) = ([0; N], 0);
    while i < N {
        rows[i] = contexts[i].row();
        i += 1;
    }
    rows
}

#[derive(Clone, Copy)]
pub struct Situation {
    pub number: usize,
    /// The move that others are counted from.
    pub origin: Move,
}

/// The last rounds, as digits in base 3.
#[derive(Default)]
pub struct Digits {
    /// By side, by the move that they are counted from, and by how many rounds they hold.
    moves: [[[usize; LONGEST + 1]; 3]; 2],
    outcomes: [usize; LONGEST + 1],
}

impl Digits {
    #[inline(always)]
    pub fn push(&mut self, round: Round) {
        let append = |numbers: &mut [usize; LONGEST + 1], digit: usize| {
            for length in (1..=LONGEST).rev() {
                numbers[length] = 3 * numbers[length - 1] + digit;
            }
        };
        for (side, thrown) in self.moves.iter_mut().zip([round.own, round.theirs]) {
            for (origin, numbers) in side.iter_mut().enumerate() {
                append(numbers, (thrown.index() + 3 - origin) % 3);
            }
        }
        append(&mut self.outcomes, round.outcome() as usize);
    }

    /// Nothing until the match is long enough to have one. `back(1)` is the last of the `played` rounds.
    #[inline(always)]
    pub fn situation(
        &self,
        context: Context,
        played: usize,
        back: impl Fn(usize) -> Round,
    ) -> Option<Situation> {
        let moves = |own: usize, theirs: usize, origin: Move| {
            self.moves[0][origin.index()][own] * POWERS_OF_3[theirs] + self.moves[1][origin.index()][theirs]
        };
        let (rounds, number, origin) = match context {
            Last(own, theirs) => (own.max(theirs), moves(own, theirs, Move::Rock), Move::Rock),
            Steps(own, theirs) => {
                let origin = if theirs > 0 { back(1).theirs } else { back(1).own };
                (own.max(theirs), moves(own, theirs, origin), origin)
            }
            Outcomes(rounds) => (rounds, self.outcomes[rounds], back(1).theirs),
            Period(rounds) => (0, played % rounds, Move::Rock),
            Lag(rounds) => (rounds, back(rounds).index(), Move::Rock),
        };
        (played >= rounds).then_some(Situation { number, origin })
    }
}
