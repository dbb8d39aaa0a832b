//! A class's download, as a zip or a folder: who the students are, and what each handed in.

mod download;
mod files;
mod layout;
mod names;
#[cfg(all(test, unix))]
mod tests;
mod unpack;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::archive::{Budget, is_zip};
use crate::bots::Origin;
use crate::error::{Error, Result};
use crate::left_out::LeftOut;
use crate::os::Scratch;
use crate::text::listed;
use download::Download;
pub use files::is_binary;
use files::{is_program, name_of};
use layout::Share;

pub struct Class {
    /// In order of name. No two names are the same.
    pub students: Vec<Student>,
    /// Files that are nobody's.
    pub left_out: Vec<LeftOut>,
    path: PathBuf,
    scratch: Arc<Scratch>,
}

pub struct Student {
    pub name: String,
    /// Where the user can find the submission, such as `class.zip/Ann Lee_7_assignsubmission_file`.
    pub place: String,
    /// It holds nobody else's files. It may be a scratch folder, so never show it.
    pub folder: PathBuf,
    /// All the plain files in `folder`, shallowest first.
    pub files: Vec<PathBuf>,
    /// A sentence on each file of theirs that is left out.
    pub notes: Vec<String>,
    /// Why there is nothing to run.
    pub problem: Option<String>,
}

impl Class {
    /// Nothing for a file that is no zip, or a folder that holds players or programs itself.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !(path.is_file() && is_zip(path) || path.is_dir() && layout::is_class(path)?) {
            return Ok(None);
        }
        // One student's repository: `src` and `tests` are not students.
        if path.join("src").is_dir() {
            return Self::of_one(path).map(Some);
        }
        let failed = |cause: io::Error| Error::file("unpack", path, cause);
        let scratch = Arc::new(Scratch::new().map_err(failed)?);
        let mut budget = Budget::default();
        let Download { root, shown, mut losses } = Download::open(path, scratch.path(), &mut budget)?;
        let mut class = Self { students: Vec::new(), left_out: Vec::new(), path: path.into(), scratch };
        let place = |inner: &Path| {
            let inner = inner.strip_prefix(&root).unwrap_or(inner);
            shown.iter().chain(inner).collect::<PathBuf>().display().to_string()
        };

        let lost: Vec<PathBuf> = losses.iter().map(|loss| loss.0.clone()).collect();
        // A student is still there when the only file that they handed in is lost.
        lost.iter().for_each(|file| drop(unpack::make_parent(file)));
        let (shares, strays) = layout::divide(&layout::unwrapped(&root)?, &lost)?;
        for share in shares {
            let is_theirs =
                |loss: &mut (PathBuf, _)| share.parts.iter().any(|part| loss.0.starts_with(&part.0));
            let notes = losses.extract_if(.., is_theirs).map(|loss| loss.1).collect();
            class.add(&share, place(&share.parts[0].0), notes, &mut budget).map_err(failed)?;
        }
        let strays = strays.into_iter().map(|file| (file, "it is no student's submission".into()));
        for (file, reason) in losses.into_iter().chain(strays) {
            class.left_out.push(LeftOut { name: place(&file), reason });
        }
        if class.students.is_empty() {
            let reasons = class.left_out.iter().map(|file| format!("\n  {}: {}", file.name, file.reason));
            return Err(Error::input(format!(
                "{} holds no submissions; a class has a folder or a file for each student{}",
                path.display(),
                String::from_iter(reasons.take(5))
            )));
        }
        Ok(Some(class))
    }

    /// A folder, a zip or a file that is all one student's.
    pub fn of_one(path: &Path) -> Result<Self> {
        let real = path.canonicalize().map_err(|cause| Error::file("read", path, cause))?;
        let failed = |cause: io::Error| Error::file("unpack", path, cause);
        let scratch = Arc::new(Scratch::new().map_err(failed)?);
        let mut class = Self { students: Vec::new(), left_out: Vec::new(), path: path.into(), scratch };
        let label = names::Label::of_platform(&real).unwrap_or_else(|| names::Label::plain(&real));
        let share = Share { name: label.student.clone(), parts: vec![(real, label)] };
        class.add(&share, path.display().to_string(), Vec::new(), &mut Budget::default()).map_err(failed)?;
        Ok(class)
    }

    fn add(
        &mut self,
        share: &Share,
        place: String,
        mut notes: Vec<String>,
        budget: &mut Budget,
    ) -> io::Result<()> {
        let is_ready =
            |folder: &Path| !files::walk(folder).0.iter().any(|file| unpack::needs_gathering(file));
        let folder = match share.parts.as_slice() {
            [(folder, _)] if folder.is_dir() && is_ready(folder) => folder.clone(),
            _ => {
                let folder = self.scratch.path().join(format!("student-{}", self.students.len()));
                notes.extend(unpack::gather(share, &folder, budget)?);
                folder
            }
        };
        let (files, unusable) = files::walk(&folder);
        notes.extend(unusable);
        let inner_class = layout::students_within(share, &folder, &files);
        let problem = if inner_class.len() > 1 {
            Some(format!("it is a whole class's download, with {}; name it by itself", listed(&inner_class)))
        } else if files.iter().any(|file| is_program(file)) {
            None
        } else if !notes.is_empty() {
            Some(format!("no program can be found: {}", listed(&std::mem::take(&mut notes))))
        } else if files.is_empty() {
            Some("nothing was handed in".into())
        } else {
            let names: Vec<String> = files.iter().map(|file| name_of(file)).collect();
            Some(format!("no program was handed in, only {}", listed(&names)))
        };
        self.students.push(Student { name: share.name.clone(), place, folder, files, notes, problem });
        Ok(())
    }

    /// For `main`, one of the student's files. It keeps the unpacked class on disk.
    pub fn origin(&self, student: &Student, main: &Path) -> Origin {
        Origin {
            home: std::path::absolute(&student.folder).unwrap_or(student.folder.clone()),
            is_in_class: true,
            keep_alive: Some(self.scratch.clone()),
            ..Origin::of_file(main)
        }
    }

    /// Everything that one student must not read of another's.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        vec![self.path.clone(), self.scratch.path().into()]
    }
}

/// The student that Moodle or Canvas has named a file after.
pub fn student_named_in(path: &Path) -> Option<String> {
    names::Label::of_platform(path).map(|label| label.student)
}
