//! One run of a program: what it is given, and how it went.

use std::time::Duration;

use super::access::AccessHook;
use super::sandbox::Confinement;

pub struct RunOptions<'a> {
    pub input: &'a str,
    pub time: Duration,
    /// Whether `time` starts again whenever the program prints.
    pub renews_time: bool,
    /// A run that prints more bytes than this ends as [`Ending::Flood`].
    pub most_output: usize,
    /// Whether stderr counts as output, so that its start is kept rather than its end.
    pub merges_stderr: bool,
    pub memory_bytes: Option<u64>,
    pub confinement: Option<Confinement<'a>>,
    pub access_hook: Option<AccessHook>,
    /// Whether the access hook is also told of files that are only looked up.
    pub watches_lookups: bool,
}

impl RunOptions<'_> {
    pub fn within(time: Duration) -> Self {
        Self {
            input: "",
            time,
            renews_time: false,
            most_output: 16 << 10,
            merges_stderr: false,
            memory_bytes: None,
            confinement: None,
            access_hook: None,
            watches_lookups: false,
        }
    }
}

/// What one run of a program may use.
#[derive(Debug, Clone, Copy)]
pub struct RunLimits {
    /// A run that takes longer ends as [`Ending::TimedOut`].
    pub time: Duration,
    /// A run that prints more bytes than this ends as [`Ending::Flood`].
    pub most_output: usize,
}

/// How a run of a program ended. Each text completes the sentence "Your program ...".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// It exited with status 0.
    Success,
    /// It exited by itself with another status, as in "exited with status 3".
    Failure(String),
    /// It was killed by a signal or a trap, or never started.
    Crash(Crash, String),
    /// It was stopped for taking too long.
    TimedOut,
    /// It was stopped for printing too much.
    Flood,
}

/// The kind of an [`Ending::Crash`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crash {
    /// The system could not start the program.
    NeverStarted,
    /// It was killed on purpose, by a user or by the system when memory ran short.
    Killed,
    /// It reached a trap, such as the one that the compiler puts where a `return` is missing.
    Trapped,
    /// Anything else, such as a bad memory access.
    Other,
}

impl Ending {
    #[doc(hidden)]
    pub fn was_killed(&self) -> bool {
        matches!(self, Ending::Crash(Crash::Killed, _))
    }
}

/// What one run of a program did.
#[derive(Debug, Clone)]
pub struct RunOutput {
    /// How it ended.
    pub ending: Ending,
    /// What it printed.
    pub stdout: String,
    /// The last lines of its error messages.
    pub stderr: String,
    /// How long it took.
    pub time: Duration,
}
