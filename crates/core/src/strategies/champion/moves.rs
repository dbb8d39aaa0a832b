//! Guesses that are a recent move, or a sum of a few.

use super::complex::{Complex, ComplexLanes};
use super::contexts::Contexts;
use super::lanes::WIDTH;
use crate::game::Move;

/// Each side's last moves, and their sums and differences.
#[inline(always)]
pub fn recent_moves(contexts: &Contexts) -> ComplexLanes {
    let own = |back| contexts.back(back).own.index();
    let theirs = |back| contexts.back(back).theirs.index();
    #[rustfmt::skip]
    let moves: [usize; WIDTH] = [
        own(1), own(2), own(3), own(4), theirs(1), theirs(2), theirs(3), theirs(4),
        own(1) + own(2), theirs(1) + theirs(2), own(1) + theirs(1), own(2) + theirs(2),
        2 * (own(1) + own(2)), 2 * (theirs(1) + theirs(2)), 2 * (own(1) + theirs(1)), 0,
    ];
    ComplexLanes::of_lanes(moves.into_iter().map(|index| Complex::of(Move::wrapping(index))))
}

/// Rarer sums modulo 3, such as a move plus a step. Twice a move is its negative.
#[inline(always)]
pub fn sums_of_moves(contexts: &Contexts) -> ComplexLanes {
    let [a, b, c] = [1, 2, 3].map(|back| contexts.back(back).own.index());
    let [x, y, z] = [1, 2, 3].map(|back| contexts.back(back).theirs.index());
    #[rustfmt::skip]
    let moves: [usize; WIDTH] = [
        2 * a, 2 * x, a + 2 * b, x + 2 * y, a + 2 * x, x + 2 * a, a + b + c, x + y + z,
        a + y, x + b, 2 * (a + y), 2 * (x + b), x + a + 2 * b, x + b + 2 * a, a + x + 2 * y, a + y + 2 * x,
    ];
    ComplexLanes::of_lanes(moves.into_iter().map(|index| Complex::of(Move::wrapping(index))))
}

/// Moves that depend on the number of the round: each guess speaks in odd or in even rounds only.
#[inline(always)]
pub fn clock(contexts: &Contexts) -> ComplexLanes {
    let (now, last) = (contexts.played() % 6, contexts.back(1));
    let (own, theirs) = (last.own.index(), last.theirs.index());
    let moves = [0, now, own, own + now, own + 2 * now, theirs, theirs + now, theirs + 2 * now];
    let mut row = ComplexLanes::default();
    for (lane, index) in moves.into_iter().enumerate() {
        row.set_lane(2 * lane + now % 2, Complex::of(Move::wrapping(index)));
    }
    row
}
