//! How a student's own strategy fares, and the best change to it as code in the student's language.

use std::path::Path;

use rps_lab_bots::{Definitions, Origin};
use rps_lab_core::analysis::Edit;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Outcome};
use rps_lab_core::machine::{Condition, Word};
use rps_lab_core::settings::Settings;
use rps_lab_core::stats::Estimate;
use rps_lab_course::file::{ExerciseFile, Requirement};
use rps_lab_course::grade::{Grade, expected_score};
use rps_lab_files::{is_java, is_python, read_source};
use rps_lab_runs::players::{Functions, Player, may_have_functions};
use serde::Serialize;

use crate::commands::{Improve, Improvement};

/// A strategy that follows no given rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExtraStrategy {
    /// The function's name.
    pub name: String,
    /// The names of the opponents that it was tested against.
    pub opponents: Vec<String>,
    /// Its score per match, averaged over the opponents. There is a confidence interval only if the score is
    /// not exact.
    pub score: Estimate,
    /// A change of one rule that helps, or why none is given.
    pub advice: String,
    /// That change, as code for the start of the function.
    pub code: Option<String>,
}

/// Each strategy that has no rule to follow, with the opponents that it should beat.
pub fn extra_strategies(path: &Path, exercise: &ExerciseFile, grade: &Grade) -> Vec<(String, Vec<Player>)> {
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

pub fn examine(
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
            "It uses chance or remembers earlier rounds, so `rps` cannot calculate which change would help."
                .into(),
            None,
        ),
        Ok(_) => {
            let settings = settings.clone().seed(settings.seed.unwrap_or(1));
            best_change(path, name, &Improve::new(player, opponents).play(&settings)?)
        }
    };
    Ok(ExtraStrategy { name: name.into(), opponents: names, score, advice, code })
}

/// The advice, and its code. A change that has code is preferred, and a change to a random move has none.
fn best_change(path: &Path, function: &str, found: &Improvement) -> (String, Option<String>) {
    let is_exact = found.sampling.is_none();
    let describe = |edit: &Edit| {
        let (when, word) = (Condition::parse(&edit.after).ok()?, Word::parse(&edit.play, Word::ALL).ok()?);
        let code = as_code(path, function, when, word);
        let when = match when {
            Condition::Pair(last) => format!("After your {} against {}", last.own, last.theirs),
            _ => format!("After a {when}"),
        };
        let (what, about, score) = (word.meaning(), if is_exact { "" } else { "about " }, edit.expected);
        let advice = format!(
            "One change would help. {when}, throw {what}. That would raise its score to {about}{score:+.1}."
        );
        Some((advice, code))
    };
    let helpful = Vec::from_iter(found.edits.iter().filter(|edit| edit.helps).filter_map(describe));
    match helpful.iter().find(|(_, code)| code.is_some()).or(helpful.first()) {
        Some(change) => change.clone(),
        None if is_exact => {
            ("No change of a single rule to another move would raise that score.".into(), None)
        }
        None => (
            "No change of a single rule clearly raised that score in the matches that were played.".into(),
            None,
        ),
    }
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
    // In C++ a parameter may have no name. The list then holds its type, `int`, in place of a name.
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
        (_, Word::Throw(thrown)) => number(thrown).to_string(),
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
