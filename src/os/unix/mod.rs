//! Linux and macOS.

mod affinity;
mod cleanup;
mod once;
mod process;
mod warden;

pub use affinity::Core;
pub use cleanup::{Scratch, interrupt};
pub use once::{Ending, run_once};
pub use process::{Process, ReadError, describe, is_programs_fault};
