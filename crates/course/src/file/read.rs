//! From TOML to an exercise.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rps_lab_core::error::Error;
use rps_lab_core::limits;
use rps_lab_core::machine::RuleTable;
use rps_lab_core::machine::mistake::{Mistake, Parsed, Value, at, fields};
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::{Builtin, classic};
use rps_lab_core::text::excerpt;
use rps_lab_runs::players::{Player, may_have_functions};
use toml::de::{DeTable, DeValue};

use super::{ExerciseFile, Part, Requirement};

/// `main`, and the keywords of C, C++, Java and Python that someone might choose as a name.
const RESERVED: &str = "main and assert auto bool break case catch class continue def default del delete do double else \
    enum final float for from global goto if import in int is lambda long new not or pass private public raise return \
    short static switch this throw try void while with yield";

pub fn exercise(source: &str, folder: &Path) -> Parsed<ExerciseFile> {
    let document = DeTable::parse(source).map_err(|error| Mistake {
        span: error.span().unwrap_or(0..0),
        message: format!(
            "{}. A line of an exercise file looks like: function = \"mirror\"",
            error.message().trim()
        ),
    })?;
    let [title, starter, parts] = fields(document.get_ref(), ["title", "starter", "parts"])?;
    let title = title.map(text).transpose()?.unwrap_or("Rock, paper, scissors").into();
    let starter = starter.map(|value| starter_file(value, folder)).transpose()?;
    let mut exercise =
        ExerciseFile { title, files: Vec::from_iter(starter.clone()), starter, parts: Vec::new() };
    let tables = parts.and_then(|parts| parts.get_ref().as_array()).filter(|tables| !tables.is_empty());
    let no_parts = "an exercise needs a [[parts]] table for each function, with two brackets on each side";
    let tables =
        tables.ok_or_else(|| parts.map_or_else(|| at(&document, no_parts), |parts| at(parts, no_parts)))?;
    if let Some(extra) = tables.get(limits::PARTS) {
        return Err(at(extra, format!("an exercise can have at most {} parts", limits::PARTS)));
    }
    for table in tables.iter() {
        add_part(&mut exercise, table, folder)?;
    }
    if exercise.parts.iter().all(|part| part.marks == 0.0) {
        return Err(at(&tables[0], "no part has any marks; give at least one part more than 0"));
    }
    Ok(exercise)
}

fn add_part(exercise: &mut ExerciseFile, value: &Value, folder: &Path) -> Parsed<()> {
    let table = value.get_ref().as_table().ok_or_else(|| at(value, "expected a [[parts]] table"))?;
    let keys =
        ["function", "like", "against", "at_least", "marks", "description", "all_or_nothing", "hidden"];
    let [function, like, against, at_least, marks, description, all_or_nothing, hidden] =
        fields(table, keys)?;
    let function =
        function.ok_or_else(|| at(value, "this part needs a name, such as: function = \"mirror\""))?;
    let name = function_name(function)?;
    if exercise.parts.iter().any(|part| part.function == name) {
        return Err(at(function, format!("`{name}` is in an earlier part too; each function has one part")));
    }
    let marks = marks.ok_or_else(|| at(value, "this part needs its marks, such as: marks = 25"))?;
    if !(0.0..=1e6).contains(&number(marks)?) {
        return Err(at(marks, "`marks` must be from 0 to 1,000,000"));
    }
    let mut located = |value: &Value| text(value).map(|form| from_folder(form, folder, &mut exercise.files));
    let requirement = match (like, against, at_least) {
        (Some(like), None, None) => rule(like, &located(like)?)?,
        (None, Some(against), Some(at_least)) => {
            let mut opponents = Vec::new();
            for name in against.get_ref().as_array().map_or(std::slice::from_ref(against), |names| names) {
                opponents.extend(Player::parse_all([located(name)?]).map_err(|error| mistake(name, &error))?);
            }
            let rounds = Settings::new().match_length() as f64;
            if opponents.is_empty() {
                return Err(at(against, "`against` needs an opponent, such as \"@classic\""));
            } else if number(at_least)?.abs() > rounds {
                return Err(at(
                    at_least,
                    format!("a match has {rounds} rounds, so a score is from -{rounds} to {rounds}"),
                ));
            }
            Requirement::Score { opponents, at_least: number(at_least)? }
        }
        (Some(like), ..) => {
            return Err(at(like, "use either `like`, or `against` with `at_least`, but not both"));
        }
        (None, Some(against), None) => {
            return Err(at(against, "`against` needs a score too, such as: at_least = 300"));
        }
        (None, None, Some(score)) => {
            return Err(at(score, "`at_least` needs opponents too, such as: against = [\"@classic\"]"));
        }
        (None, None, None) => return Err(at(value, "this part needs `like`, or `against` with `at_least`")),
    };
    exercise.parts.push(Part {
        function: name,
        requirement,
        marks: number(marks)?,
        description: description.map(text).transpose()?.map(|text| text.trim().into()),
        is_all_or_nothing: all_or_nothing.map_or(Ok(false), switch)?,
        is_hidden: hidden.map_or(Ok(false), switch)?,
    });
    Ok(())
}

fn rule(like: &Value, form: &str) -> Parsed<Requirement> {
    if form.eq_ignore_ascii_case("score_round") {
        return Ok(Requirement::ScoreRound);
    }
    let player = Player::parse(form).map_err(|error| mistake(like, &error))?;
    let builtin = Builtin::named(form.split(':').next().unwrap_or(form)).map(|builtin| builtin.name);
    if let Some(&(_, rule)) = classic::ALL.iter().find(|entry| Some(entry.0) == builtin) {
        return Ok(Requirement::Classic(rule));
    }
    player.backend().map_err(|error| mistake(like, &error))?;
    let table = player.machine().ok().and_then(RuleTable::of);
    let moves = table
        .and_then(|table| Vec::from_iter(table.after.iter().filter_map(|mix| mix.as_pure())).try_into().ok());
    moves.map(Requirement::Table).ok_or_else(|| {
        let name = excerpt(player.name());
        let cause = format!("`{name}` uses chance, or more than the last round, so a call has no one right answer");
        at(like, format!("{cause}. Name a player whose move follows from the last round, or use `against` with `at_least`"))
    })
}

/// Resolves the path in `form`, if there is one, relative to `folder`. The path is also added to `files`.
fn from_folder(form: &str, folder: &Path, files: &mut Vec<PathBuf>) -> String {
    let mut pieces = Vec::from_iter(form.trim().split(':').map(String::from));
    let is_path = |piece: &&mut String| {
        !piece.is_empty() && (folder.join(&**piece).exists() || Path::new(piece).exists())
    };
    if Builtin::named(&pieces[0]).is_none()
        && let Some(piece) = pieces.iter_mut().find(is_path)
    {
        files.push(folder.join(&piece));
        *piece = folder.join(&piece).display().to_string();
    }
    pieces.join(":")
}

fn starter_file(value: &Value, folder: &Path) -> Parsed<PathBuf> {
    let path = folder.join(text(value)?);
    rps_lab_files::read_source(&path).map_err(|error| mistake(value, &error))?;
    may_have_functions(&path)
        .then_some(path)
        .ok_or_else(|| at(value, "a starter file is in C, C++, Java or Python"))
}

/// Checks a function's name. The public [`Grade`](crate::grade::Grade) type needs `&'static str` names, so each
/// distinct name is leaked once.
fn function_name(value: &Value) -> Parsed<&'static str> {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let name = text(value)?;
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_plain || name.len() > 100 {
        return Err(at(
            value,
            "a function's name is a letter, and then up to 99 letters, digits or underscores",
        ));
    } else if RESERVED.split(' ').any(|word| word == name) {
        return Err(at(
            value,
            format!("`{name}` has a meaning of its own in C, C++, Java or Python; choose another name"),
        ));
    }
    let mut kept = KEPT.lock();
    let name = kept.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    kept.insert(name);
    Ok(name)
}

fn mistake(value: &Value, error: &Error) -> Mistake {
    at(value, error.to_string())
}

fn text<'a>(value: &'a Value) -> Parsed<&'a str> {
    value.get_ref().as_str().ok_or_else(|| at(value, "expected text in quotes"))
}

fn switch(value: &Value) -> Parsed<bool> {
    value.get_ref().as_bool().ok_or_else(|| at(value, "expected true or false, without quotes"))
}

fn number(value: &Value) -> Parsed<f64> {
    let number = match value.get_ref() {
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
        }
        DeValue::Float(decimal) => decimal.as_str().parse().ok(),
        _ => None,
    };
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| at(value, "expected a number, without quotes"))
}
