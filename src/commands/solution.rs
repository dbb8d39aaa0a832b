//! What `check` tells a student about a solution to an exercise.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::grade::exercise_named;
use super::{Checkup, Entrant, Improve};
use crate::bots::{Definitions, Origin};
use crate::conditions::Conditions;
use crate::engine::RunContext;
use crate::error::{Error, ErrorKind, Result};
use crate::exercises::feedback::with_failures;
use crate::exercises::file::{ExerciseFile, Requirement, in_plain_words};
use crate::exercises::grade::{Exercise, Failure, FunctionGrade, Grade, Grading, expected_score};
use crate::exercises::starter::{NOT_WRITTEN, StarterLanguage};
use crate::files::{is_java, is_python, name_of, read_source};
use crate::game::{Move, Outcome};
use crate::machine::{Condition, Word};
use crate::players::{Functions, Player, is_solution, may_have_functions};
use crate::settings::Settings;
use crate::stats::Estimate;

/// A helper too may take four integers, and the answer has to fit on a screen.
const MOST_STRATEGIES: usize = 3;

/// How a solution to an exercise does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SolutionCheck {
    /// With each function called directly. It has no case of a hidden part.
    pub grade: Grade,
    /// The strategies that the student has made up.
    pub strategies: Vec<ExtraStrategy>,
}

/// A strategy that follows no given rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExtraStrategy {
    /// The function's name.
    pub name: String,
    /// The names of those that it was tried against.
    pub opponents: Vec<String>,
    /// Its score a match, averaged over them. There is an interval only if the score comes from play.
    pub score: Estimate,
    /// The change of one rule that helps most, or why none is given.
    pub advice: String,
    /// That change, as code for the start of the function.
    pub code: Option<String>,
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
            Err(error) if error.kind() == ErrorKind::Input => {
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

/// Many courses grade the whole program, so right functions are not always enough.
fn on_whole_program(whole: &Grade, path: &Path) -> Option<String> {
    let cause =
        match (&whole.problem, whole.functions.iter().find(|function| function.passed < function.total)) {
            (_, None) => return None,
            _ if !is_python(path) && Definitions::read(path).is_ok_and(|found| !found.has("main")) => {
                return Some("Your file has no `main` function. Copy it back from the starter file.".into());
            }
            (Some(problem), _) => problem.clone(),
            (None, Some(function)) => format!("{}: {}", function.name, with_failures(whole, function, 1)),
        };
    Some(format!(
        "Your functions are right, but the program as a whole is not. Look at `main`, and at what you print.\n{cause}"
    ))
}

/// Each strategy that has no rule to follow, with the opponents that it should beat.
fn extra_strategies(path: &Path, exercise: &ExerciseFile, grade: &Grade) -> Vec<(String, Vec<Player>)> {
    let Some(found) = may_have_functions(path).then(|| Functions::read(path).ok()).flatten() else {
        return Vec::new();
    };
    let source = read_source(path).unwrap_or_default();
    let is_renamed = |name: &str| {
        grade.functions.iter().flat_map(|one| &one.missing).any(|why| why.contains(&format!("`{name}`")))
    };
    let with_opponents = |name: &str| {
        let opponents =
            match exercise.parts.iter().zip(&grade.functions).find(|(part, _)| part.function == name) {
                Some((part, graded)) => match &part.requirement {
                    Requirement::Score { opponents, .. } if !part.is_hidden && graded.score.is_some() => {
                        opponents.clone()
                    }
                    _ => return None,
                },
                // Any other function that is called elsewhere in the file is a helper, or a required one under another name.
                None if name.starts_with("strategy")
                    || !is_renamed(name) && source.matches(&format!("{name}(")).count() == 1 =>
                {
                    Player::parse_all(["@classic"]).ok()?
                }
                None => return None,
            };
        Some((name.into(), opponents))
    };
    found.strategies().into_iter().filter_map(with_opponents).collect()
}

fn examine(
    path: &Path,
    name: &str,
    opponents: Vec<Player>,
    warnings: &mut Vec<String>,
    settings: &Settings,
) -> Result<ExtraStrategy> {
    let player = Functions::read(path)?.player("", Origin::of_file(path), name)?;
    let (score, forfeit) = expected_score(&player, &opponents, &RunContext::new(settings))?;
    forfeit.map_or(Ok(()), |forfeit| Err(Error::input(forfeit)))?;
    warnings.extend(player.warnings().iter().map(|warning| format!("{name} {warning}")));
    let names = opponents.iter().map(|opponent| opponent.name().into()).collect();
    let (advice, code) = match player.machine() {
        Err(_) => (
            "It uses chance or remembers earlier rounds, so no change can be worked out exactly.".into(),
            None,
        ),
        Ok(_) => {
            let edits = Improve::new(player, opponents)
                .play(&settings.clone().seed(settings.seed.unwrap_or(1)))?
                .edits;
            let best = edits.iter().filter(|edit| edit.helps).find_map(|edit| {
                let (when, word) =
                    (Condition::parse(&edit.after).ok()?, Word::parse(&edit.play, Word::ALL).ok()?);
                let code = as_code(path, name, when, word)?;
                let when = match when {
                    Condition::Pair(last) => format!("After your {} against {}", last.own, last.theirs),
                    _ => format!("After a {when}"),
                };
                let (what, score) = (in_plain_words(word), edit.expected);
                Some((
                    format!("{when}, throw {what}. That one change would raise its score to {score:+.1}."),
                    Some(code),
                ))
            });
            best.unwrap_or(("No change of a single rule would raise that score.".into(), None))
        }
    };
    Ok(ExtraStrategy { name: name.into(), opponents: names, score, advice, code })
}

/// An `if` that throws `word` after `when`, with the student's own names for the parameters.
fn as_code(path: &Path, function: &str, when: Condition, word: Word) -> Option<String> {
    let source = read_source(path).ok()?;
    let names: Vec<String> = if is_python(path) {
        let list = source.split_once(&format!("def {function}("))?.1.split(')').next()?;
        list.split(',')
            .filter_map(|parameter| Some(parameter.split([':', '=']).next()?.trim().into()))
            .collect()
    } else {
        let found =
            Definitions::read(path).unwrap_or_else(|_| Definitions::of_source(&source, is_java(path)));
        found.functions.into_iter().find(|one| one.name == function)?.parameters
    };
    // C++ lets a parameter go without a name, and its type is then all that there is.
    let name = |place: usize, usual: &str| {
        names.get(place).filter(|name| *name != "int").map_or(usual.to_owned(), Clone::clone)
    };
    let [player, result, own, their] = [
        name(0, "player"),
        name(1, "previous_result"),
        name(2, "previous_play"),
        name(3, "opponent_previous_play"),
    ];
    let (and, number) = (if is_python(path) { "and" } else { "&&" }, |thrown: Move| thrown.index() + 1);
    let test = match when {
        Condition::Outcome(Outcome::Win) => format!("{result} == {player}"),
        Condition::Outcome(Outcome::Tie) => format!("{result} == 0"),
        Condition::Outcome(Outcome::Loss) => format!("{result} != 0 {and} {result} != {player}"),
        Condition::Pair(last) => {
            format!("{own} == {} {and} {their} == {}", number(last.own), number(last.theirs))
        }
        Condition::Else => return None,
    };
    let value = match (when, word) {
        (Condition::Pair(last), _) => number(word.after(last).as_pure()?).to_string(),
        (_, Word::Stick) => own,
        (_, Word::Up) => format!("{own} % 3 + 1"),
        (_, Word::Down) => format!("({own} + 1) % 3 + 1"),
        _ => return None,
    };
    Some(if is_python(path) {
        format!("if {test}:\n    return {value}")
    } else {
        format!("if ({test}) {{\n    return {value};\n}}")
    })
}
