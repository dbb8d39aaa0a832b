//! Tells two versions of a player apart by their moves, where there is no file to hash.

use sha2::{Digest, Sha256};

use crate::game::{Move, Round};
use crate::rng::{PairSeed, Stream};
use crate::strategies::Factory;
use crate::text::short_hex;

/// An opponent's next move, given the last round from the tested strategy's side.
type Opponent = fn(Round, &mut Stream) -> Move;

/// Between them, they give a strategy chance, a habit to learn, and streaks of wins, ties and losses. Saved runs hold
/// hashes of matches against them, so this list can never change.
const OPPONENTS: [Opponent; 6] = [
    |_, rng| rng.uniform_move(),
    |_, rng| rng.weighted_move([0.6, 0.3, 0.1]),
    |last, _| last.theirs,
    |last, _| last.theirs.up(),
    |last, _| last.own,
    |last, _| last.own.up(),
];

/// A hash of the strategy's moves in a few fixed matches. They have as many `rounds` as the run's own, since a strategy
/// may change its play late in a match, and may not be written for a longer one.
pub fn hash_of_moves(factory: &Factory, rounds: u64) -> String {
    let [own_seed, their_seed] = ["tested", "opponent"].map(|side| PairSeed::new(0, side, "trial"));
    let mut digest = Sha256::new();
    for (index, opponent) in (0..).zip(OPPONENTS) {
        let (mut own_rng, mut their_rng) = (own_seed.stream(index), their_seed.stream(index));
        let (mut strategy, mut last) = (factory.build(), Round::new(Move::Rock, Move::Rock));
        for _ in 0..rounds {
            last = Round::new(strategy.choose(&mut own_rng), opponent(last, &mut their_rng));
            strategy.observe(last);
            digest.update([last.own.letter() as u8]);
        }
    }
    short_hex(digest)
}
