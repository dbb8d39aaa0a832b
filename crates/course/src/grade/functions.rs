//! Finds an exercise's functions in a student's file, and builds a program that calls them.

use std::path::Path;

use rps_lab_bots::{CommandProgram, Definitions, NumberedFunction, build_calls, tokens};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::{listed, printable, suggestion};
use rps_lab_files::{FileKind, is_java, is_python, name_of, read_source};
use rps_lab_runs::players::{Functions, may_have_functions};

use super::answers::Answers;
use super::solutions::Solution;
use crate::file::{ExerciseFile, Part};
use crate::starter::{KEEP_MAIN, StarterLanguage};

/// Notes in `answers` which functions are missing, and whether `main` was changed.
pub fn build(
    solution: &Solution,
    exercise: &ExerciseFile,
    answers: &mut Answers,
    run: &RunContext,
) -> Result<CommandProgram> {
    let origin = solution.origin()?;
    let (path, name) = (&origin.main, printable(&name_of(&origin.main)));
    if solution.is_command() || !may_have_functions(path) {
        return Err(Error::input(format!(
            "{name} is not a C, C++, Java or Python source file, so its functions cannot be called"
        )));
    }
    let source = read_source(path).map_err(|error| Error::input(origin.shorten_paths(&error.to_string())))?;
    let found = Functions::read(path)?;
    if let Some(mistake) = &found.mistake {
        return Err(Error::input(format!("{name} has a syntax error ({})", printable(mistake))));
    }
    let compiled = if is_python(path) { None } else { Some(with_companions(path)?) };
    let mut functions = Vec::new();
    for (number, part) in (1..).zip(&exercise.parts) {
        let arity = part.parameters().len();
        let can_be_called = match &compiled {
            Some(found) => found.taking(arity).contains(&part.function),
            None => found.defines(part.function) || may_import(&source, part.function),
        };
        if can_be_called {
            functions.push(NumberedFunction { number, name: part.function, arity });
        } else {
            answers.missing.insert(part.function.into(), why_missing(part, &found, exercise, path));
        }
    }
    answers.notes.extend(note_on_main(path, &source, exercise)?);
    build_calls(origin, &functions, run)
}

/// A function may be declared in the student's `rules.h`, and defined in the `rules.cpp` that is built with it.
fn with_companions(path: &Path) -> Result<Definitions> {
    let mut found = Definitions::read(path)?;
    for header in &found.headers {
        let source = header.with_extension(path.extension().unwrap_or_default());
        found
            .functions
            .extend(Definitions::read(&source).into_iter().flat_map(|companion| companion.functions));
    }
    Ok(found)
}

fn may_import(python: &str, name: &str) -> bool {
    let imports = python.lines().filter_map(|line| line.strip_prefix("from ")?.split_once(" import "));
    imports.flat_map(|(_, names)| names.split([' ', ','])).any(|word| ["*", "(", name].contains(&word))
}

/// A sentence on why the part's function cannot be called. If it seems to have been renamed, the sentence
/// gives the new name.
fn why_missing(part: &Part, found: &Functions, exercise: &ExerciseFile, path: &Path) -> String {
    let (name, count) = (part.function, part.parameters().len());
    if found.defines(name) {
        let and_static = if is_java(path) { "be static, " } else { "" };
        return format!(
            "`{name}` cannot be called. It has to {and_static}take {count} integers and return an integer."
        );
    }
    // `strategy4` is not a renamed `strategy1`, but `st1` may be.
    let number = |name: &str| name.trim_start_matches(|c: char| !c.is_ascii_digit()).to_owned();
    let is_candidate = |other: &&str| {
        let has_other_number = !number(other).is_empty() && number(other) != number(name);
        *other != "main" && !has_other_number && exercise.parts.iter().all(|part| part.function != *other)
    };
    let hint = suggestion(name, found.names().filter(is_candidate));
    let compiled = Definitions::read(path).ok().filter(|_| !is_python(path));
    let alike = compiled
        .as_ref()
        .map_or_else(|| if count == 4 { found.strategies() } else { Vec::new() }, |all| all.taking(count));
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

/// A note if the student changed `main`. Without the teacher's own starter file, this can be checked only for
/// a file that came from `rps starter`.
fn note_on_main(path: &Path, source: &str, exercise: &ExerciseFile) -> Result<Option<String>> {
    let starter = match (&exercise.starter, StarterLanguage::of(path)) {
        (Some(starter), _) if FileKind::of(starter) == FileKind::of(path) => {
            read_source(starter).map_err(|error| Error::system(error.to_string()))?
        }
        (_, Some(language)) if source.contains(KEEP_MAIN) => exercise.generated_starter(language),
        _ => return Ok(None),
    };
    let (given, own) = (main_of(path, &starter), main_of(path, source));
    Ok(match own.is_empty() {
        _ if given == own || given.is_empty() => None,
        true => Some("the file has no `main` function. Copy it back from the starter file".into()),
        false => Some("`main` differs from the one in the starter file. Copy it back from there".into()),
    })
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
