//! Sentences for a student that come from reading their file as text. No mark depends on them.

use std::path::Path;

use rps_lab_bots::calls::Kind;
use rps_lab_bots::{Definitions, tokens};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{listed, printable, suggestion};
use rps_lab_files::{FileKind, code_in, is_java, is_python, read_source};
use rps_lab_runs::players::Functions;

use crate::file::{ExerciseFile, Part};
use crate::starter::{KEEP_MAIN, StarterLanguage};

/// A sentence on why the part's function cannot be called. If it seems to have been renamed, the sentence
/// gives the new name. `refusal` is what the compiler said of a call, if it said anything.
pub fn why_missing(part: &Part, exercise: &ExerciseFile, path: &Path, refusal: Option<&str>) -> String {
    let name = part.name.as_str();
    let kinds = part.signature().map(|signature| signature.parameters).unwrap_or_default();
    let Ok(found) = Functions::read(path) else { return format!("There is no function `{name}`.") };
    let compiled = Definitions::read(path).ok().filter(|_| !is_python(path));
    if found.defines(name) {
        let undefined = refusal.and_then(|message| message.lines().find(|line| line.contains("undefined")));
        return match undefined.and_then(|line| line.rsplit(": ").next()) {
            Some(cause) => format!("`{name}` does not build: {cause}."),
            None => format!("`{name}` cannot be called. It has to take {}.", in_words(&kinds)),
        };
    }
    // `strategy4` is not a renamed `strategy1`, but `st1` may be.
    let number = |name: &str| name.trim_start_matches(|c: char| !c.is_ascii_digit()).to_owned();
    let is_candidate = |other: &&str| {
        let has_other_number = !number(other).is_empty() && number(other) != number(name);
        *other != "main" && !has_other_number && exercise.parts.iter().all(|part| part.name != *other)
    };
    let hint = suggestion(name, found.names().filter(is_candidate));
    let alike = match &compiled {
        Some(all) => all.taking(kinds.len()),
        None if part.is_strategy() => found.strategies(),
        None => Vec::new(),
    };
    let alike =
        Vec::from_iter(alike.into_iter().filter(is_candidate).map(|other| format!("`{}`", printable(other))));
    let candidates = match hint.split('`').nth(1) {
        Some(near) => format!("`{}`", printable(near)),
        None if alike.is_empty() => return format!("There is no function `{name}`."),
        None => listed(&alike),
    };
    format!(
        "There is no function `{name}`, but the file has {candidates}. If you renamed it, change the name back."
    )
}

fn in_words(parameters: &[Kind]) -> String {
    let noun = |kind: &Kind| match kind {
        Kind::Integer | Kind::WideInteger => "integer",
        Kind::Boolean => "boolean",
        Kind::Text | Kind::Letter => "string",
    };
    let runs = parameters.chunk_by(|a, b| noun(a) == noun(b));
    match Vec::from_iter(runs.map(|run| rps_lab_core::text::counted(run.len() as u64, noun(&run[0])))) {
        none if none.is_empty() => "no arguments".into(),
        some => listed(&some),
    }
}

/// A note if the student changed `main`. Without the teacher's own starter file, this can be checked only for
/// a file that came from `rps starter`.
pub fn note_on_main(path: &Path, exercise: &ExerciseFile) -> Result<Option<String>> {
    let source = code_in(path);
    let starter = match (&exercise.starter, StarterLanguage::of(path)) {
        _ if !exercise.has_only_functions() => return Ok(None),
        (Some(starter), _) if FileKind::of(starter) == FileKind::of(path) => {
            read_source(starter).map_err(|error| Error::system(error.to_string()))?
        }
        // The students' copy of an exercise gives another `main`, as did an earlier release, which wrote no label.
        (_, Some(language)) if source.contains(KEEP_MAIN) && is_starter_of(&source, exercise) => {
            exercise.generated_starter(language)
        }
        _ => return Ok(None),
    };
    let (given, own) = (main_of(path, &starter), main_of(path, &source));
    Ok(match own.is_empty() {
        _ if given == own || given.is_empty() => None,
        true => Some("the file has no `main` function. Copy it back from the starter file".into()),
        false => Some("`main` differs from the one in the starter file. Copy it back from there".into()),
    })
}

fn is_starter_of(source: &str, exercise: &ExerciseFile) -> bool {
    crate::starter::exercise_label(source).is_some() && exercise.parts.iter().all(|part| !part.is_hidden)
}

/// The code of `main`, without comments and white space. In Python, the block under `if __name__` counts too.
fn main_of(path: &Path, source: &str) -> String {
    if !is_python(path) {
        let main = Definitions::of_source(source, is_java(path)).main.map_or("", |place| &source[place]);
        return tokens(main).map(|token| token.as_str().trim()).collect();
    }
    let mut is_in_main = false;
    let code = source.lines().map(|line| line.split('#').next().unwrap_or(line)).filter(|line| {
        if line.starts_with(|c: char| !c.is_whitespace()) {
            is_in_main = line.starts_with("def main(") || line.starts_with("if __name__");
        }
        is_in_main
    });
    code.flat_map(str::split_whitespace).collect::<String>().replace('\'', "\"")
}
