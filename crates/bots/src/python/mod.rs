//! Bots in the Python formats.

pub mod constants;
mod format;
#[cfg(unix)]
pub mod host;
pub mod host_files;
mod interpreter;
mod notebook;
mod outline;
mod references;
#[cfg(unix)]
mod staged;
mod submission;

pub use format::{Convention, PythonFormat};
pub use interpreter::{Interpreter, prefer_python};
pub use outline::Outline;
pub use references::References;
pub use submission::Submission;
#[cfg(fuzzing)]
pub use {references::fuzz_python_source, submission::fuzz_submission};

/// The Python module that seeds every random number generator that a bot may use.
pub const SEEDING_MODULE: &str = include_str!("rps_host/seeding.py");
