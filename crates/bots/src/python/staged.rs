//! A Python bot made ready for its host: decoded, and unpacked if need be.

use std::io;
use std::path::{Path, PathBuf};

use rps_lab_files::real_path;

use super::submission::{KAGGLE_FOLDER, Submission};
use crate::workspace::{Copying, Layout};

pub struct Staged {
    /// The file that plays.
    pub file: PathBuf,
    /// A copy of that file's code in UTF-8.
    pub decoded: PathBuf,
    is_unpacked: bool,
    /// The folder of a notebook, which runs among the files beside it.
    beside: Option<PathBuf>,
    scratch: tempfile::TempDir,
}

impl Staged {
    pub fn new(path: &Path, member: Option<&Path>, scratch: &Path) -> io::Result<Self> {
        let submission = Submission::open_member(path, member).map_err(io::Error::other)?;
        let scratch = tempfile::tempdir_in(scratch)?;
        let (decoded, unpacked) = (scratch.path().join("decoded"), scratch.path().join("agent"));
        if !Submission::is_bundle(path) {
            std::fs::write(&decoded, submission.code())?;
            return Ok(Self { file: path.into(), decoded, is_unpacked: false, beside: None, scratch });
        }
        std::fs::write(&decoded, submission.code().replace(KAGGLE_FOLDER, "."))?;
        let file = submission.unpack(&unpacked)?;
        // The host looks here for the modules that a notebook imports from beside itself.
        let beside = path.parent().filter(|_| !Submission::is_archive(path));
        for entry in beside.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten() {
            let link = unpacked.join(entry.file_name());
            if !link.exists() {
                crate::os::symlink(entry.path(), link)?;
            }
        }
        Ok(Self { file, decoded, is_unpacked: true, beside: beside.map(real_path), scratch })
    }

    /// What its private directory holds. `own_tree` is the folder that holds all of a bot that is a plain file.
    pub fn layout(&self, own_tree: &Path, copying: Copying) -> Layout {
        let folder = real_path(self.file.parent().unwrap_or(&self.file));
        if self.is_unpacked {
            let originals = [folder].into_iter().chain(self.beside.clone()).collect();
            return Layout { place: KAGGLE_FOLDER.into(), originals, others: Vec::new(), copying };
        }
        Layout::of_folder(folder, own_tree.into(), copying)
    }

    /// Replaces the random name of the folder that the bot was unpacked in with Kaggle's folder.
    pub fn anonymise(&self, text: &str) -> String {
        text.replace(&*self.scratch.path().join("agent").to_string_lossy(), KAGGLE_FOLDER)
    }
}
