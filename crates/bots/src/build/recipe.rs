//! What to build a file into.

use std::path::PathBuf;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// The program as its author would build it.
    #[default]
    Program,
    /// The harness, which answers the grader's cases.
    Cases,
    /// The harness, which plays a function and can audit it.
    Play,
    /// Nothing to run. The compiler looks more closely, to find what it should warn of.
    Warnings,
}

#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub purpose: Purpose,
    /// The C or C++ that goes before the file, and after it.
    pub around: Option<[String; 2]>,
    /// Whether the file's `main` plays no part. It may then call functions that are not written yet.
    pub leaves_out_main: bool,
    /// Further sources to compile with the file.
    pub helpers: Vec<PathBuf>,
    /// The text that represents the recipe in the program's fingerprint.
    pub identity: String,
    /// Whether a failure is expected, so that its cause is not looked into. [`blame_for`](super::blame_for) does that.
    pub is_trial: bool,
    /// Whether a precompiled header and a quicker linker may be used. Only the plain way decides that a build fails.
    pub may_take_shortcuts: bool,
}

impl Recipe {
    pub fn of(purpose: Purpose) -> Self {
        Self { purpose, may_take_shortcuts: purpose == Purpose::Cases, ..Self::default() }
    }

    pub(super) fn has_harness(&self) -> bool {
        matches!(self.purpose, Purpose::Cases | Purpose::Play)
    }
}
