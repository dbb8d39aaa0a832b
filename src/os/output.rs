//! How one run of a program went.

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

pub struct Output {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}
