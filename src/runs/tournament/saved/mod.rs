//! Saved runs. `docs/saved-runs.md` describes the format.

mod dependencies;
mod format;
mod join;
mod writer;

pub use join::join;
pub use writer::{SavedRun, Writer};

#[cfg(fuzzing)]
pub use format::Lines;
