//! A private working directory: a link to each thing that lies beside the bot.
//!
//! The Python host swaps a link for a copy before its bot writes to it (`rps_host/workspace.py`).
//! Other programs get such a directory in a sandbox only, where writing through a link is refused.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// It stands for `/`, so that `..` is private too.
    top: tempfile::TempDir,
    folder: PathBuf,
    original: PathBuf,
    links: HashSet<OsString>,
}

impl Workspace {
    /// Shows the files of `original`, if any, at the absolute path `place` below a new top.
    pub fn new(scratch: &Path, original: Option<&Path>, place: &Path) -> io::Result<Self> {
        let top = tempfile::tempdir_in(scratch)?;
        let folder: PathBuf = top.path().iter().chain(place.iter().skip(1)).collect();
        std::fs::create_dir_all(&folder)?;
        let original = original.map(Path::to_owned).unwrap_or_default();
        // A folder that may be entered but not listed still holds a bot that can run.
        let links = names_in(&original);
        links.iter().try_for_each(|name| crate::os::symlink(original.join(name), folder.join(name)))?;
        Ok(Self { top, folder, original, links })
    }

    /// For a sandboxed program that lives in `home`.
    pub fn of_entry(scratch: &Path, home: &Path) -> io::Result<Self> {
        Self::new(scratch, Some(&std::path::absolute(home)?), Path::new("/entry"))
    }

    /// Takes its random name out of a report, which must replay byte for byte.
    pub fn anonymise(&self, text: &str) -> String {
        text.replace(&*self.path().to_string_lossy(), ".").replace(&*self.top().to_string_lossy(), "")
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn top(&self) -> &Path {
        self.top.path()
    }

    /// Whether another match can use it. In a folder of 300 bots, linking costs more than a match.
    pub fn is_untouched(&self) -> bool {
        let mut above = self.folder.ancestors().skip(1).take_while(|folder| folder.starts_with(self.top()));
        above.all(|folder| folder.read_dir().is_ok_and(|entries| entries.count() == 1))
            && mirrors(&self.folder, &self.original, &self.links)
    }
}

fn names_in(folder: &Path) -> HashSet<OsString> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

/// Whether `folder` holds just `names`, each a link or a folder that the host has filled with links.
fn mirrors(folder: &Path, original: &Path, names: &HashSet<OsString>) -> bool {
    let is_ours = |entry: DirEntry| {
        let is_unfolded = || {
            let inner = original.join(entry.file_name());
            inner.is_dir() && mirrors(&entry.path(), &inner, &names_in(&inner))
        };
        names.contains(&entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_symlink() || kind.is_dir() && is_unfolded())
    };
    let ours = folder.read_dir().map(|entries| Vec::from_iter(entries.map(|entry| entry.is_ok_and(is_ours))));
    ours.is_ok_and(|ours| ours.len() == names.len() && !ours.contains(&false))
}
