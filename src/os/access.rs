//! What a watched child does.

use std::path::PathBuf;
use std::sync::Arc;

/// Paths are absolute, and their links are not yet followed.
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

/// Is called before each access, which waits for it.
pub type Watcher = Arc<dyn Fn(Access) + Send + Sync>;
