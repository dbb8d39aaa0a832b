//! Random streams. Their values never change between releases: saved runs depend on them.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro128PlusPlus};
use sha2::{Digest, Sha256};

use crate::game::Move;

/// A player's own random number generator for one match (xoshiro128++, by Blackman and Vigna).
///
/// ```
/// use rps_lab::Stream;
///
/// let (mut one, mut twin) = (Stream::new(7), Stream::new(7));
/// assert_eq!(one.uniform_move(), twin.uniform_move());
/// assert!((0.0..1.0).contains(&one.unit()));
/// ```
#[derive(Debug, Clone)]
pub struct Stream(Xoshiro128PlusPlus);

impl Stream {
    /// A stream for trying a strategy outside a match.
    pub fn new(seed: u64) -> Self {
        PairSeed::new(seed, "", "").stream(0)
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        f64::from(self.next_u32()) / 2f64.powi(32)
    }

    /// Each move with probability one third.
    #[inline]
    pub fn uniform_move(&mut self) -> Move {
        Move::wrapping(((u64::from(self.next_u32()) * 3) >> 32) as usize)
    }

    /// A move in proportion to the weights of rock, paper and scissors.
    ///
    /// A weight that is negative or not a number counts as 0. If all do, the move is uniform.
    #[inline]
    pub fn weighted_move(&mut self, weights: [f64; 3]) -> Move {
        let [rock, paper, scissors] =
            weights.map(|weight| if weight > 0.0 { weight.min(f64::MAX / 4.0) } else { 0.0 });
        let total = rock + paper + scissors;
        if total == 0.0 {
            return self.uniform_move();
        }
        let point = self.unit() * total;
        Move::wrapping(usize::from(point >= rock) + usize::from(point >= rock + paper))
    }
}

/// The source of one player's streams in all its matches against one opponent.
///
/// It is a SHA-256 digest, so nothing drawn from it says anything about the opponent's.
#[derive(Debug, Clone, Copy)]
pub struct PairSeed([u64; 3]);

impl PairSeed {
    pub fn new(seed: u64, own_name: &str, their_name: &str) -> Self {
        let digest = Sha256::new()
            .chain_update(seed.to_le_bytes())
            .chain_update((own_name.len() as u64).to_le_bytes())
            .chain_update(own_name)
            .chain_update(their_name)
            .finalize();
        let (words, _) = digest.as_chunks::<8>();
        Self(std::array::from_fn(|i| u64::from_le_bytes(words[i])))
    }

    /// Output number `index` of the SplitMix64 stream that starts at word `word` of the digest.
    fn word(&self, word: usize, index: u64) -> u64 {
        const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        SplitMix64::seed_from_u64(self.0[word].wrapping_add(index.wrapping_mul(SPLITMIX_STEP))).next_u64()
    }

    /// The generator's state at the start of match `index`; never all zero.
    pub fn state(&self, index: u64) -> [u32; 4] {
        let (low, high) = (self.word(0, index), self.word(1, index));
        [low as u32 | 1, (low >> 32) as u32, high as u32, (high >> 32) as u32]
    }

    pub fn stream(&self, index: u64) -> Stream {
        let words = self.state(index).map(u32::to_le_bytes);
        Stream(Xoshiro128PlusPlus::from_seed(std::array::from_fn(|i| words[i / 4][i % 4])))
    }

    /// A separate source for the player's slips, so that noise leaves the player's own draws as they were.
    pub fn for_slips(&self) -> Self {
        Self::new(self.0[0] ^ self.0[1].rotate_left(32), "", "slips")
    }

    /// The seed of an outside bot in match `index`: below 2^31, so every language can hold it.
    pub fn bot_seed(&self, index: u64) -> u32 {
        (self.word(2, index) >> 33) as u32
    }
}

/// A fresh seed below 2^53, which a JSON reader holds exactly.
pub fn fresh_seed() -> u64 {
    let from_clock = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64) << 11;
    getrandom::u64().unwrap_or_else(|_| from_clock()) >> 11
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values come from `tests/models/streams.py`, which follows the published algorithms.
    #[test]
    fn streams_have_the_values_of_the_independent_model() {
        let seed = PairSeed::new(1, "alice", "bob");
        let mut stream = seed.stream(5);
        assert_eq!(
            [stream.next_u32(), stream.next_u32(), stream.next_u32()],
            [3298339781, 1330559733, 901353374]
        );
        assert_eq!(seed.bot_seed(5), 1190591388);
    }

    #[test]
    fn the_two_names_cannot_run_together() {
        assert_ne!(PairSeed::new(1, "ab", "c").0, PairSeed::new(1, "a", "bc").0);
    }

    #[test]
    fn weighted_moves_follow_their_weights_and_survive_bad_ones() {
        let mut stream = Stream::new(3);
        let mut shares = |weights| {
            let mut counts = [0.0; 3];
            (0..20_000).for_each(|_| counts[stream.weighted_move(weights).index()] += 1.0 / 20_000.0);
            counts
        };
        let third = 1.0 / 3.0;
        for (weights, expected) in [
            ([3.0, 0.0, 1.0], [0.75, 0.0, 0.25]),
            ([f64::NAN, -1.0, 2.0], [0.0, 0.0, 1.0]),
            ([0.0; 3], [third; 3]),
            ([f64::INFINITY; 3], [third; 3]),
        ] {
            let found: [f64; 3] = shares(weights);
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.015), "{weights:?}: {found:?}");
        }
    }
}
