//! How a program did: cases passed, the mark, and the failures.

use rps_lab_core::conditions::VERSION;
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::excerpt;
use serde::Serialize;

use super::answers::Answers;
use super::attempt::Miss;
use super::cases::Case;
use super::fcc::run::OPPONENTS;
use super::fcc::summary::FccTest;
use super::pattern;
use super::solutions::Solution;
use crate::file::Part;

/// How one program did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The program, as it was given; in a class, where the submission lies in the download.
    pub program: String,
    /// Cases passed.
    pub passed: usize,
    /// Cases in all.
    pub total: usize,
    /// The cases passed and the marks, for each function.
    pub functions: Vec<FunctionGrade>,
    /// Every failed case, function by function.
    pub failures: Vec<Failure>,
    /// Whose it is. Outside a class, the file's name without its extension, or the command.
    pub student: String,
    /// What the platform knows the student by, if the download says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Whether the work was late, if the download says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// When the work was handed in, as in `2026-09-10 11:05:00`, if the download says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<String>,
    /// Out of 100, to two decimals. Each function counts for its `marks`, however many cases it has.
    pub mark: f64,
    /// In a class, the one of the student's files that was graded.
    pub file: Option<String>,
    /// A sentence on each of the student's files that was left out, on any choice among programs, and on a changed `main`.
    pub notes: Vec<String>,
    /// What the compiler warned of, each as `FILE:LINE: TEXT`. Warnings cost no marks.
    pub warnings: Vec<String>,
    /// Why it could not be run at all, such as the compiler's error. It may run to several lines.
    pub problem: Option<String>,
    /// Whether `problem` may be no fault of the student. The mark then means nothing.
    #[serde(skip)]
    #[doc(hidden)]
    pub is_unjudged: bool,
    /// For freeCodeCamp's project, the win rates and the chance of passing, unless it could not be run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fcc: Option<FccTest>,
    /// The release of rps-lab that graded it.
    pub version: &'static str,
}

/// How one part of a program did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FunctionGrade {
    /// The function's name; for the judge, the kind of game; for freeCodeCamp's project, the opponent.
    pub name: &'static str,
    /// Cases passed.
    pub passed: usize,
    /// Cases in all.
    pub total: usize,
    /// What its failures have in common, such as "every failure follows a tie".
    pub pattern: Option<String>,
    /// What it is worth, out of the 100 for the whole exercise.
    pub marks: f64,
    /// How many of those marks it has earned.
    pub earned: f64,
    /// Whether it earns nothing unless every case passes.
    pub all_or_nothing: bool,
    /// Whether the student's feedback leaves out its cases and their answers.
    pub hidden: bool,
    /// Why it could not be called, such as that the file has no function of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// Its score per match, if it is graded by score. There is a confidence interval only if the score is not
    /// exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
}

/// One failed case.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The function that it tests.
    pub function: &'static str,
    /// What the program was given on stdin.
    pub input: String,
    /// The right answer.
    pub expected: String,
    /// The start of what it printed.
    pub actual: String,
    /// What went wrong other than the answer: a crash, a time-out or too much output.
    pub problem: Option<String>,
    /// The input in words.
    pub situation: String,
    /// False for a round that no match can have, such as a win with rock against paper.
    pub possible: bool,
    /// The call with its named arguments, if the function was called directly. `actual` is then what it returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// A sentence on why a call should return `expected`.
    #[serde(skip)]
    #[doc(hidden)]
    pub reason: String,
}

impl Grade {
    /// `parts` is empty for the judge, whose two kinds of case weigh the same.
    pub(super) fn new(solution: &Solution, cases: &[Case], parts: &[Part], answers: Answers) -> Self {
        let Answers { misses, problem, is_unjudged, warnings, notes, mut missing, mut scores } = answers;
        let results = Vec::from_iter(cases.iter().zip(misses));
        let mut functions = Vec::new();
        for group in results.chunk_by(|a, b| a.0.function == b.0.function) {
            let (name, passed) =
                (group[0].0.function, group.iter().filter(|result| result.1.is_none()).count());
            let mut function = FunctionGrade::new(name, passed, group.len());
            (function.missing, function.score) = (missing.remove(name), scores.remove(name));
            function.pattern =
                pattern::describe(group).filter(|_| problem.is_none() && function.missing.is_none());
            if let Some(part) = parts.iter().find(|part| part.function == name) {
                (function.marks, function.all_or_nothing, function.hidden) =
                    (part.marks, part.is_all_or_nothing, part.is_hidden);
            }
            functions.push(function);
        }
        let failures =
            results.iter().filter_map(|(case, miss)| Some(Failure::new(case, miss.as_ref()?))).collect();
        let notes = [solution.notes.clone(), notes].concat();
        Self { is_unjudged, warnings, notes, ..Self::of_parts(solution, functions, failures, problem) }
    }

    pub(super) fn of_parts(
        solution: &Solution,
        mut functions: Vec<FunctionGrade>,
        failures: Vec<Failure>,
        problem: Option<String>,
    ) -> Self {
        let all_marks: f64 = functions.iter().map(|function| function.marks).sum();
        for function in &mut functions {
            let earns_nothing = function.all_or_nothing && function.passed < function.total;
            function.marks = 100.0 * function.marks / all_marks;
            function.earned = if earns_nothing {
                0.0
            } else {
                function.marks * function.passed as f64 / function.total as f64
            };
        }
        let earned: f64 = functions.iter().map(|function| function.earned).sum();
        Self {
            program: solution.program.clone(),
            passed: functions.iter().map(|function| function.passed).sum(),
            total: functions.iter().map(|function| function.total).sum(),
            functions,
            failures,
            student: solution.student.clone(),
            id: solution.label.id.clone(),
            late: solution.label.late,
            submitted: solution.label.submitted.as_ref().map(ToString::to_string),
            mark: (earned * 100.0).round() / 100.0,
            file: solution.file.clone(),
            notes: solution.notes.clone(),
            warnings: Vec::new(),
            problem,
            is_unjudged: false,
            fcc: None,
            version: VERSION,
        }
    }

    /// Whether it is for freeCodeCamp's project, even if that could not be run.
    #[doc(hidden)]
    pub fn is_fcc(&self) -> bool {
        self.functions.iter().map(|function| function.name).eq(OPPONENTS)
    }

    /// One function's failures, with the rounds that can happen first.
    #[doc(hidden)]
    pub fn failures_of(&self, function: &FunctionGrade) -> Vec<&Failure> {
        let mut failures =
            Vec::from_iter(self.failures.iter().filter(|failure| failure.function == function.name));
        failures.order_by_key(|failure| !failure.possible);
        failures
    }
}

impl FunctionGrade {
    /// [`Grade::of_parts`] scales its marks, and works out what it has earned.
    pub(super) fn new(name: &'static str, passed: usize, total: usize) -> Self {
        Self {
            name,
            passed,
            total,
            pattern: None,
            marks: 1.0,
            earned: 0.0,
            all_or_nothing: false,
            hidden: false,
            missing: None,
            score: None,
        }
    }
}

impl Failure {
    fn new(case: &Case, miss: &Miss) -> Self {
        Self {
            function: case.function,
            input: case.input.clone(),
            expected: case.expected.clone(),
            actual: excerpt(&miss.printed),
            problem: miss.problem.clone(),
            situation: case.situation.clone(),
            possible: !case.is_impossible,
            call: case.call.clone(),
            reason: case.reason.clone(),
        }
    }
}
