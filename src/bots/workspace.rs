//! A private working directory, with a symbolic link to each file and folder next to the bot.
//!
//! The Python host replaces a symbolic link with a copy before its bot writes to it
//! (`rps_host/workspace.py`). Other programs get such a directory only in a sandbox, which refuses writes
//! through the symbolic links.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

pub struct Workspace {
    /// Stands in for `/`, so that `..` is private too.
    top: tempfile::TempDir,
    folder: PathBuf,
    original: PathBuf,
    links: HashSet<OsString>,
}

impl Workspace {
    /// Creates a new top folder in `scratch`, with symbolic links to the files of `original`, if any. The
    /// links are at the absolute path `place`, taken relative to the top folder.
    pub fn new(scratch: &Path, original: Option<&Path>, place: &Path) -> io::Result<Self> {
        let top = tempfile::tempdir_in(scratch)?;
        let folder: PathBuf = top.path().iter().chain(place.iter().skip(1)).collect();
        std::fs::create_dir_all(&folder)?;
        let original = original.map(Path::to_owned).unwrap_or_default();
        // Errors are ignored, since a bot can still run from a folder that may be entered but not listed.
        let links = names_in(&original);
        links.iter().try_for_each(|name| crate::os::symlink(original.join(name), folder.join(name)))?;
        Ok(Self { top, folder, original, links })
    }

    /// The working directory for a sandboxed program whose own folder is `home`.
    pub fn of_entry(scratch: &Path, home: &Path) -> io::Result<Self> {
        Self::new(scratch, Some(&std::path::absolute(home)?), Path::new("/entry"))
    }

    /// Removes the directory's random name from `text`, so that a repeated run gives an identical report.
    pub fn anonymise(&self, text: &str) -> String {
        text.replace(&*self.path().to_string_lossy(), ".").replace(&*self.top().to_string_lossy(), "")
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn top(&self) -> &Path {
        self.top.path()
    }

    /// Whether the directory is unchanged, so that another match can reuse it. In a folder of 300 bots,
    /// creating the symbolic links takes longer than a match.
    pub fn is_untouched(&self) -> bool {
        let mut above = self.folder.ancestors().skip(1).take_while(|folder| folder.starts_with(self.top()));
        above.all(|folder| folder.read_dir().is_ok_and(|entries| entries.count() == 1))
            && mirrors(&self.folder, &self.original, &self.links)
    }
}

fn names_in(folder: &Path) -> HashSet<OsString> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

/// Whether `folder` holds exactly `names`, each a symbolic link or a folder that the host has filled with
/// symbolic links.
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
