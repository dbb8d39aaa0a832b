//! Temporary folders, which an interrupt removes too.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rps_lab_core::cancel::check_interrupt;
use rps_lab_core::error::{Error, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A temporary folder.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut live = LIVE.lock();
        check_interrupt().map_err(io::Error::other)?;
        let folder = tempfile::Builder::new().prefix("rps-").tempdir()?;
        // On Windows, a canonical path has a prefix that many programs cannot read.
        let path = if cfg!(unix) { folder.path().canonicalize()? } else { folder.path().into() };
        live.push(path.clone());
        Ok(Self { path, _folder: folder })
    }

    /// Whether `path` is inside any of this process's `Scratch` folders.
    pub fn holds(path: &Path) -> bool {
        LIVE.lock().iter().any(|folder| path.starts_with(folder))
    }

    /// Removes every one of them, for a process that is about to end.
    pub fn remove_all() {
        for folder in LIVE.lock().iter() {
            // Another thread may still be adding to it.
            (0..3).find(|_| std::fs::remove_dir_all(folder).is_ok());
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        LIVE.lock().retain(|folder| *folder != self.path);
    }
}

/// The error for a temporary folder that cannot be used.
pub fn no_room(cause: io::Error) -> Error {
    Error::file("use the temporary folder", &tempfile::env::temp_dir(), cause)
        .followed_by("; make room on its disk, or set TMPDIR to another folder")
}

fn reserve(mut file: std::fs::File, bytes: usize) -> io::Result<()> {
    // Asking for the room is far quicker than filling it, but not every file system can be asked.
    #[cfg(target_os = "linux")]
    if rustix::fs::fallocate(&file, rustix::fs::FallocateFlags::empty(), 0, bytes as u64).is_ok() {
        return Ok(());
    }
    file.write_all(&vec![1; bytes])
}

/// An error if the temporary folder is nearly full. A program that has just failed is then not to blame.
pub fn check_room() -> Result<()> {
    const NEEDED_BYTES: usize = 8 << 20;
    if cfg!(browser) {
        return Ok(());
    }
    let written = tempfile::tempfile().and_then(|file| reserve(file, NEEDED_BYTES));
    written.map_err(no_room)
}
