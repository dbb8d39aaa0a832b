//! The file of `grade --save`: a title line, and then a line of JSON for each student as soon as they are graded.
//!
//! Each line is keyed by a hash of the student's files and of everything else that decides a mark. New or
//! changed work has no matching line, so it is graded.

use std::collections::HashMap;
use std::path::Path;

use rps_lab_core::error::Result;
use rps_lab_runs::schedule::log::LineLog;

use super::answers::Answers;

pub struct SavedGrades {
    known: HashMap<String, Answers>,
    log: LineLog,
}

impl SavedGrades {
    /// Creates the file if there is none. If a line is damaged, that student is graded again.
    pub fn open(path: &Path) -> Result<Self> {
        let (log, lines) = LineLog::open::<(String, Answers)>(path, "grades")?;
        Ok(Self { known: lines.into_iter().collect(), log })
    }

    pub fn get(&self, fingerprint: &str) -> Option<&Answers> {
        self.known.get(fingerprint)
    }

    pub fn add(&self, fingerprint: &str, answers: &Answers) -> Result<()> {
        self.log.add(&(fingerprint, answers))
    }
}
