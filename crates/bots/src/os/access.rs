//! The file accesses and signals of a child process that is being watched.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One action of the child. Paths are absolute, and symbolic links in them have not been resolved.
#[derive(Debug)]
pub enum Access {
    /// Opening only for reading.
    Read(PathBuf),
    Execute(PathBuf),
    /// Opening or removing a folder. Both depend on its entries.
    List(PathBuf),
    /// Any use that depends only on whether a file exists, and what it is.
    LookUp(PathBuf),
    /// Writing, replacing or removing.
    Write(PathBuf),
    /// Giving another name to a file, or to a folder with all that is in it.
    Move(PathBuf),
    /// Sending itself `SIGKILL`, or a signal that stops a process.
    SignalItself,
    /// Sending itself a signal that ends a process and can be caught. Python and shells do that to pass on a
    /// signal from outside, once they have cleaned up.
    RaiseEnding,
    /// Asking another process to end, with a signal that it could catch.
    SignalOther,
    /// Installing a handler for `SIGTERM`, in which it might exit.
    HandleTermination,
    /// The system cannot tell us what this child does.
    Unwatched,
}

impl Access {
    pub fn path(&self) -> Option<&Path> {
        use Access::*;
        match self {
            Read(path) | Execute(path) | List(path) | LookUp(path) | Write(path) | Move(path) => Some(path),
            SignalItself | RaiseEnding | SignalOther | HandleTermination | Unwatched => None,
        }
    }

    pub fn only_reads(&self) -> bool {
        matches!(self, Access::Read(_) | Access::Execute(_) | Access::LookUp(_))
    }
}

/// A callback that runs before each access. The child is blocked until it returns.
///
/// For an [`Access::Read`] it may return an open file, which the child gets in place of the one it named.
pub type AccessHook = Arc<dyn Fn(Access) -> Option<File> + Send + Sync>;
