//! How a bot fails.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a bot forfeited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// It raised an error, exited or was killed.
    Crash,
    /// It passed a time limit.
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub cause: Cause,
    /// A line that says what happened, then the end of the bot's stderr.
    pub detail: String,
}

impl Fault {
    pub fn new(cause: Cause, what: &str, stderr: &str) -> Self {
        Self { cause, detail: format!("{what}\n{stderr}").trim_end().into() }
    }
}
