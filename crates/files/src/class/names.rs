//! Whose a file or folder is, from the name that a platform gave it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use Platform::*;
use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use super::files::{is_program, name_of, without_added_txt};
use super::timestamp::Timestamp;
use crate::{read_source, without_extension};

pub const GRADESCOPE_FILE: &str = "submission_metadata.yml";

/// Each platform's names, in the order in which they are tried. `docs/classes.md` has an example and a source for each.
static PATTERNS: LazyLock<[(Platform, Regex); 7]> = LazyLock::new(|| {
    const CANVAS_FILE: &str = r"(?:(?<upload>[1-9]\d*)_(?<file>.+)|(?:text|link)\.html)";
    [
        (Moodle, r"(?<name>(?<anonymous>Participant)|.+)_(?<id>\d+)_assignsubmission_[a-z]+(?:_(?<file>.+)|_)?"),
        // Some sites add the student's number.
        (D2l, r"(?<id>\d+)-\d+ - (?:(?<number>\d+) - )?(?<name>.+?) ?- (?<date>[^-]*\d{4}.*?|\d[\d-]*\d{4}.*?)(?: - (?<file>.+))?"),
        // The word before the date is `attempt`, in the teacher's language.
        (Blackboard, r"(?<attempt>.+_(?<id>[^_]+)_[^_\d]+_(?<date>\d{4}(?:-\d\d){5}))(?:_(?<file>.+)|\.txt)"),
        (Canvas, &format!(r"(?<late>LATE_)?(?<name>(?<anonymous>anon)_(?<id>[A-Za-z0-9]{{5}}))_{CANVAS_FILE}")),
        (Canvas, r"(?<name>.*?)(?<id>[1-9]\d*)_question_\d+_(?<upload>[1-9]\d*)_(?<file>.+)"),
        (Canvas, &format!(r"(?<name>.+?)(?<late>(?i:_late))?_(?<id>[1-9]\d*)_{CANVAS_FILE}")),
        (Gradescope, r"(?<name>submission_\d+)"),
    ]
    .map(|(platform, pattern)| (platform, Regex::new(&format!("^{pattern}$")).expect("a valid pattern")))
});
/// Canvas adds a number or a UUID to a file that a student has uploaded before, and a browser adds a number.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    Regex::new(&format!(r"(?:-[1-9]\d?|-{uuid}| \([1-9]\d?\))(\.[^.]+(?:\.txt|\.gz)?)$"))
        .expect("a valid pattern")
});

/// A site that teachers download a class from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub enum Platform {
    Moodle,
    Canvas,
    D2l,
    Blackboard,
    Gradescope,
}

impl Platform {
    pub fn name(self) -> &'static str {
        ["Moodle", "Canvas", "D2L Brightspace", "Blackboard", "Gradescope"][self as usize]
    }
}

/// Who gave a student an id. The ids of two givers are equal only by chance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub enum IdKind {
    /// What this platform's download calls a student.
    Of(Platform),
    /// A student number or a login, which any platform may know.
    School,
    /// Someone typed it, and it may be of any kind.
    #[default]
    Unknown,
}

impl IdKind {
    /// Whether one student can be expected to have the same id of both kinds.
    pub fn may_equal(self, other: Self) -> bool {
        // Blackboard uses the school's login.
        let is_schools = |kind| matches!(kind, Self::School | Self::Of(Blackboard));
        self == other || [self, other].contains(&Self::Unknown) || is_schools(self) && is_schools(other)
    }
}

/// What the name of a file or folder says. The web page stores it, so a field may be added but not renamed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct ParsedName {
    pub platform: Option<Platform>,
    pub student: String,
    /// What the platform knows the student by.
    pub id: Option<String>,
    pub id_kind: IdKind,
    /// Whether the platform has hidden the student's name.
    pub is_anonymous: bool,
    /// The names and ids of the others in a group that handed this in together.
    pub partners: Vec<(String, Option<String>)>,
    /// The name that the student gave the file.
    pub file: String,
    /// Higher for a later upload.
    pub upload: u64,
    /// When it was handed in. All the files of one attempt have the same time.
    pub submitted: Option<Timestamp>,
    /// How far the clock of `submitted` is ahead of UTC, if the platform says.
    pub utc_offset_minutes: Option<i64>,
    pub late: Option<bool>,
    /// What Moodle wants the student's feedback to be called, in a zip that is uploaded to it.
    pub feedback_name: Option<String>,
}

impl ParsedName {
    /// The student's name, unless the platform gave only an id.
    pub fn name(&self) -> Option<&str> {
        (!self.is_anonymous && self.id.as_ref() != Some(&self.student)).then_some(&self.student)
    }

    /// Nothing unless a platform named it.
    pub fn of_platform(path: &Path) -> Option<Self> {
        let (name, is_folder) = (String::from_iter(name_of(path).nfc()), path.is_dir());
        let can_be = |platform: Platform| match platform {
            Moodle | D2l => true,
            Canvas | Blackboard => !is_folder,
            Gradescope => is_folder && path.with_file_name(GRADESCOPE_FILE).is_file(),
        };
        let (platform, parts) = PATTERNS.iter().find_map(|(platform, pattern)| {
            Some((*platform, pattern.captures(&name).filter(|_| can_be(*platform))?))
        })?;
        let part = |group: &str| parts.name(group).map(|found| found.as_str());
        let upload = part("upload").and_then(|number| number.parse().ok());
        let file = part("file").unwrap_or(&name);
        let file = if upload.is_some() { REPEAT.replace(file, "$1") } else { file.into() };
        let receipt = part("attempt").map(|attempt| path.with_file_name(format!("{attempt}.txt")));
        let (student, id) = match receipt.and_then(|file| blackboard_student(&file)) {
            Some((student, id)) => (student, Some(id)),
            None => {
                let student = part("name").filter(|name| !name.is_empty()).or(part("id"));
                (student.unwrap_or_default().trim().into(), part("number").or(part("id")).map(Into::into))
            }
        };
        let feedback_name = match (platform, is_folder) {
            (Moodle, true) if name.contains("_assignsubmission_file") => Some(format!("{name}/feedback.txt")),
            (Moodle, _) => {
                Some(format!("{}_{}_assignsubmission_file_feedback.txt", &parts["name"], &parts["id"]))
            }
            _ => None,
        };
        Some(Self {
            platform: Some(platform),
            student,
            id,
            id_kind: if platform == Gradescope || part("number").is_some() {
                IdKind::School
            } else {
                IdKind::Of(platform)
            },
            // Gradescope has the names in a file of their own.
            is_anonymous: part("anonymous").is_some() || platform == Gradescope,
            utc_offset_minutes: None,
            partners: Vec::new(),
            // A name such as `..` or `.cpp` would not be found again.
            file: if file.starts_with('.') { name.clone() } else { file.into() },
            upload: upload.unwrap_or(0),
            submitted: part("date").map(Timestamp::read),
            late: (platform == Canvas && !name.contains("_question_")).then(|| part("late").is_some()),
            feedback_name,
        })
    }

    /// Parses the name of each entry of one folder. A name such as `hw_3_2026_ann.py` looks like a Canvas
    /// name, and only the other names show that it is not.
    pub fn of_each(entries: &[PathBuf]) -> Vec<Option<Self>> {
        let mut labels = Vec::from_iter(entries.iter().map(|path| Self::of_platform(path)));
        let canvas = Vec::from_iter(labels.iter().flatten().filter(|label| label.upload > 0));
        let programs = canvas.iter().filter(|label| is_program(label.file.as_ref()));
        let is_numbered_series =
            canvas.iter().all(|label| label.id == canvas[0].id && label.has_small_upload())
                && BTreeSet::from_iter(programs.map(|label| &label.file)).len() > 1;
        // In a real Canvas download, no two files of a student have the same upload number.
        let has_one_number =
            BTreeSet::from_iter(canvas.iter().map(|label| (&label.id, label.upload))).len() < canvas.len();
        if has_one_number || is_numbered_series {
            labels.iter_mut().for_each(|label| drop(label.take_if(|label| label.upload > 0)));
        }
        labels
    }

    /// Canvas numbers uploads across a whole institution, so its numbers are large. A name with a small one, such as
    /// `bot_2_10_fast.py`, may be like Canvas's by chance.
    pub(super) fn has_small_upload(&self) -> bool {
        const SMALLEST_LIKELY_UPLOAD: u64 = 1_000;
        (1..SMALLEST_LIKELY_UPLOAD).contains(&self.upload)
    }

    /// A folder or a file that is simply named after its student.
    pub fn plain(path: &Path) -> Self {
        let stem = if path.is_dir() { path.into() } else { without_extension(&without_added_txt(path)) };
        Self { student: name_of(&stem).nfc().collect(), file: name_of(path), ..Self::default() }
    }
}

/// For repositories named `assignment-login`, finds `assignment-`: the longest prefix that most of the names
/// share.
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

/// The name and the username in Blackboard's receipt, whose first line is `Name: Ann Lee (alee)`.
fn blackboard_student(receipt: &Path) -> Option<(String, String)> {
    let text = read_source(receipt).ok()?;
    let (_, student) = text.lines().next()?.split_once(':')?;
    let (name, username) = student.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim().into(), username.into()))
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
            ("wubo_1_2_rules-0f8fad5b-d9cb-469f-a165-70867728950e.h", "wubo", "rules.h"),
            ("LATE_anon_b7QmZ_9003_p.cpp", "anon_b7QmZ", "p.cpp"),
            ("anon_12345_9003_p.cpp", "anon_12345", "p.cpp"),
            ("leeann101_question_777_9003_p_1_2_q.cpp", "leeann", "p_1_2_q.cpp"),
            ("101-55 - Ann Lee-Wu - Sep 9, 2026 915 PM - p - Copy.cpp", "Ann Lee-Wu", "p - Copy.cpp"),
            ("101-55 - 9001 - Ann Lee- Sep 9, 2026 915 PM - p.cpp", "Ann Lee", "p.cpp"),
            ("101-55 - Ann Lee - 09-09-2026 2115 - p.cpp", "Ann Lee", "p.cpp"),
            ("Project_3_20231234_attempt_2026-09-09-21-15-00_p_1.cpp", "20231234", "p_1.cpp"),
        ] {
            let label = ParsedName::of_platform(Path::new(name)).unwrap();
            assert_eq!((label.student.as_str(), label.file.as_str()), (student, file));
        }
        assert_eq!(ParsedName::of_platform(Path::new("bot_2.py")), None);
    }

    #[test]
    fn only_the_assignment_is_taken_from_a_repositorys_name() {
        assert_eq!(assignment_prefix(&["p-3-ann-a", "p-3-ann-b", "p-3-bo", "mine"]).unwrap(), "p-3-");
        assert_eq!(assignment_prefix(&["student-1", "student-2"]), None);
        assert_eq!(assignment_prefix(&["mary-jane", "bo"]), None);
    }
}
