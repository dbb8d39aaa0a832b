//! A Python bot's private working directory: a link to each thing that lies beside the bot.
//!
//! The host swaps a link for a copy before the bot writes to it (`rps_host/workspace.py`).

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;

pub struct Workspace {
    folder: tempfile::TempDir,
    links: HashSet<OsString>,
}

impl Workspace {
    pub fn new(scratch: &Path, beside: Option<&Path>) -> io::Result<Self> {
        let folder = tempfile::tempdir_in(scratch)?;
        let mut links = HashSet::new();
        // A folder that may be entered but not listed still holds a bot that can run.
        for entry in beside.and_then(|beside| beside.read_dir().ok()).into_iter().flatten().flatten() {
            crate::os::symlink(entry.path(), folder.path().join(entry.file_name()))?;
            links.insert(entry.file_name());
        }
        Ok(Self { folder, links })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether another match can use it. In a folder of 300 bots, linking costs more than a match.
    pub fn is_untouched(&self) -> bool {
        let is_ours = |entry: io::Result<std::fs::DirEntry>| {
            entry.is_ok_and(|entry| {
                entry.file_type().is_ok_and(|kind| kind.is_symlink())
                    && self.links.contains(&entry.file_name())
            })
        };
        let ours = self.path().read_dir().map(|entries| entries.map(is_ours).collect::<Vec<bool>>());
        ours.is_ok_and(|ours| ours.len() == self.links.len() && !ours.contains(&false))
    }
}
