//! How a program did: cases passed, the mark, and the failures.

use rps_lab_bots::calls::Question;
use rps_lab_core::conditions::VERSION;
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::{excerpt, listed};
use rps_lab_runs::players::Player;
use serde::Serialize;

use super::adjustment::{Adjustment, LATE_PENALTY, marks_for};
use super::answers::Answers;
use super::fcc::run::OPPONENTS;
use super::fcc::summary::FccTest;
use super::miss::Miss;
use super::pattern;
use super::prompts::Prompts;
use super::solutions::Solution;
use crate::file::{Case, ExerciseFile, Expected, Part};
use crate::late::LatePolicy;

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
    /// The group that handed the work in, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Whether the work was late, if the download or the due date says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// When the work was handed in, as in `2026-09-10 11:05:00`, if the download says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<String>,
    /// Out of 100, to two decimals. Each function counts for its `marks`, however many cases it has.
    ///
    /// If the work is [`unjudged`](Self::unjudged), it is NaN, which JSON has as `null`.
    pub mark: f64,
    /// What has been taken off the mark because the work was late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
    /// The teacher's marks and comments. The mark includes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    /// In a class, the one of the student's files that was graded.
    pub file: Option<String>,
    /// A sentence on each of the student's files that was left out, on any choice among programs, and on a changed `main`.
    pub notes: Vec<String>,
    /// What the compiler warned of, each as `FILE:LINE: TEXT`. Warnings cost no marks.
    pub warnings: Vec<String>,
    /// Why it could not be run at all, such as the compiler's error. It may run to several lines.
    pub problem: Option<String>,
    /// Why it has no mark. The cause is not the student's, such as a library that is not installed, or a part
    /// that the teacher has yet to mark by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unjudged: Option<String>,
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
    /// The name of the function or the part; for freeCodeCamp's project, the opponent.
    pub name: String,
    /// Cases passed.
    pub passed: usize,
    /// Cases in all.
    pub total: usize,
    /// What its failures have in common, such as "every failure follows a tie".
    pub pattern: Option<String>,
    /// What it is worth, out of the 100 for the whole exercise.
    pub marks: f64,
    /// How many of those marks it has earned. It is NaN if the part is [`unjudged`](Self::unjudged).
    pub earned: f64,
    /// Whether it earns nothing unless every case passes.
    pub all_or_nothing: bool,
    /// Whether the student's feedback leaves out its cases and their answers.
    pub hidden: bool,
    /// Whether the teacher marks it by hand. It then has no cases.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// Why it could not be called, such as that the file has no function of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// Its score per match, if it is graded by score. There is a confidence interval only if the score is not
    /// exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
    /// Why it could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unjudged: Option<String>,
    /// The share of its marks that its score earns, if it is graded by score.
    #[serde(skip)]
    #[doc(hidden)]
    pub share: Option<f64>,
}

/// One failed case.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The function that it tests.
    pub function: String,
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
    /// Whether the student's feedback leaves it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub detail: FailureDetail,
}

/// What only the feedback needs to know of a failed case.
#[derive(Debug, Clone, Default)]
pub struct FailureDetail {
    /// The arguments of a call, as in `(1, 2)`.
    pub arguments: Option<String>,
    /// Whether the answer is to be returned, and not printed.
    pub wants_value: bool,
    /// What a call returned, as in `2 (paper)`.
    pub returned: Option<String>,
    /// A sentence on why a call should give the answer, with no full stop.
    pub reason: String,
    pub miss: Miss,
    /// Whether what it printed is the right answer to some other case.
    pub is_another_answer: bool,
}

impl Grade {
    pub(super) fn new(solution: &Solution, exercise: &ExerciseFile, mut answers: Answers) -> Self {
        let (prompts, mut misses) = (Prompts::new(exercise, false), answers.misses.into_iter());
        let (mut functions, mut failures) = (Vec::new(), Vec::new());
        for (number, part) in (1..).zip(&exercise.parts) {
            if part.is_by_hand() {
                let unjudged =
                    (part.marks > 0.0).then(|| format!("{} has yet to be marked by hand", part.name));
                functions.push(FunctionGrade {
                    marks: part.marks,
                    by_hand: true,
                    unjudged,
                    ..FunctionGrade::new(&part.name, 0, 0)
                });
                continue;
            }
            let through_main = answers.through_main.contains(&part.name);
            let as_tested = |case: &Case| if through_main { case.through_main(number) } else { case.clone() };
            let cases = Vec::from_iter(part.cases.iter().map(as_tested));
            let mut results = Vec::from_iter(cases.iter().zip(misses.by_ref()));
            let passed = results.iter().filter(|result| result.1.is_none()).count();
            let failure = |(case, miss): &(&Case, Option<Miss>)| {
                Some(Failure::new(part, number, case, miss.as_ref()?, &prompts))
            };
            failures.extend(results.iter().filter_map(failure));
            let (missing, score) = (answers.missing.remove(&part.name), answers.scores.remove(&part.name));
            results.retain(|(case, _)| !case.is_hidden);
            functions.push(FunctionGrade {
                pattern: pattern::describe(&results, &prompts)
                    .filter(|_| answers.problem.is_none() && missing.is_none()),
                marks: part.marks,
                all_or_nothing: part.is_all_or_nothing,
                hidden: part.is_hidden,
                missing,
                score,
                unjudged: answers.unjudged.remove(&part.name),
                share: part.target().map(|target| score.map_or(0.0, |score| target.share(score.mean))),
                ..FunctionGrade::new(&part.name, passed, cases.len())
            });
        }
        let mut grade = Self::of_parts(solution, functions, failures, answers.problem, exercise.lateness);
        if let Some(file) = answers.file {
            grade.notes.push(format!("{file} has more of the functions, so it is graded instead"));
            grade.file = Some(file);
        }
        grade.notes.extend(answers.notes);
        Self { warnings: answers.warnings, ..grade }
    }

    pub(super) fn of_parts(
        solution: &Solution,
        mut functions: Vec<FunctionGrade>,
        failures: Vec<Failure>,
        problem: Option<String>,
        lateness: LatePolicy,
    ) -> Self {
        let all_marks: f64 = functions.iter().map(|function| function.marks).sum();
        for function in &mut functions {
            function.marks = 100.0 * function.marks / all_marks;
            if let Some(marks) = marks_for(&function.name, &solution.adjustments) {
                (function.earned, function.unjudged) = (marks, None);
                continue;
            }
            function.earned = match function.share {
                _ if function.marks == 0.0 => 0.0,
                _ if function.unjudged.is_some() => f64::NAN,
                _ if function.all_or_nothing && function.passed < function.total => 0.0,
                Some(share) => function.marks * share,
                None => function.marks * function.passed as f64 / function.total.max(1) as f64,
            };
        }
        let unmarked = functions.iter().filter(|function| function.earned.is_nan());
        let unjudged = unmarked.min_by_key(|function| function.by_hand).and_then(|one| one.unjudged.clone());
        let earned: f64 = functions.iter().map(|function| function.earned).sum();
        let late = lateness.is_late(&solution.label).unwrap_or_default();
        let usual_penalty =
            lateness.penalty.filter(|_| late == Some(true)).map(|percent| earned * percent / 100.0);
        let late_penalty =
            marks_for(LATE_PENALTY, &solution.adjustments).or(usual_penalty).filter(|&lost| lost > 0.0);
        let added = solution.adjustments.iter().filter(|one| one.part.is_none()).filter_map(|one| one.marks);
        let mark = earned - late_penalty.unwrap_or(0.0) + added.sum::<f64>();
        Self {
            program: solution.program.clone(),
            passed: functions.iter().map(|function| function.passed).sum(),
            total: functions.iter().map(|function| function.total).sum(),
            functions,
            failures,
            student: solution.student.clone(),
            id: solution.label.id.clone(),
            group: solution.group.clone(),
            late,
            submitted: solution.label.submitted.as_ref().map(ToString::to_string),
            mark: if mark <= 0.0 { 0.0 } else { to_hundredths(mark) },
            late_penalty: late_penalty.map(to_hundredths),
            adjustments: solution.adjustments.clone(),
            file: solution.file.clone(),
            notes: solution.notes.clone(),
            warnings: Vec::new(),
            problem,
            unjudged,
            fcc: None,
            version: VERSION,
        }
    }

    /// Whether it lacks a mark only because the teacher has yet to mark a part by hand.
    pub fn waits_for_teacher(&self) -> bool {
        self.unjudged.is_some() && self.functions.iter().all(|part| part.by_hand || !part.earned.is_nan())
    }

    /// Whether it is for freeCodeCamp's project, even if that could not be run.
    #[doc(hidden)]
    pub fn is_fcc(&self) -> bool {
        self.functions.iter().map(|function| function.name.as_str()).eq(OPPONENTS)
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

pub fn to_hundredths(marks: f64) -> f64 {
    (marks * 100.0).round() / 100.0
}

impl FunctionGrade {
    /// [`Grade::of_parts`] scales its marks, and works out what it has earned.
    pub(super) fn new(name: &str, passed: usize, total: usize) -> Self {
        Self {
            name: name.into(),
            passed,
            total,
            pattern: None,
            marks: 1.0,
            earned: 0.0,
            all_or_nothing: false,
            hidden: false,
            by_hand: false,
            missing: None,
            score: None,
            unjudged: None,
            share: None,
        }
    }
}

impl Failure {
    /// `number` is the part's, from 1.
    fn new(part: &Part, number: usize, case: &Case, miss: &Miss, prompts: &Prompts) -> Self {
        let is_call = matches!(case.question, Question::Call { .. });
        let values = Vec::from_iter(case.arguments().iter().map(ToString::to_string));
        let named = Vec::from_iter(
            part.parameters.iter().zip(&values).map(|(name, value)| format!("{name}={value}")),
        );
        let returned = miss.returned.as_ref().map(|value| match part.coding.move_of(value) {
            Some(thrown) if part.is_strategy() => part.coding.shown_move(thrown),
            _ => value.to_string(),
        });
        let reason = match (&case.reason, &case.expected) {
            (Some(reason), _) => reason.clone(),
            (None, Some(Expected::Returns(value))) => format!("It should return {value}"),
            (None, _) => String::new(),
        };
        let failure = Self {
            function: part.name.clone(),
            input: case.input(number),
            expected: case.expected.as_ref().map(Expected::plain).unwrap_or_default(),
            actual: excerpt(&miss.printed),
            problem: miss.problem.clone(),
            situation: case.situation.clone(),
            possible: !case.is_impossible,
            call: is_call.then(|| format!("{}({})", part.name, named.join(", "))),
            hidden: case.is_hidden || part.is_hidden,
            detail: FailureDetail {
                arguments: is_call.then(|| format!("({})", values.join(", "))),
                wants_value: matches!(case.expected, Some(Expected::Returns(_))),
                returned,
                reason,
                miss: miss.clone(),
                is_another_answer: prompts.is_verdict(&miss.printed),
            },
        };
        let Some(target) = part.target() else { return failure };
        Self {
            input: String::new(),
            expected: format!("at least {}", target.at_least),
            situation: format!(
                "against {}",
                listed(&Vec::from_iter(target.opponents.iter().map(Player::name)))
            ),
            call: None,
            ..failure
        }
    }
}
