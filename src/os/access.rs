//! What a watched child does.

use std::path::PathBuf;
use std::sync::Arc;

/// Paths are absolute, and their links are not yet followed.
#[derive(Debug)]
pub enum Access {
    Read(PathBuf),
    /// Writing, replacing or removing.
    Write(PathBuf),
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    SignalItself,
    /// The system cannot tell us what this child does.
    Unwatched,
}

/// Is called before each access, which waits for it.
pub type Watcher = Arc<dyn Fn(Access) + Send + Sync>;
