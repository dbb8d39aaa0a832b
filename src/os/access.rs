//! The file accesses and signals of a child process that is being watched.

use std::path::PathBuf;
use std::sync::Arc;

/// One action of the child. Paths are absolute, and symbolic links in them have not been resolved.
#[derive(Debug)]
pub enum Access {
    Read(PathBuf),
    /// Asking whether a file exists, or what it is.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    LookUp(PathBuf),
    /// Writing, replacing or removing.
    Write(PathBuf),
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    SignalItself,
    /// Asking another process to end, with a signal that it could catch.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    SignalOther,
    /// The system cannot tell us what this child does.
    Unwatched,
}

/// A callback that runs before each access. The child is blocked until it returns.
pub type Watcher = Arc<dyn Fn(Access) + Send + Sync>;
