//! What the Python files among some players define.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rps_lab_bots::{Outline, Submission};
use rps_lab_core::error::Result;

/// The outlines of several Python files. They are read together, since starting Python takes longer than
/// reading a file.
pub struct Outlines(HashMap<PathBuf, Result<Outline>>);

impl Outlines {
    /// Reads the outlines of the files among `paths` whose names show that they are Python bots.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a (impl AsRef<Path> + ?Sized + 'a)>) -> Self {
        let paths: Vec<&Path> = paths
            .into_iter()
            .map(AsRef::as_ref)
            .filter(|path| Submission::is_one(path) && path.is_file())
            .collect();
        Self(paths.iter().map(PathBuf::from).zip(Outline::of_each(&paths)).collect())
    }

    /// Whether the file's format is certain, because it uses names that belong to that format.
    pub fn is_certain(&self, path: &Path) -> bool {
        self.get(path).is_ok_and(|outline| outline.is_certain)
    }

    pub fn get(&self, path: &Path) -> Result<Outline> {
        self.0.get(path).cloned().unwrap_or_else(|| Outline::of_each(&[path]).remove(0))
    }
}
