//! What `check` tells a student about a solution to an exercise.

mod advice;
mod next_steps;
mod recognise;

use std::path::Path;

pub use advice::ExtraStrategy;
use advice::{examine, extra_strategies};
pub use next_steps::NextStep;
pub use recognise::recognise;
use rps_lab_bots::Definitions;
use rps_lab_core::conditions::Conditions;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::listed;
use rps_lab_course::feedback::with_failures;
use rps_lab_course::file::{ExerciseFile, Part, Requirement};
use rps_lab_course::grade::{Failure, FunctionGrade, Grade, Grading};
use rps_lab_course::starter::placeholder;
use rps_lab_files::{FileKind, Language, name_of};
use serde::Serialize;

use super::Checkup;
use super::grade::exercise_named;

/// The most extra strategies that are examined. A helper function may also take four integers, and the report
/// has to fit on one screen.
const MOST_STRATEGIES: usize = 3;

/// How a solution to an exercise does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SolutionCheck {
    /// The title of the exercise that it was held to.
    pub exercise: String,
    /// How it did, in a sentence that follows the file's name.
    pub verdict: String,
    /// The grade when each function is called directly. Hidden cases are left out.
    pub grade: Grade,
    /// The strategies that the student has made up.
    pub strategies: Vec<ExtraStrategy>,
    /// What a student whose work is all right can go on to do.
    pub next_steps: Vec<NextStep>,
}

pub fn check(path: &Path, exercise: &str, settings: &Settings) -> Result<Checkup> {
    let Some(exercise) = exercise_named(exercise)?.filter(|_| !path.is_dir()) else {
        return Err(Error::input(
            "`check` takes one file, for `assignment`, `judge` or an exercise file; use `rps grade`",
        ));
    };
    // Students check their own code, so it needs no sandbox.
    let quiet =
        settings.clone().on_warning(|_| {}).on_note(|_| {}).sandbox(settings.sandbox.unwrap_or(false));
    let exercise = exercise.with_answers(&quiet)?;
    let grade_by = |exercise: ExerciseFile| -> Result<Grade> {
        Ok(Grading::of_functions(exercise, [path.to_string_lossy()], &quiet)?.run(&quiet)?.remove(0))
    };
    let mut grade = grade_by(exercise.clone())?;
    let mut warnings = Vec::from_iter(grade.notes.iter().map(|note| format!("Note: {note}.")));
    let parts =
        Vec::from_iter(exercise.parts.iter().zip(&grade.functions).filter(|(part, _)| !part.is_by_hand()));
    let (withheld, tested): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|(part, _)| matches!(part.requirement, Requirement::Withheld));
    let (right, failing): (Vec<_>, Vec<_>) =
        tested.into_iter().partition(|(_, graded)| graded.passed == graded.total);
    let by_hand =
        Vec::from_iter(exercise.parts.iter().filter(|part| part.is_by_hand()).map(|part| &part.name));
    let right = Vec::from_iter(right.iter().map(|(part, _)| part.name.as_str()));
    let mut problems = match &grade.problem {
        Some(problem) => vec![problem.clone()],
        None => failing.iter().map(|(part, graded)| on_part(&grade, part, graded)).collect(),
    };
    let mut verdict = match (right.len(), failing.len()) {
        _ if grade.problem.is_some() && grade.unjudged.is_some() && !grade.waits_for_teacher() => {
            "it cannot be tested on this computer.".into()
        }
        _ if grade.problem.is_some() => "it cannot be tested yet. Fix the mistake below first.".into(),
        (0, 0) => "only your teacher can test its parts.".into(),
        (0, _) => "no part is right yet.".into(),
        (_, 0) if withheld.is_empty() && by_hand.is_empty() => "every part is right.".into(),
        (_, 0) if withheld.is_empty() => "every part that can be tested is right.".into(),
        (_, 0) => "every part that is not hidden is right.".to_owned(),
        (passed, others) => format!("{passed} of {} parts right ({}).", passed + others, listed(&right)),
    };
    if !withheld.is_empty() {
        let names = listed(&Vec::from_iter(withheld.iter().map(|(part, _)| &part.name)));
        warnings.push(format!("Only your teacher can test what is hidden: {names}."));
    }
    if !by_hand.is_empty() {
        warnings.push(format!("Your teacher marks by hand: {}.", listed(&by_hand)));
    }
    if exercise.is_through_main && problems.is_empty() {
        let whole = grade_by(exercise.as_whole_program())?;
        if let Some(reason) = &whole.unjudged {
            warnings.push(format!("`main` was not tested, because {reason}"));
        } else if let Some(problem) = on_whole_program(&whole, path) {
            verdict = "the functions are right, but the program as a whole is not.".into();
            problems.push(problem);
        }
        let new = Vec::from_iter(whole.warnings.into_iter().filter(|one| !grade.warnings.contains(one)));
        grade.warnings.extend(new);
    }
    warnings.extend(grade.warnings.iter().map(|warning| format!("The compiler warns: {warning}.")));

    let (mut strategies, were_all_right) = (Vec::new(), problems.is_empty());
    let subjects =
        if grade.problem.is_none() { extra_strategies(path, &exercise, &grade) } else { Vec::new() };
    for subject in subjects.into_iter().take(MOST_STRATEGIES) {
        let name = subject.name.clone();
        match examine(path, subject, &mut warnings, &quiet) {
            Ok(strategy) => strategies.push(strategy),
            Err(error) if error.concerns_one_entry() => {
                problems.push(format!("{name}: it cannot play: {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    if were_all_right && !problems.is_empty() {
        verdict = "the exercise's parts are right, but a strategy of your own cannot play.".into();
    }
    let next_steps =
        if problems.is_empty() { next_steps::after(path, &exercise, &strategies) } else { Vec::new() };
    // The sentences above have been written, so the hidden answers are no longer needed.
    grade.failures.retain(|failure| !failure.hidden);
    for function in grade.functions.iter_mut().filter(|one| one.hidden) {
        (function.pattern, function.score) = (None, None);
    }
    Ok(Checkup {
        name: grade.student.clone(),
        ok: problems.is_empty(),
        format: "solution".into(),
        interpreter: None,
        file: Some(name_of(path)),
        replays: None,
        rounds_tried: 0,
        problems,
        warnings,
        solution: Some(SolutionCheck { exercise: exercise.title, verdict, grade, strategies, next_steps }),
        conditions: Conditions::new(settings.seed.unwrap_or(1), settings),
        time_a_move: None,
    })
}

fn on_part(grade: &Grade, part: &Part, graded: &FunctionGrade) -> String {
    let (name, unwritten) = (&part.name, placeholder(part));
    let is_unwritten = |failure: &&Failure| unwritten.is_some() && failure.detail.miss.returned == unwritten;
    match (&graded.missing, &unwritten) {
        (Some(why), _) if graded.unjudged.is_none() => why.clone(),
        (_, Some(value)) if graded.passed == 0 && grade.failures_of(graded).iter().all(is_unwritten) => {
            format!("`{name}` is not written yet. It still returns {value}.")
        }
        _ => format!("{name}: {}", with_failures(grade, graded, 1)),
    }
}

/// Explains why the whole program fails, if it does. Many courses grade the whole program, so correct
/// functions are not always enough.
fn on_whole_program(whole: &Grade, path: &Path) -> Option<String> {
    let failing = whole.functions.iter().find(|function| function.passed < function.total)?;
    let needs_main = FileKind::of(path).language().is_some_and(Language::is_compiled);
    if needs_main && Definitions::read(path).is_ok_and(|found| !found.has("main")) {
        return Some("Your file has no `main` function. Copy it back from the starter file.".into());
    }
    let cause = whole
        .problem
        .clone()
        .unwrap_or_else(|| format!("{}: {}", failing.name, with_failures(whole, failing, 1)));
    Some(format!("Check `main`, and check what your program prints.\n{cause}"))
}
