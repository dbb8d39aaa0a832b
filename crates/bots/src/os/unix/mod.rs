//! Linux and macOS.

mod affinity;
mod channel;
mod cleanup;
#[cfg_attr(not(target_os = "linux"), path = "unconfined.rs")]
mod confine;
mod exit;
mod family;
#[cfg(target_os = "linux")]
mod kernel_guards;
mod mailbox;
mod printed;
mod process;
mod run_once;
#[cfg(target_os = "linux")]
mod sandbox_user;
#[cfg(feature = "cli")]
mod signals;
mod stamp;
mod stopwatch;
mod supervisor;
#[cfg(target_os = "linux")]
mod syscall_filter;
#[cfg_attr(not(target_os = "linux"), path = "unwatched.rs")]
mod watch;

use std::fs::{Metadata, Permissions};
pub use std::os::fd::OwnedFd;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

pub use affinity::Core;
pub use channel::Channel;
pub use cleanup::end_every_child;
pub use confine::{missing_guard, narrower_rules};
pub use exit::Exit;
pub use mailbox::Mailbox;
pub use process::{ChildProcess, ReadError, SpawnOptions, is_programs_fault};
pub use run_once::run_once;
#[cfg(feature = "cli")]
pub use signals::keeping_hang_up_ignored;
pub use stamp::Stamp;
pub use supervisor::ignore_interrupts;
pub use watch::can_watch;

pub fn check_programs_can_run() -> rps_lab_core::error::Result<()> {
    Ok(())
}

/// The permissions for a copy of `original`. They are the same, except that its owner may always read and write it.
pub fn permissions_for_copy(original: &Metadata) -> Permissions {
    Permissions::from_mode(original.mode() & 0o777 | 0o600)
}

/// Whether it is a folder that its owner may list, enter and change.
pub fn is_usable_folder(found: &Metadata) -> bool {
    found.is_dir() && found.mode() & 0o700 == 0o700
}

/// Whether the program is setuid or setgid. A watched process cannot gain privileges, so such a program must
/// not be watched.
pub fn is_privileged(path: &Path) -> bool {
    const SET_USER_OR_GROUP_ID: u32 = 0o6000;
    // Snaps start through such a program.
    path.starts_with("/snap") || path.metadata().is_ok_and(|file| file.mode() & SET_USER_OR_GROUP_ID != 0)
}

/// A value that changes whenever the file is written, replaced or moved. `None` unless it is a regular file.
pub fn file_stamp(path: &Path) -> Option<[i64; 4]> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some([file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()])
}

/// How many files this process may have open.
pub fn descriptor_limit() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}
