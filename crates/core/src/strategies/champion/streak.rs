//! A short cut: while the longest repeat keeps foretelling the opponent's move, the models rest.

use crate::game::{Move, Round};
use crate::strategies::recall::{Recall, WINDOW, Whose};

/// So many right in a row let the models rest.
const FIRST_NEEDED: usize = 24;
/// Each miss during a rest multiplies that by this, so a match has only a few.
const BACKOFF: usize = 4;

pub struct Streak {
    expected: Option<Move>,
    length: usize,
    needed: usize,
}

impl Streak {
    pub fn new() -> Self {
        Self { expected: None, length: 0, needed: FIRST_NEEDED }
    }

    /// The opponent's next move, if the streak is long enough to rely on. `recall` holds `last` already.
    #[inline(always)]
    pub fn advance(&mut self, last: Round, recall: &Recall) -> Option<Move> {
        if self.expected == Some(last.theirs) {
            self.length += 1;
        } else if std::mem::take(&mut self.length) >= self.needed {
            self.needed = self.needed.saturating_mul(BACKOFF);
        }
        self.expected = recall.sequel(Whose::Both, WINDOW).map(|round| round.theirs);
        self.expected.filter(|_| self.length >= self.needed)
    }
}
