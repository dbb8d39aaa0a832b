//! Whose a file or folder is, from the name that a platform gave it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use super::files::{is_program, name_of, without_added_txt};
use crate::files::without_extension;
use crate::os::FileSystem;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<name>.+)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.+)|_)?$")
        .expect("a valid pattern")
});
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?<name>.+?)(?i:_late)?_(?<id>[1-9]\d*)_(?:(?<upload>[1-9]\d*)_(?<file>.+)|(?:text|link)\.html)$",
    )
    .expect("a valid pattern")
});
/// Canvas numbers a file that a student has uploaded before, as a browser does one that it has saved before.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:-[1-9]\d?| \([1-9]\d?\))(\.[^.]+(?:\.txt|\.gz)?)$").expect("a valid pattern")
});

/// What the name of a file or folder says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParsedName {
    pub student: String,
    /// The platform's number for the student.
    pub id: Option<String>,
    /// The name that the student gave the file.
    pub file: String,
    /// Higher for a later upload.
    pub upload: u64,
}

impl ParsedName {
    /// Nothing unless Moodle or Canvas named it.
    pub fn of_platform(fs: &FileSystem, path: &Path) -> Option<Self> {
        let name: String = name_of(path).nfc().collect();
        let parts = MOODLE.captures(&name).or_else(|| CANVAS.captures(&name).filter(|_| !fs.is_dir(path)))?;
        let upload = parts.name("upload").and_then(|number| number.as_str().parse().ok());
        let file = parts.name("file").map_or(name.as_str(), |file| file.as_str());
        let file = if upload.is_some() { REPEAT.replace(file, "$1") } else { file.into() };
        Some(Self {
            student: parts["name"].trim().into(),
            id: Some(parts["id"].into()),
            // A name such as `..` or `.cpp` would not be found again.
            file: if file.starts_with('.') { name.clone() } else { file.into() },
            upload: upload.unwrap_or(0),
        })
    }

    /// The same for each entry of one folder. Names such as `hw_3_2026_ann.py` look like Canvas's only one by one.
    pub fn of_each(fs: &FileSystem, entries: &[PathBuf]) -> Vec<Option<Self>> {
        /// Canvas numbers the uploads of a whole institution.
        const SMALLEST_LIKELY_UPLOAD: u64 = 1_000;
        let mut labels = Vec::from_iter(entries.iter().map(|path| Self::of_platform(fs, path)));
        let canvas = Vec::from_iter(labels.iter().flatten().filter(|label| label.upload > 0));
        let programs = canvas.iter().filter(|label| is_program(fs, label.file.as_ref()));
        let is_numbered_series =
            canvas.iter().all(|label| label.id == canvas[0].id && label.upload < SMALLEST_LIKELY_UPLOAD)
                && BTreeSet::from_iter(programs.map(|label| &label.file)).len() > 1;
        // No two of a student's files have one upload number.
        let has_one_number =
            BTreeSet::from_iter(canvas.iter().map(|label| (&label.id, label.upload))).len() < canvas.len();
        if has_one_number || is_numbered_series {
            labels.iter_mut().for_each(|label| drop(label.take_if(|label| label.upload > 0)));
        }
        labels
    }

    /// A folder or a file that is simply named after its student.
    pub fn plain(fs: &FileSystem, path: &Path) -> Self {
        let stem = if fs.is_dir(path) { path.into() } else { without_extension(&without_added_txt(path)) };
        Self { student: name_of(&stem).nfc().collect(), id: None, file: name_of(path), upload: 0 }
    }
}

/// The `assignment-` of repositories named `assignment-login`: the longest start that most of them share.
pub fn assignment_prefix(names: &[&str]) -> Option<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for name in names {
        for (dash, _) in name.match_indices('-') {
            // `student-12` is a name as it stands.
            if name[dash..].contains(char::is_alphabetic) {
                *counts.entry(&name[..=dash]).or_default() += 1;
            }
        }
    }
    let (prefix, count) = counts.into_iter().max_by_key(|&(prefix, count)| (count, prefix.len()))?;
    (count >= 2 && 2 * count > names.len()).then(|| prefix.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_platforms_name_gives_the_student_and_the_file() {
        for (name, student, file) in [
            ("Zoe\u{308} O_Neil_1002_assignsubmission_file_a.cpp", "Zo\u{eb} O_Neil", "a.cpp"),
            ("leeann_12345_678901_proj03.cpp", "leeann", "proj03.cpp"),
            ("leeann_LATE_12345_678901_proj_1_2_x-1.cpp", "leeann", "proj_1_2_x.cpp"),
            ("leeann_1_2_proj-03.cpp", "leeann", "proj-03.cpp"),
            ("leeann_1_2_proj03 (1).cpp", "leeann", "proj03.cpp"),
            ("leeann_1_2_..", "leeann", "leeann_1_2_.."),
            ("leeann_1_text.html", "leeann", "leeann_1_text.html"),
        ] {
            let label = ParsedName::of_platform(&FileSystem::Disk, Path::new(name)).unwrap();
            assert_eq!((label.student.as_str(), label.file.as_str()), (student, file));
        }
        assert_eq!(ParsedName::of_platform(&FileSystem::Disk, Path::new("bot_2.py")), None);
    }

    #[test]
    fn only_the_assignment_is_taken_from_a_repositorys_name() {
        assert_eq!(assignment_prefix(&["p-3-ann-a", "p-3-ann-b", "p-3-bo", "mine"]).unwrap(), "p-3-");
        assert_eq!(assignment_prefix(&["student-1", "student-2"]), None);
        assert_eq!(assignment_prefix(&["mary-jane", "bo"]), None);
    }
}
