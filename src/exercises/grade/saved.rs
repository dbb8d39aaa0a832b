//! The file of `grade --save`: a title line, and then a line of JSON for each student as soon as they are graded.
//!
//! A line is found by a hash of the student's files and of all else that decides a mark. So new or changed work is
//! not found, and is graded.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::answers::Answers;
use crate::error::{Error, Result};
use crate::os::open_locked;
use crate::{limits, text};

const TITLE: &str = "rps-lab saved grades, version 1";

pub struct SavedGrades {
    path: PathBuf,
    known: HashMap<String, Answers>,
    file: Mutex<File>,
}

impl SavedGrades {
    /// Makes the file if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |cause| Error::file("write", path, cause);
        let busy = || Error::input(format!("another run is writing {}; wait for that run", path.display()));
        let mut file = open_locked(path).map_err(failed)?.ok_or_else(busy)?;
        let bytes = text::read_file(path, limits::SAVED_RUN_BYTES)?;
        let text = text::decode_own(&bytes);
        let mut lines = text.lines();
        match lines.next() {
            None => writeln!(file, "{TITLE}").map_err(failed)?,
            // The last run may have been stopped in the middle of a line.
            Some(TITLE) if !text.ends_with('\n') => writeln!(file).map_err(failed)?,
            Some(TITLE) => {}
            Some(_) => {
                let path = path.display();
                return Err(Error::input(format!(
                    "{path} holds no grades that this release can read; choose another name"
                )));
            }
        }
        // The student of a damaged line is graded again.
        let known = lines.filter_map(|line| {
            let (json, checksum) = line.rsplit_once(' ')?;
            serde_json::from_str(json).ok().filter(|_| checksum == checksum_of(json))
        });
        Ok(Self { path: path.into(), known: known.collect(), file: Mutex::new(file) })
    }

    pub fn get(&self, fingerprint: &str) -> Option<&Answers> {
        self.known.get(fingerprint)
    }

    pub fn add(&self, fingerprint: &str, answers: &Answers) -> Result<()> {
        let json = serde_json::to_string(&(fingerprint, answers)).expect("its keys are all text");
        let line = format!("{json} {}\n", checksum_of(&json));
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes()).map_err(|cause| Error::writing(self.path.display(), cause))
    }
}

fn checksum_of(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}

/// Of the names and the contents of `files`.
pub fn fingerprint<'a>(files: impl IntoIterator<Item = (String, &'a Path)>) -> String {
    let hash = |(name, path): (String, &Path)| {
        let contents = text::read_file(path, limits::ARCHIVE_BYTES).map(text::short_hash);
        format!("{name} {}\n", contents.unwrap_or_default())
    };
    text::short_hash(String::from_iter(files.into_iter().map(hash)))
}
