//! A class's download, as a zip or a folder: who the students are, and what each handed in.

mod download;
mod files;
mod gradescope;
mod layout;
#[cfg(browser)]
mod list;
mod names;
#[cfg(all(test, unix))]
mod tests;
mod timestamp;
mod unpack;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use download::Download;
pub use files::is_binary;
use files::{is_program, name_of};
use layout::Uploads;
#[cfg(browser)]
pub use list::ListedStudent;
pub use names::{IdKind, ParsedName, Platform};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::left_out::LeftOut;
use rps_lab_core::text::{counted, excerpt, listed, printable};
pub use timestamp::Timestamp;

use crate::archive::{Budget, is_zip};
use crate::{Scratch, inputs, no_room};

pub struct Class {
    /// In order of name. No two names are the same.
    pub students: Vec<Student>,
    /// Files that belong to no student.
    pub left_out: Vec<LeftOut>,
    /// A sentence on which layout was recognised and how many students were found. `None` for one student's
    /// submission.
    pub summary: Option<String>,
    path: PathBuf,
    /// What messages call `path`.
    name: PathBuf,
    /// The folder that archives are unpacked in.
    pub scratch: Arc<Scratch>,
}

#[derive(Debug)]
pub struct Student {
    pub name: String,
    /// What the name of their latest upload says.
    pub label: ParsedName,
    /// Where the user can find the submission, such as `class.zip/Ann Lee_7_assignsubmission_file`.
    pub place: String,
    /// A folder with only this student's files. It may be temporary, so never show its path.
    pub folder: PathBuf,
    /// All the plain files in `folder`, shallowest first.
    pub files: Vec<PathBuf>,
    /// A sentence on each file of theirs that is left out.
    pub notes: Vec<String>,
    /// Why there is nothing to run.
    pub problem: Option<String>,
}

impl Class {
    /// Opens a class. Returns `None` for a file that is not a zip, or a folder that directly holds players or
    /// programs.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        #[cfg(browser)]
        if path.join(list::FILE).is_file() {
            return Self::of_list(path).map(Some);
        }
        if !(path.is_file() && is_zip(path) || path.is_dir() && layout::is_class(path)?) {
            return Ok(None);
        }
        // One student's repository: `src` and `tests` are not students.
        if path.join("src").is_dir() {
            return Self::of_one(path).map(Some);
        }
        Self::empty(path)?.with_all_students().map(Some)
    }

    /// A folder, a zip or a file that is all one student's.
    pub fn of_one(path: &Path) -> Result<Self> {
        let real = path.canonicalize().map_err(|cause| Error::file("read", path, cause))?;
        Self::empty(path)?.with_one_student(real)
    }

    /// A class's zip, or any other file as one student's, from its name and its contents.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let no_name = || Error::input(format!("`{}` is not the name of a file", excerpt(name)));
        let name = Path::new(Path::new(name).file_name().ok_or_else(no_name)?);
        let mut class = Self::empty(name)?;
        class.path = class.scratch.path().join("upload").join(name);
        let written = unpack::make_parent(&class.path).and_then(|()| std::fs::write(&class.path, bytes));
        written.map_err(no_room)?;
        let path = class.path.clone();
        if is_zip(name) { class.with_all_students() } else { class.with_one_student(path) }
    }

    fn empty(path: &Path) -> Result<Self> {
        let scratch = Scratch::new().map_err(|cause| Error::file("unpack", path, cause))?;
        Ok(Self {
            students: Vec::new(),
            left_out: Vec::new(),
            summary: None,
            path: path.into(),
            name: path.into(),
            scratch: Arc::new(scratch),
        })
    }

    fn with_all_students(mut self) -> Result<Self> {
        let mut budget = Budget::default();
        let Download { root, shown, mut failures } =
            Download::open(&self.path, &self.name, self.scratch.path(), &mut budget)?;
        let place = |inner: &Path| {
            let inner = inner.strip_prefix(&root).unwrap_or(inner);
            shown.iter().chain(inner).collect::<PathBuf>().display().to_string()
        };

        let lost: Vec<PathBuf> = failures.iter().map(|failure| failure.0.clone()).collect();
        // Keep a student in the class even if their only file could not be unpacked.
        lost.iter().for_each(|file| drop(unpack::make_parent(file)));
        let top = layout::unwrapped(&root)?;
        let (everyone, strays) = layout::divide(&top, &lost)?;
        if let Some(doubt) = everyone.iter().find_map(Uploads::doubt) {
            return Err(Error::input(doubt).at(self.name.display()));
        }
        self.summary = Some(summary(&self.name, &everyone));
        self.count_as_inputs(&top, &strays);
        for uploads in everyone {
            let is_theirs =
                |failure: &mut (PathBuf, _)| uploads.parts.iter().any(|part| failure.0.starts_with(&part.0));
            let notes = failures.extract_if(.., is_theirs).map(|failure| failure.1).collect();
            self.add(&uploads, place(&uploads.parts[0].0), notes, &mut budget)?;
        }
        let strays =
            strays.into_iter().map(|file| (file, "it is not part of any student's submission".into()));
        for (file, reason) in failures.into_iter().chain(strays) {
            self.left_out.push(LeftOut::new(place(&file), reason));
        }
        if self.students.is_empty() {
            let reasons = self.left_out.iter().map(|file| format!("\n  {}: {}", file.name, file.reason));
            return Err(Error::input(format!(
                "{} holds no submissions; a class has a folder or a file for each student{}",
                self.name.display(),
                String::from_iter(reasons.take(5))
            )));
        }
        Ok(self)
    }

    fn with_one_student(mut self, real: PathBuf) -> Result<Self> {
        let label = ParsedName::of_platform(&real).unwrap_or_else(|| ParsedName::plain(&real));
        let uploads = Uploads::new(label.student.clone(), vec![(real, label)]);
        self.count_as_inputs(&self.path, &[]);
        self.add(&uploads, self.name.display().to_string(), Vec::new(), &mut Budget::default())?;
        Ok(self)
    }

    /// Protects all that was handed in below `top`, also what is never opened, such as an earlier attempt.
    /// `strays` belong to no student, and may be the marks from an earlier run.
    fn count_as_inputs(&self, top: &Path, strays: &[PathBuf]) {
        let (top, strays) = (top.to_owned(), strays.to_vec());
        inputs::note_results_of(move || {
            let entries = walkdir::WalkDir::new(&top).into_iter().flatten();
            entries.map(|entry| entry.into_path()).filter(|file| !strays.contains(file)).collect()
        });
    }

    fn add(
        &mut self,
        uploads: &Uploads,
        place: String,
        mut notes: Vec<String>,
        budget: &mut Budget,
    ) -> Result<()> {
        let is_ready =
            |folder: &Path| !files::walk(folder).0.iter().any(|file| unpack::needs_gathering(file));
        let folder = match uploads.parts.as_slice() {
            [(folder, _)] if folder.is_dir() && is_ready(folder) => folder.clone(),
            _ => {
                let folder = self.scratch.path().join(format!("student-{}", self.students.len()));
                let gathered = unpack::gather(uploads, &folder, budget);
                notes.extend(gathered.map_err(|cause| Error::file("unpack", &self.name, cause))?);
                folder
            }
        };
        let (files, unusable) = files::walk(&folder);
        notes.extend(unusable);
        let inner_class = layout::students_within(uploads, &folder, &files);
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
        if problem.is_some() && !uploads.earlier_attempts.is_empty() {
            notes.push("only the latest attempt counts, and there is an earlier one".into());
        }
        let label = uploads.parts[0].1.clone();
        self.students.push(Student {
            name: uploads.name.clone(),
            label,
            place,
            folder,
            files,
            notes,
            problem,
        });
        Ok(())
    }

    /// Everything that one student must not read of another's.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        vec![self.path.clone(), self.scratch.path().into()]
    }
}

fn summary(path: &Path, everyone: &[Uploads]) -> String {
    let platforms = BTreeSet::from_iter(everyone.iter().map(|uploads| uploads.parts[0].1.platform));
    let layouts = platforms.into_iter().map(|platform| match platform {
        Some(platform) => format!("a download from {}", platform.name()),
        None => "a file or a folder for each student".into(),
    });
    let mut summary = format!(
        "{} is read as {}, which gives {}.",
        printable(&path.to_string_lossy()),
        listed(&Vec::from_iter(layouts)),
        counted(everyone.len() as u64, "student")
    );
    let earlier = everyone.iter().map(|uploads| uploads.earlier_attempts.len() as u64).sum();
    if earlier > 0 {
        summary +=
            &format!(" Only their latest attempts count, which leaves out {}.", counted(earlier, "attempt"));
    }
    summary
}
