//! How a student's own strategy fares, and the best change to it as code in the student's language.

use std::path::Path;

use rps_lab_bots::calls::Coding;
use rps_lab_bots::{Definitions, Origin};
use rps_lab_core::analysis::Edit;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Outcome};
use rps_lab_core::machine::{Condition, Word};
use rps_lab_core::settings::Settings;
use rps_lab_core::stats::Estimate;
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::grade::{Grade, score_on_both_sides};
use rps_lab_files::{code_in, is_java, is_python, read_source};
use rps_lab_runs::players::{FunctionSource, Functions, Player};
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

/// A strategy to examine.
pub struct Subject {
    pub name: String,
    opponents: Vec<Player>,
    coding: Coding,
    /// Whether the advice may come with code to paste.
    may_give_code: bool,
}

/// Each strategy that has no rule to follow, with the opponents that it should beat.
pub fn extra_strategies(path: &Path, exercise: &ExerciseFile, grade: &Grade) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for (part, graded) in exercise.parts.iter().zip(&grade.functions) {
        if let Some(target) = part.target().filter(|_| !part.is_hidden && graded.score.is_some()) {
            let (opponents, coding) = (target.opponents.clone(), part.coding.clone());
            subjects.push(Subject {
                name: part.name.clone(),
                opponents,
                coding,
                may_give_code: exercise.gives_hints,
            });
        }
    }
    let Some(coding) = exercise.parts.iter().find(|part| part.is_strategy()).map(|part| &part.coding) else {
        return subjects;
    };
    let (Ok(found), source) = (Functions::read(path), code_in(path)) else { return subjects };
    let is_renamed = |name: &str| {
        grade.functions.iter().flat_map(|one| &one.missing).any(|why| why.contains(&format!("`{name}`")))
    };
    // Any other function that is called elsewhere in the file is a helper, or a required one under another name.
    let is_own = |name: &&str| {
        let is_unused = !is_renamed(name) && source.matches(&format!("{name}(")).count() == 1;
        exercise.parts.iter().all(|part| part.name != *name) && (name.starts_with("strategy") || is_unused)
    };
    for name in found.strategies().into_iter().filter(is_own) {
        let opponents = Player::parse_all(["@classic"]).expect("the group is built in");
        subjects.push(Subject { name: name.into(), opponents, coding: coding.clone(), may_give_code: true });
    }
    subjects
}

pub fn examine(
    path: &Path,
    subject: Subject,
    warnings: &mut Vec<String>,
    settings: &Settings,
) -> Result<ExtraStrategy> {
    let Subject { name, opponents, coding, may_give_code } = subject;
    // The code that we write is in the first exercise's numbers.
    let may_give_code = may_give_code && coding == Coding::default();
    let sides = FunctionSource::new(&Origin::of_file(path), &name).on_both_sides("", coding);
    let (score, forfeit) = score_on_both_sides(&sides, &opponents, &RunContext::new(settings))?;
    let [player, _] = sides;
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
            best_change(path, &name, &Improve::new(player, opponents).play(&settings)?)
        }
    };
    Ok(ExtraStrategy { name, opponents: names, score, advice, code: code.filter(|_| may_give_code) })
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
