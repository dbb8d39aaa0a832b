//! A slip of the hand: with some chance, the `noise`, a move is replaced by one of the other two.

use crate::game::Move;
use crate::rng::Stream;

/// For serde, so that a run without noise says nothing of it.
pub fn is_none(noise: &f64) -> bool {
    *noise == 0.0
}

/// The chances of each move being thrown, from those of its being meant.
pub fn spread(meant: [f64; 3], noise: f64) -> [f64; 3] {
    meant.map(|chance| chance * (1.0 - noise) + (1.0 - chance) * noise / 2.0)
}

/// Each move that may be thrown when `meant` is meant, with its chance.
pub fn throws(meant: Move, noise: f64) -> impl Iterator<Item = (Move, f64)> {
    let all = [(meant, 1.0 - noise), (meant.up(), noise / 2.0), (meant.down(), noise / 2.0)];
    all.into_iter().filter(|&(_, chance)| chance > 0.0)
}

/// The move that is thrown. It draws once, whatever was meant.
pub fn slip(meant: Move, noise: f64, rng: &mut Stream) -> Move {
    match rng.unit() {
        draw if draw >= noise => meant,
        draw if draw < noise / 2.0 => meant.up(),
        _ => meant.down(),
    }
}
