//! Saved runs. [`format`] describes the file.

mod compatibility;
mod dependencies;
mod format;
mod join;
mod replay;
mod writer;

pub use join::join;
#[cfg(fuzzing)]
pub use join::{Source, join_sources};
pub use replay::Replay;
pub use writer::{RunWriter, SavedRun};
