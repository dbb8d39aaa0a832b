//! Runs other people's solutions to the exercises on every input.

mod cases;
mod patience;

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde::Serialize;

use crate::bots::Interpreter;
use crate::error::{Error, Result};
use crate::os::{CommandLine, Ending, RunOptions, folder_entries, has_extension, is_executable, run_once};
use crate::settings::Settings;
use crate::text::{excerpt, printable};
use cases::Case;
pub use cases::Exercise;
use patience::Patience;

const UNCOMPILED: [&str; 6] = ["c", "cc", "cpp", "java", "rs", "go"];

/// How one program did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The program, as it was given.
    pub program: String,
    /// Cases passed.
    pub passed: usize,
    /// Cases in all.
    pub total: usize,
    /// The same, function by function.
    pub functions: Vec<FunctionGrade>,
    /// Every failed case, function by function.
    pub failures: Vec<Failure>,
}

/// How one part of a program did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FunctionGrade {
    /// The function's name; for the judge, the kind of game.
    pub name: &'static str,
    /// Cases passed.
    pub passed: usize,
    /// Cases in all.
    pub total: usize,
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
    /// What went wrong other than the answer: a crash, a time-out or a flood.
    pub problem: Option<String>,
}

/// Grades each of `programs`: an executable, a Python file, a command, or a folder of executables and Python files.
///
/// ```
/// use rps_lab::{Exercise, Settings};
///
/// // Always answering 0 is right for the three ties.
/// let grades = rps_lab::grade(Exercise::Assignment, ["echo 0"], &Settings::new())?;
/// assert_eq!((grades[0].passed, grades[0].total), (3, 171));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn grade(
    exercise: Exercise,
    programs: impl IntoIterator<Item = impl AsRef<str>>,
    settings: &Settings,
) -> Result<Vec<Grade>> {
    settings.validate(u64::MAX)?;
    let mut solutions = Vec::new();
    for program in programs {
        solutions.extend(find_solutions(program.as_ref(), settings)?);
    }
    let cases = cases::of(exercise)?;
    let progress = settings.progress((solutions.len() * cases.len()) as u64);
    let grade_one = |(name, command): (String, CommandLine)| {
        let patience = Mutex::new(Patience::new(settings));
        let order = cases::spread_order(&cases);
        let mut results = settings.in_parallel(&order, |&index| {
            let failure = run_case(&command, &cases[index], &patience, settings)?;
            progress.advance(1);
            Ok((index, failure))
        })?;
        results.sort_by_key(|result| result.0);
        Ok(summarise(name, &cases, results.into_iter().filter_map(|result| result.1).collect()))
    };
    solutions.into_iter().map(grade_one).collect()
}

fn find_solutions(given: &str, settings: &Settings) -> Result<Vec<(String, CommandLine)>> {
    let of_file = |path: &Path| -> Result<CommandLine> {
        let file = CommandLine::of_file(path);
        if !has_extension(path, &["py"]) {
            return Ok(file);
        }
        Ok(CommandLine {
            program: Interpreter::python3()?.path.clone(),
            arguments: vec![file.program.into()],
        })
    };
    let path = Path::new(given);
    if !path.is_dir() {
        if path.is_file() && has_extension(path, &UNCOMPILED) {
            return Err(Error::input(format!(
                "{given} is source code; compile it, and grade the executable"
            )));
        }
        let command = if path.is_file() {
            of_file(path)
        } else {
            CommandLine::parse(given.strip_prefix("cmd:").unwrap_or(given))
        };
        return command
            .and_then(|command| command.locate().map(|_| vec![(given.into(), command)]))
            .map_err(|error| error.at(given));
    }
    let mut found = Vec::new();
    for file in folder_entries(path)? {
        if has_extension(&file, &UNCOMPILED) {
            if !is_executable(&file.with_extension("")) {
                settings.warn(&format!(
                    "{} is not graded; compile it into an executable in the same folder",
                    printable(&file.to_string_lossy())
                ));
            }
        } else if is_executable(&file) || has_extension(&file, &["py"]) {
            found.push((file.display().to_string(), of_file(&file)?));
        } else {
            settings.warn(&format!(
                "{} is not graded; if it is a solution, name it .py or make it executable with chmod +x",
                printable(&file.to_string_lossy())
            ));
        }
    }
    if found.is_empty() {
        return Err(Error::input(format!(
            "{given} holds no executable and no Python file; compile the solutions first"
        )));
    }
    Ok(found)
}

fn run_case(
    command: &CommandLine,
    case: &Case,
    patience: &Mutex<Patience>,
    settings: &Settings,
) -> Result<Option<Failure>> {
    let patience = || patience.lock().unwrap_or_else(PoisonError::into_inner);
    let failure = |actual: &str, problem| Failure {
        function: case.function,
        input: case.input.clone(),
        expected: case.expected.clone(),
        actual: excerpt(actual),
        problem,
    };
    let Some(limit) = patience().limit(case.function) else {
        return Ok(Some(failure("", Some(patience::TIMED_OUT.into()))));
    };
    let started = Instant::now();
    let options = RunOptions {
        input: &case.input,
        memory_bytes: settings.bot_limits().memory_bytes(),
        ..RunOptions::within(limit)
    };
    let run = run_once(command.command(), options, &settings.cancel)?;
    patience().record(case.function, started.elapsed(), run.ending == Ending::TimedOut);
    let problem = match run.ending {
        Ending::Success => None,
        Ending::Failure(_) if case.may_exit_with_error && run.stdout.trim() == case.expected => None,
        Ending::Failure(how) | Ending::Crash(how) => {
            Some(run.stderr.lines().last().map_or(how.clone(), |last| format!("{how}: {last}")))
        }
        Ending::TimedOut => return Ok(Some(failure("", Some(patience::TIMED_OUT.into())))),
        Ending::Flood => Some("flooded its output".into()),
    };
    let answer = run.stdout.trim();
    Ok((problem.is_some() || answer != case.expected).then(|| failure(answer, problem)))
}

fn summarise(program: String, cases: &[Case], failures: Vec<Failure>) -> Grade {
    let functions: Vec<FunctionGrade> = cases
        .chunk_by(|a, b| a.function == b.function)
        .map(|group| {
            let failed = failures.iter().filter(|failure| failure.function == group[0].function).count();
            FunctionGrade { name: group[0].function, passed: group.len() - failed, total: group.len() }
        })
        .collect();
    Grade { program, passed: cases.len() - failures.len(), total: cases.len(), functions, failures }
}
