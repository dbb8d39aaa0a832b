//! What `check` tells a student about a solution to an exercise.

mod advice;

use std::path::{Path, PathBuf};

pub use advice::ExtraStrategy;
use advice::{examine, extra_strategies};
use rps_lab_bots::Definitions;
use rps_lab_core::conditions::Conditions;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::feedback::with_failures;
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::grade::{Exercise, Failure, FunctionGrade, Grade, Grading};
use rps_lab_course::starter::{NOT_WRITTEN, StarterLanguage};
use rps_lab_files::{is_python, name_of, read_source};
use rps_lab_runs::players::is_solution;
use serde::Serialize;

use super::grade::exercise_named;
use super::{Checkup, Entrant};

/// The most extra strategies that are examined. A helper function may also take four integers, and the report
/// has to fit on one screen.
const MOST_STRATEGIES: usize = 3;

/// How a solution to an exercise does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SolutionCheck {
    /// The grade when each function is called directly. The cases of hidden parts are left out.
    pub grade: Grade,
    /// The strategies that the student has made up.
    pub strategies: Vec<ExtraStrategy>,
}

/// The file that `entrant` names and the exercise that it solves, if it is to be checked as a solution.
pub fn recognise(entrant: &Entrant, exercise: Option<&str>) -> Option<(PathBuf, String)> {
    let path = Path::new(entrant.typed()?);
    let is_judge = || {
        read_source(path).is_ok_and(|source| {
            source.contains("Moves invalid")
                || source.contains("Player 1 won!") && source.contains("It's a draw!")
        })
    };
    let exercise = match exercise {
        Some(given) => given,
        None if !path.is_file() || StarterLanguage::of(path).is_none() => return None,
        None if is_solution(path) => "assignment",
        None if is_judge() => "judge",
        None => return None,
    };
    Some((path.into(), exercise.into()))
}

pub fn check(path: &Path, exercise: &str, settings: &Settings) -> Result<Checkup> {
    let (exercise, file) = exercise_named(exercise)?;
    if exercise == Exercise::Fcc || path.is_dir() {
        return Err(Error::input(
            "`check` takes one file, for `assignment`, `judge` or an exercise file; use `rps grade`",
        ));
    }
    let (is_builtin, quiet) = (file.is_none(), settings.clone().on_warning(|_| {}));
    let file = file.or_else(|| (exercise == Exercise::Assignment).then(ExerciseFile::assignment));
    let grade_with = |file| -> Result<Grade> {
        Ok(Grading::empty(exercise, file)
            .with_programs([path.to_string_lossy()], &quiet)?
            .run(&quiet)?
            .remove(0))
    };
    let mut grade = grade_with(file.clone())?;
    let mut warnings = Vec::from_iter(grade.notes.iter().map(|note| format!("Note: {note}.")));
    if is_builtin && file.is_some() && grade.passed == grade.total {
        let whole = grade_with(None)?;
        warnings.extend(on_whole_program(&whole, path));
        grade
            .warnings
            .extend(Vec::from_iter(whole.warnings.into_iter().filter(|one| !grade.warnings.contains(one))));
    }
    warnings.extend(grade.warnings.iter().map(|warning| format!("The compiler warns: {warning}.")));
    let failing = grade.functions.iter().filter(|function| function.passed < function.total);
    let mut problems = match &grade.problem {
        Some(problem) => vec![problem.clone()],
        None => failing.map(|function| on_function(&grade, function)).collect(),
    };
    let mut strategies = Vec::new();
    for (name, opponents) in file
        .iter()
        .filter(|_| grade.problem.is_none())
        .flat_map(|file| extra_strategies(path, file, &grade))
        .take(MOST_STRATEGIES)
    {
        match examine(path, &name, opponents, &mut warnings, &quiet) {
            Ok(strategy) => strategies.push(strategy),
            Err(error) if error.concerns_one_entry() => {
                problems.push(format!("{name}: it cannot play: {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    let hidden = Vec::from_iter(
        grade.functions.iter().filter(|function| function.hidden).map(|function| function.name),
    );
    // The sentences above have been written, so a hidden part's answers are no longer needed.
    grade.failures.retain(|failure| !hidden.contains(&failure.function));
    grade
        .functions
        .iter_mut()
        .filter(|one| one.hidden)
        .for_each(|one| (one.pattern, one.score) = (None, None));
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
        solution: Some(SolutionCheck { grade, strategies }),
        conditions: Conditions::new(settings.seed.unwrap_or(1), settings),
        time_a_move: None,
    })
}

fn on_function(grade: &Grade, function: &FunctionGrade) -> String {
    let (name, failures) = (function.name, grade.failures_of(function));
    let is_placeholder = |failure: &&Failure| {
        failure.actual == NOT_WRITTEN
            || failure
                .problem
                .as_ref()
                .is_some_and(|problem| problem.contains(&format!("returned {NOT_WRITTEN};")))
    };
    if let Some(why) = &function.missing {
        return why.clone();
    } else if function.passed == 0 && failures.iter().all(is_placeholder) {
        return format!("`{name}` is not written yet. It still returns {NOT_WRITTEN}.");
    }
    format!("{name}: {}", with_failures(grade, function, 1))
}

/// Explains why the whole program fails, if it does. Many courses grade the whole program, so correct
/// functions are not always enough.
fn on_whole_program(whole: &Grade, path: &Path) -> Option<String> {
    let cause =
        match (&whole.problem, whole.functions.iter().find(|function| function.passed < function.total)) {
            (_, None) => return None,
            (Some(limit), _) if whole.is_unjudged => {
                return Some(format!("Your functions are right, but `main` was not tested. {limit}"));
            }
            _ if !is_python(path) && Definitions::read(path).is_ok_and(|found| !found.has("main")) => {
                return Some("Your file has no `main` function. Copy it back from the starter file.".into());
            }
            (Some(problem), _) => problem.clone(),
            (None, Some(function)) => format!("{}: {}", function.name, with_failures(whole, function, 1)),
        };
    Some(format!(
        "Your functions are right, but the program as a whole is not. Check `main`, and check what \
         your program prints.\n{cause}"
    ))
}
