//! Stand-ins for Windows and WebAssembly, where everything works except running external programs.

use std::process::Command;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};

use super::output::{RunOptions, RunOutput};

pub fn no_programs() -> Error {
    Error::system(
        "outside programs and Python bots need Linux or macOS. On Windows, run rps inside WSL \
         (`wsl --install` sets it up); built-in strategies and strategy files work here as they are",
    )
}

pub fn check_programs_can_run() -> Result<()> {
    Err(no_programs())
}

pub fn run_once(_: Command, _: RunOptions, _: &Cancel) -> Result<RunOutput> {
    Err(no_programs())
}

pub fn end_every_child() {}

pub fn keeping_hang_up_ignored<T>(install: impl FnOnce() -> T) -> T {
    install()
}

pub fn missing_guard() -> Option<String> {
    None
}
