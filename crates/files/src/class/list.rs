//! A class as the web page keeps it: a list of students, who may have come from several downloads.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Class, ParsedName, Student};

/// The page writes the list to this file in a folder, and names the folder wherever the command would name a download.
pub const FILE: &str = ".rps-students.json";

/// One student of the page's class.
#[derive(Serialize, Deserialize)]
pub struct ListedStudent {
    name: String,
    /// What tells this student from a namesake, if the download has an id.
    id: Option<String>,
    /// It is higher for a later upload, if the download tells uploads apart.
    recency: String,
    /// What the download says of the student, in JSON that only the library reads.
    label: String,
    /// Where the work was in the download. Partners who have handed in together have the same place.
    place: String,
    folder: PathBuf,
    /// The path of each file in `folder`.
    files: Vec<PathBuf>,
    notes: Vec<String>,
    problem: Option<String>,
}

impl Class {
    /// Like [`open`](Self::open), but a folder of loose files is a class too, as its zip would be.
    pub fn of_download(path: &Path) -> Result<Self> {
        Self::open(path)?.map_or_else(|| Self::empty(path)?.with_all_students(), Ok)
    }

    /// Lists the students, and copies the files of each to a folder of their own in `destination`.
    pub fn listed(&self, destination: &Path) -> Result<Vec<ListedStudent>> {
        let list = |(number, student): (usize, &Student)| {
            ListedStudent::copy_of(student, destination.join(number.to_string()))
                .map_err(|cause| Error::file("unpack", &self.name, cause))
        };
        self.students.iter().enumerate().map(list).collect()
    }

    pub(super) fn of_list(path: &Path) -> Result<Self> {
        let read = || -> std::io::Result<Vec<Student>> {
            let listed: Vec<ListedStudent> = serde_json::from_slice(&std::fs::read(path.join(FILE))?)?;
            listed.into_iter().map(ListedStudent::into_student).collect()
        };
        Ok(Self { students: read().map_err(|cause| Error::file("read", path, cause))?, ..Self::empty(path)? })
    }
}

impl ListedStudent {
    fn copy_of(student: &Student, folder: PathBuf) -> std::io::Result<Self> {
        let mut files = Vec::new();
        for file in &student.files {
            let inner = file.strip_prefix(&student.folder).unwrap_or(file);
            super::unpack::make_parent(&folder.join(inner))?;
            std::fs::write(folder.join(inner), std::fs::read(file)?)?;
            files.push(inner.into());
        }
        let ParsedName { id, id_kind, upload, submitted, .. } = &student.label;
        let time = submitted.as_ref().filter(|time| matches!(time, super::Timestamp::Known(_)));
        Ok(Self {
            name: student.name.clone(),
            id: id.as_ref().map(|id| format!("{id} {}", serde_json::json!(id_kind))),
            recency: format!("{} {upload:020}", time.map(ToString::to_string).unwrap_or_default()),
            label: serde_json::to_string(&student.label)?,
            place: student.place.clone(),
            folder,
            files,
            notes: student.notes.clone(),
            problem: student.problem.clone(),
        })
    }

    fn into_student(self) -> std::io::Result<Student> {
        let Self { name, label, place, folder, files, notes, problem, .. } = self;
        let files = files.iter().map(|file| folder.join(file)).collect();
        Ok(Student { name, label: serde_json::from_str(&label)?, place, folder, files, notes, problem })
    }
}
