//! Linux and macOS.

mod affinity;
mod channel;
mod cleanup;
mod exit;
mod process;
mod run_once;
mod stopwatch;
mod warden;

use std::os::unix::fs::PermissionsExt;
pub use std::os::unix::fs::symlink;
use std::path::Path;

pub use affinity::Core;
pub use channel::Channel;
pub use cleanup::{Scratch, clean_up_everything};
pub use exit::Exit;
pub use process::{Process, ReadError, is_programs_fault};
pub use run_once::run_once;

pub fn check_programs_can_run() -> crate::error::Result<()> {
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
