//! Finds the earlier stretch of play that best matches the latest one, at a fixed cost a round.

use crate::game::{Move, Round};

/// How far back a match may lie.
pub const WINDOW: usize = 1024;

/// Whose moves must match.
#[derive(Debug, Clone, Copy)]
pub enum Whose {
    Own,
    Theirs,
    Both,
}

impl Whose {
    pub const ALL: [Whose; 3] = [Whose::Own, Whose::Theirs, Whose::Both];
}

const OWN_BITS: u8 = 0b0011;
const THEIR_BITS: u8 = 0b1100;
/// Stands for the rounds before the first, and matches nothing.
const UNPLAYED: u8 = OWN_BITS | THEIR_BITS;

pub struct Recall {
    /// A ring, newest first and stored twice, so that the window is always one slice.
    past: [u8; 2 * WINDOW],
    newest: usize,
    /// At `i`, for how many rounds (at most 255) play has repeated that of `i + 1` rounds before.
    lengths: [[u8; WINDOW]; 3],
}

impl Recall {
    pub fn new() -> Self {
        Self { past: [UNPLAYED; 2 * WINDOW], newest: 0, lengths: [[0; WINDOW]; 3] }
    }

    #[inline(always)]
    pub fn record(&mut self, round: Round) {
        let code = round.own as u8 | (round.theirs as u8) << 2;
        let past = &self.past[self.newest..][..WINDOW];
        let [own, theirs, both] = &mut self.lengths;
        // Masks rather than branches, so that the loop vectorises.
        let extended =
            |length: u8, differing: u8| length.saturating_add(1) & u8::from(differing == 0).wrapping_neg();
        for i in 0..WINDOW {
            let differing = past[i] ^ code;
            let lengths =
                (extended(own[i], differing & OWN_BITS), extended(theirs[i], differing & THEIR_BITS));
            (own[i], theirs[i], both[i]) = (lengths.0, lengths.1, lengths.0.min(lengths.1));
        }
        self.newest = (self.newest + WINDOW - 1) % WINDOW;
        self.past[self.newest] = code;
        self.past[self.newest + WINDOW] = code;
    }

    /// The round that followed the longest match in the last `within` rounds; of equals, the latest.
    #[inline(always)]
    pub fn sequel(&self, whose: Whose, within: usize) -> Option<Round> {
        self.round_at(self.longest(whose, within)?.0)
    }

    /// How far back that round lies, where 0 is the last, and the length of its match.
    #[inline(always)]
    pub fn longest(&self, whose: Whose, within: usize) -> Option<(usize, u8)> {
        let lengths = &self.lengths[whose as usize][..within];
        let longest = lengths.iter().fold(0, |longest, &length| length.max(longest));
        Some((memchr::memchr(longest, lengths).filter(|_| longest > 0)?, longest))
    }

    /// How far back, from `nearest` on, lies the latest round that followed a match of at least `length`.
    #[inline(always)]
    pub fn latest(&self, whose: Whose, length: u8, nearest: usize) -> Option<usize> {
        // A whole block is tested at once, which vectorises.
        const BLOCK: usize = 32;
        let blocks = self.lengths[whose as usize].as_chunks::<BLOCK>().0;
        let reaches = |block: &[u8; BLOCK]| block.iter().fold(0, |top, &other| other.max(top)) >= length;
        let block = (nearest / BLOCK..blocks.len()).find(|&block| reaches(&blocks[block]))?;
        Some(block * BLOCK + blocks[block].iter().position(|&other| other >= length)?)
    }

    /// The same for the earliest match of exactly `length`.
    #[inline(always)]
    pub fn earliest(&self, whose: Whose, length: u8) -> Option<usize> {
        memchr::memrchr(length, &self.lengths[whose as usize])
    }

    /// The round so far back, if it has been played and is still in the window.
    #[inline(always)]
    pub fn round_at(&self, back: usize) -> Option<Round> {
        let code = *self.past[self.newest..][..WINDOW].get(back).filter(|&&code| code != UNPLAYED)?;
        Some(Round::new(Move::ALL[usize::from(code & 3)], Move::ALL[usize::from(code >> 2)]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;

    #[test]
    fn it_agrees_with_a_search_of_the_whole_history() {
        let (mut rng, mut recall, mut history) = (Stream::new(1), Recall::new(), Vec::new());
        let views: [fn(&Round) -> usize; 3] = [|r| r.own.index(), |r| r.theirs.index(), |r| r.index()];
        for _ in 0..WINDOW + 200 {
            history.push(Round::new(rng.uniform_move(), rng.uniform_move()));
            recall.record(history[history.len() - 1]);
            for (whose, view) in Whose::ALL.into_iter().zip(views) {
                let length = |end: usize| {
                    let pairs = history[..end].iter().rev().zip(history.iter().rev());
                    pairs.take_while(|(a, b)| view(a) == view(b)).count()
                };
                let ends = history.len().saturating_sub(WINDOW)..history.len();
                let best = ends.filter(|&end| length(end) > 0).max_by_key(|&end| length(end));
                assert_eq!(recall.sequel(whose, WINDOW), best.map(|end| history[end]));
            }
        }
    }
}
