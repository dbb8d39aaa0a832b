//! Linux and macOS.

mod affinity;
mod cleanup;
mod once;
mod process;
mod warden;

pub use affinity::Core;
pub use cleanup::{Scratch, check_interrupt, interrupt};
pub use once::{Ending, run_once};
pub use process::{Process, Silence, describe, is_programs_fault};
