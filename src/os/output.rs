//! One run of a program: what it is given, and how it went.

use std::time::Duration;

use super::access::Watcher;
use super::sandbox::Confinement;

pub struct RunOptions<'a> {
    pub input: &'a str,
    pub time: Duration,
    /// More bytes of output than this are a flood.
    pub most_output: usize,
    /// Whether stderr counts as output, so that its start is kept rather than its end.
    pub merges_stderr: bool,
    pub memory_bytes: Option<u64>,
    pub confinement: Option<Confinement<'a>>,
    pub watcher: Option<Watcher>,
}

impl RunOptions<'_> {
    pub fn within(time: Duration) -> Self {
        Self {
            input: "",
            time,
            most_output: 16 << 10,
            merges_stderr: false,
            memory_bytes: None,
            confinement: None,
            watcher: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Success,
    /// It exited by itself with another status than 0, as the text says.
    Failure(String),
    /// It was killed by a signal, or never started, as the text says.
    Crash(String),
    TimedOut,
    Flood,
}

pub struct RunOutput {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}
