//! Outside programs: starting them, talking to them, and making sure that they end.
//!
//! Everything specific to Unix is in here.

mod bot;
mod cleanup;
mod command;
mod core_share;
mod fault;
mod fingerprint;
mod host;
mod interpreter;
mod launcher;
mod once;
mod process;
mod program;
mod source;
mod warden;
mod workspace;

pub use bot::{Bot, Limits};
pub use cleanup::{check_interrupt, interrupt};
pub use command::{CommandLine, folder_entries, is_executable};
pub use core_share::Core;
pub use fault::{Cause, Fault};
pub use interpreter::Interpreter;
pub use launcher::{Launcher, WARM_HOSTS};
pub use once::{Ending, run_once};
pub use program::{Program, RRPS_BOTS};
pub use source::{PythonFormat, Source};
#[cfg(fuzzing)]
pub use {bot::fuzz_reply, source::fuzz_python_source};
