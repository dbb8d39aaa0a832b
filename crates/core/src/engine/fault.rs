//! How a player fails.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a bot forfeited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It raised an error, exited or was killed.
    Crash,
    /// It exceeded a time limit.
    Timeout,
    /// It answered with something that is not a move.
    IllegalMove,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Cause::Crash => "crash",
            Cause::Timeout => "timeout",
            Cause::IllegalMove => "illegal-move",
        })
    }
}

/// Who caused a fault. A player forfeits a match only for a fault that it caused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    Player,
    /// The cause may have been outside the player, so the fault counts only if it happens again.
    Unsure,
    Outside,
}

/// What a player was asked for, or its own failure. Inside a [`Result`](crate::error::Result), whose error ends the run.
pub type OrFault<T> = Result<T, Fault>;

/// Why a player made no move. The player caused it, so it is a result of the match and not an error.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    #[doc(hidden)]
    pub cause: Cause,
    #[doc(hidden)]
    pub detail: String,
    #[doc(hidden)]
    pub blame: Blame,
}

impl Fault {
    /// `detail` is a line that says what happened, then any evidence, such as a traceback.
    pub fn new(cause: Cause, detail: impl AsRef<str>) -> Self {
        Self { cause, detail: detail.as_ref().trim_end().into(), blame: Blame::Player }
    }

    #[doc(hidden)]
    pub fn blaming(self, blame: Blame) -> Self {
        Self { blame, ..self }
    }
}
