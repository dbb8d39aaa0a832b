//! The file of `grade --save`: a title line, and then a line of JSON for each student as soon as they are graded.
//!
//! Each line is keyed by a hash of the student's files and of everything else that decides a mark. New or
//! changed work has no matching line, so it is graded.

use std::collections::HashMap;
use std::path::Path;

use parking_lot::Mutex;
use rps_lab_core::error::Result;
use rps_lab_files::log::{self, Log};

use super::answers::Answers;

pub struct SavedGrades {
    known: HashMap<String, Answers>,
    log: Mutex<Log>,
}

impl SavedGrades {
    /// Creates the file if there is none. If a line is damaged, that student is graded again.
    pub fn open(path: &Path) -> Result<Self> {
        let (log, lines) = Log::open_list::<(String, Answers)>(path, "grades")?;
        Ok(Self { known: lines.into_iter().collect(), log: Mutex::new(log) })
    }

    pub fn get(&self, fingerprint: &str) -> Option<&Answers> {
        self.known.get(fingerprint)
    }

    pub fn add(&self, fingerprint: &str, answers: &Answers) -> Result<()> {
        self.log.lock().append(&log::line(&(fingerprint, answers)))
    }
}
