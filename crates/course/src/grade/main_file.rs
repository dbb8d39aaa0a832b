//! Which of a student's files is the program.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_bots::Definitions;
use rps_lab_bots::calls::has_harness;
use rps_lab_core::sort::Sort;
use rps_lab_files::class::{Class, Student, is_binary};
use rps_lab_files::{FileKind, code_in, is_java};

static MAIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("a valid pattern"));
/// Words of the two exercises, which an editor's empty project lacks.
static ON_TOPIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("score_round|Moves invalid").expect("a valid pattern"));
static READS_INPUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"input\s*\(|stdin|__main__|readFileSync|open\(0").expect("a valid pattern"));

/// From the likeliest to be the program to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProgramKind {
    WholeSource,
    /// An executable may be out of date, or built for another system.
    Executable,
    PartSource,
}

impl ProgramKind {
    pub fn of(path: &Path) -> Option<Self> {
        let sign = match FileKind::of(path) {
            FileKind::Source(language) if language.is_compiled() => &MAIN,
            FileKind::Source(_) | FileKind::Python | FileKind::Notebook => &READS_INPUT,
            _ => return is_binary(path).then_some(Self::Executable),
        };
        Some(if sign.is_match(&code_in(path)) { Self::WholeSource } else { Self::PartSource })
    }
}

/// How many files of each name the class handed in. The assignment's own name is the commonest.
pub struct NameCounts<'a>(HashMap<Option<&'a OsStr>, usize>);

impl<'a> NameCounts<'a> {
    pub fn in_class(class: &'a Class) -> Self {
        let mut counts = HashMap::new();
        for file in class.students.iter().flat_map(|student| &student.files) {
            *counts.entry(file.file_stem()).or_default() += 1;
        }
        Self(counts)
    }

    /// The student's files of the likeliest kind, the likeliest first.
    ///
    /// If functions are to be `called`, the files that define most of them are the likeliest, with a `main` or not.
    pub fn programs_of(&self, student: &'a Student, called: &[String]) -> Vec<&'a Path> {
        let rank = |file: &Path| Some((Reverse(count_defined(file, called)), ProgramKind::of(file)?));
        let kinds = Vec::from_iter(student.files.iter().map(|file| (rank(file), file.as_path())));
        let Some(best) = kinds.iter().filter_map(|entry| entry.0).min() else { return Vec::new() };
        let mut programs =
            Vec::from_iter(kinds.iter().filter(|entry| entry.0 == Some(best)).map(|entry| entry.1));
        programs.order_by_key(|file| {
            let inner = file.strip_prefix(&student.folder).unwrap_or(file).to_string_lossy().to_lowercase();
            let is_test = inner.split(['/', '_', '-', '.']).any(|word| word == "test" || word == "tests");
            let is_off_topic = !ON_TOPIC.is_match(&code_in(file));
            (is_test, is_off_topic, Reverse(self.0.get(&file.file_stem())))
        });
        programs
    }
}

fn count_defined(file: &Path, functions: &[String]) -> usize {
    if functions.is_empty() || !has_harness(file) {
        return 0;
    }
    let code = code_in(file);
    let compiled = FileKind::of(file).language().map(|_| Definitions::of_source(&code, is_java(file)));
    let defines = |name: &&String| {
        compiled.as_ref().map_or_else(|| code.contains(&format!("def {name}(")), |all| all.has(name))
    };
    functions.iter().filter(defines).count()
}
