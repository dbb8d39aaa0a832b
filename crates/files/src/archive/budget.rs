//! The limits on what is unpacked.

use std::io;

use rps_lab_core::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use rps_lab_core::text::grouped;

/// How many more files and bytes may be unpacked from an archive, including the archives inside it.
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
    /// Deducts the sizes that the archive declares, before any contents are read. Fails if they are too
    /// large.
    pub(super) fn spend(&mut self, files: u64, bytes: u64) -> io::Result<()> {
        if files > self.files || bytes > self.bytes {
            let (files, megabytes) = (grouped(ARCHIVE_FILES), ARCHIVE_BYTES >> 20);
            return Err(io::Error::other(format!("it exceeds the limit of {files} files or {megabytes} MB")));
        }
        (self.files, self.bytes) = (self.files - files, self.bytes - bytes);
        Ok(())
    }

    /// Lets `work` spend at most half of what is left, so that one student's archive cannot use up the budget
    /// of the students who come later.
    pub fn lend_half<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = Self { files: self.files / 2, bytes: self.bytes / 2 };
        (self.files, self.bytes) = (self.files - kept.files, self.bytes - kept.bytes);
        let result = work(self);
        (self.files, self.bytes) = (self.files + kept.files, self.bytes + kept.bytes);
        result
    }
}
