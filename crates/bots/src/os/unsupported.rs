//! Stand-ins for Windows and WebAssembly, where everything works except running external programs.

use std::io;
use std::path::Path;
use std::process::Command;

use super::files::has_extension;
use super::output::{RunOptions, RunOutput};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

pub fn no_programs() -> Error {
    Error::system(
        "outside programs and Python bots need Linux or macOS. On Windows, run rps inside WSL \
         (`wsl --install` sets it up); built-in strategies and strategy files work here as they are",
    )
}

pub fn check_programs_can_run() -> Result<()> {
    Err(no_programs())
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && has_extension(path, &["exe", "bat", "cmd"])
}

pub fn run_once(_: Command, _: RunOptions, _: &Cancel) -> Result<RunOutput> {
    Err(no_programs())
}

pub fn clean_up_everything() {}

pub fn keeping_hang_up_ignored<T>(install: impl FnOnce() -> T) -> T {
    install()
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// A temporary folder.
#[derive(Debug)]
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("rps-").tempdir().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

pub fn missing_guard() -> Option<String> {
    None
}
