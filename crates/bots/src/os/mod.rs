//! The operating system. Every system call that the standard library lacks, and its `unsafe`, is in here.
#![allow(unsafe_code)]

mod access;
#[cfg(browser)]
pub mod browser;
mod command;
mod output;
mod sandbox;
#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod unsupported;

pub use access::Access;
#[cfg(unix)]
pub use access::AccessHook;
// These take the place of the functions that `system` has under the same names.
#[cfg(browser)]
pub use browser::{check_programs_can_run, no_programs, run_once};
pub use command::{CommandLine, on_path};
pub use output::{Crash, Ending, RunLimits, RunOptions, RunOutput};
pub use sandbox::{Confinement, PrivatePaths, Sandbox};
pub use system::*;
#[cfg(unix)]
use unix as system;
#[cfg(not(unix))]
use unsupported as system;

/// Kills every bot and removes their temporary folders. This cannot be undone. Call it on Ctrl-C, before
/// exiting.
///
/// Matches in progress, and any started later, fail with [`ErrorKind::Interrupted`](rps_lab_core::error::ErrorKind).
/// To stop one run only, use a [`Cancel`](rps_lab_core::cancel::Cancel).
///
/// ```
/// use rps_lab::{ErrorKind, Player, Settings, Tournament};
///
/// rps_lab::interrupt();
/// let stopped = Tournament::new(Player::parse_all(["@classic"])?).play(&Settings::new());
/// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn interrupt() {
    // Set the flag first, so that a bot that is killed here is not reported as having crashed.
    rps_lab_core::cancel::set_interrupted();
    end_every_child();
    rps_lab_files::Scratch::remove_all();
}

/// For a command's `main`: on Ctrl-C or a signal to end, calls [`interrupt`] and then `wind_down`.
///
/// If `SIGHUP` was ignored, as under `nohup`, it stays ignored.
#[cfg(feature = "cli")]
pub fn interrupt_on_signals(wind_down: impl Fn() + Send + 'static) -> rps_lab_core::error::Result<()> {
    let handler = move || {
        interrupt();
        wind_down();
    };
    keeping_hang_up_ignored(|| ctrlc::set_handler(handler))
        .map_err(|cause| rps_lab_core::error::Error::system(cause.to_string()))
}
