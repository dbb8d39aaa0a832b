//! Tells whether a file has changed, without reading it.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Changes whenever a file, a folder or a symbolic link is written or replaced.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    inode: u64,
    pub size: u64,
    mode: u32,
    times: [i64; 4],
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = path.symlink_metadata()?;
        let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        Ok(Self { inode: file.ino(), size: file.size(), mode: file.mode(), times })
    }

    /// Whether `path` still has this stamp.
    pub fn fits(self, path: &Path) -> bool {
        Self::of(path).is_ok_and(|now| now == self)
    }
}
