//! The folder of feedback files, which only ever holds those of one run.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{counted, listed, printable};
use rps_lab_files::destination::SafeWriter;
use rps_lab_files::{code_in, folder_entries, has_extension, name_of, portable_name, stem_of};

use crate::feedback::{feedback, feedback_under, student_of};
use crate::grade::{Grade, Grading};

/// The zip that Moodle's "Upload multiple feedback files" takes.
const MOODLE_ZIP: &str = "moodle.zip";
/// The longest name of a student's file, in bytes. File systems allow 255.
const LONGEST_NAME: usize = 200;

pub struct FeedbackFolder {
    folder: PathBuf,
    /// One for each student.
    pub files: Vec<PathBuf>,
}

impl FeedbackFolder {
    /// Makes the folder, if there is none.
    pub fn prepare(folder: &Path, grading: &Grading) -> Result<Self> {
        grading.make_folder_for("feedback", folder)?;
        let files = feedback_names(&grading.students()).iter().map(|name| folder.join(name)).collect();
        Ok(Self { folder: folder.into(), files })
    }

    /// Replaces all the feedback that the folder holds. Other files stay.
    pub fn write(&self, grades: &[Grade], writer: &SafeWriter, settings: &Settings) -> Result<()> {
        let (current, mut outdated) = (HashSet::<_>::from_iter(&self.files), 0);
        for file in folder_entries(&self.folder)? {
            let is_candidate = has_extension(&file, &["txt"]) || name_of(&file) == MOODLE_ZIP;
            // The error is for a file that this run has read, which is no earlier feedback either.
            if is_candidate && writer.is_earlier_result(&file, is_ours).unwrap_or(false) {
                std::fs::remove_file(&file).map_err(|cause| Error::file("remove", &file, cause))?;
                outdated += u64::from(!current.contains(&file));
            }
        }
        if outdated > 0 {
            let (files, folder) = (counted(outdated, "feedback file"), self.folder.display());
            settings.note(&format!("removed {files} of an earlier run from {folder}"));
        }
        let write = |(file, grade): (&PathBuf, &Grade)| {
            writer.write(file, |out| out.write_all(feedback(grade).as_bytes()))
        };
        self.files.iter().zip(grades).try_for_each(write)
    }

    /// Adds the zip for Moodle, if the work came from there.
    pub fn add_moodle_zip(
        &self,
        grading: &Grading,
        grades: &[Grade],
        writer: &SafeWriter,
        settings: &Settings,
    ) -> Result<()> {
        // Moodle takes one file for a whole group.
        let mut readers = BTreeMap::<&str, Vec<&Grade>>::new();
        for (solution, grade) in grading.solutions().iter().zip(grades) {
            solution.label.feedback_name.iter().for_each(|name| readers.entry(name).or_default().push(grade));
        }
        if readers.is_empty() {
            return Ok(());
        }
        let (mut files, mut unlike) = (Vec::new(), Vec::new());
        for (name, grades) in
            readers.into_iter().filter(|(_, all)| all.iter().all(|one| one.unjudged.is_none()))
        {
            let heading = grades[0].group.as_ref().unwrap_or(&grades[0].student);
            let text = feedback_under(heading, grades[0]);
            match grades.iter().all(|grade| feedback_under(heading, grade) == text) {
                true => files.push((name.to_owned(), text.into_bytes())),
                false => unlike.push(printable(heading)),
            }
        }
        if !unlike.is_empty() {
            settings.warn(&format!(
                "{MOODLE_ZIP} leaves out {}, because its members' feedback differs and Moodle would show one file to all",
                listed(&unlike)
            ));
        }
        writer.write(&self.folder.join(MOODLE_ZIP), |out| out.write_all(&zipped(files)?))
    }
}

/// Whether `file` is as we wrote it: feedback under its student's name, or a zip of feedback.
fn is_ours(file: &Path) -> bool {
    if name_of(file) == MOODLE_ZIP {
        let zip = std::fs::File::open(file).ok().and_then(|file| zip::ZipArchive::new(file).ok());
        return zip.is_some_and(|zip| {
            zip.file_names().all(|name| name.is_ok_and(|name| name.ends_with("feedback.txt")))
        });
    }
    student_of(&code_in(file)).is_some_and(|student| {
        stem_of(file)
            .strip_prefix(&safe_name(student))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
    })
}

/// The bytes of a zip that holds these files.
pub fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> std::io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A safe file name for each student's [`feedback`], in order. No two differ only in case.
///
/// ```
/// assert_eq!(rps_lab::report::feedback_names(&["Zoë", "../a", "zoë"]), ["Zoë.txt", "_a.txt", "zoë (2).txt"]);
/// ```
pub fn feedback_names(students: &[impl AsRef<str>]) -> Vec<String> {
    distinct_names(students).into_iter().map(|name| name + ".txt").collect()
}

/// A name for each student that is safe for a file or a folder.
pub fn distinct_names(students: &[impl AsRef<str>]) -> Vec<String> {
    let (mut names, mut taken) = (Vec::new(), HashSet::new());
    for stem in students.iter().map(|student| safe_name(student.as_ref())) {
        let (mut name, mut number) = (stem.clone(), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem} ({number})");
        }
        names.push(name);
    }
    names
}

fn safe_name(student: &str) -> String {
    let safe = portable_name(&printable(student));
    let safe = safe.trim_start_matches(['.', '-', ' ']);
    if safe.is_empty() { "_".into() } else { safe[..safe.floor_char_boundary(LONGEST_NAME)].into() }
}
