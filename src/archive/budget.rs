//! The limits on what is unpacked.

use std::io;

use crate::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use crate::text::grouped;

/// What an archive, with the archives inside it, may still unpack to.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    files: u64,
    bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { files: ARCHIVE_FILES, bytes: ARCHIVE_BYTES }
    }
}

impl Budget {
    /// By stated sizes, before anything is read.
    pub(super) fn spend(&mut self, files: u64, bytes: u64) -> io::Result<()> {
        if files > self.files || bytes > self.bytes {
            let (files, megabytes) = (grouped(ARCHIVE_FILES), ARCHIVE_BYTES >> 20);
            return Err(io::Error::other(format!("it passes the limit of {files} files or {megabytes} MB")));
        }
        (self.files, self.bytes) = (self.files - files, self.bytes - bytes);
        Ok(())
    }

    /// Lets `work` spend half of what is left, so that one student cannot leave nothing for the next.
    pub fn lend_half<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = Self { files: self.files / 2, bytes: self.bytes / 2 };
        (self.files, self.bytes) = (self.files - kept.files, self.bytes - kept.bytes);
        let result = work(self);
        (self.files, self.bytes) = (self.files + kept.files, self.bytes + kept.bytes);
        result
    }
}
