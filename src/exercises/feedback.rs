//! A grade in words, for the student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::destination::{check_all_writable, is_inside};
use crate::error::{Error, Result};
pub use crate::exercises::grade::shown_win_rate as win_rate;
use crate::exercises::grade::{Failure, FccOpponent, FccTest, FunctionGrade, Grade, Grading, PERCENT_NEEDED};
use crate::text::{counted, listed, printable};

/// For each function.
const FAILURES_SHOWN: usize = 3;
/// In bytes. File systems allow 255.
const LONGEST_NAME: usize = 200;

/// The mark, then for each function what its failures have in common, and a few of them.
pub fn feedback(grade: &Grade) -> String {
    let mut paragraphs = vec![format!("{}\n{}", printable(&grade.student), overview(grade))];
    if grade.problem.is_none() {
        for function in &grade.functions {
            paragraphs.push(format!("{}: {}", function.name, on_function(grade, function)));
        }
    }
    paragraphs.join("\n\n") + "\n"
}

/// Makes `folder`, and gives the file in it for each student's feedback. `programs` are those being graded.
pub fn prepare_feedback(folder: &Path, grading: &Grading, programs: &[String]) -> Result<Vec<PathBuf>> {
    if let Some(class) = grading.classes().iter().find(|class| is_inside(folder, class)) {
        return Err(Error::input(format!(
            "{} is inside {}, where feedback would mix with the students' work; choose a folder outside it",
            folder.display(),
            class.display()
        )));
    }
    std::fs::create_dir_all(folder).map_err(|cause| Error::file("write", folder, cause))?;
    let notes = Vec::from_iter(feedback_names(&grading.students()).iter().map(|name| folder.join(name)));
    check_all_writable(&Vec::from_iter(notes.iter().map(PathBuf::as_path)), programs)?;
    Ok(notes)
}

/// A safe file name for each student's [`feedback`], in order. No two differ only in case.
///
/// ```
/// assert_eq!(rps_lab::report::feedback_names(&["Zoë", "../a", "zoë"]), ["Zoë.txt", "_a.txt", "zoë (2).txt"]);
/// ```
pub fn feedback_names(students: &[impl AsRef<str>]) -> Vec<String> {
    let (mut names, mut taken) = (Vec::new(), HashSet::new());
    for student in students {
        let safe = printable(student.as_ref()).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
        let safe = safe.trim_start_matches(['.', '-', ' ']);
        let stem = if safe.is_empty() { "_" } else { &safe[..safe.floor_char_boundary(LONGEST_NAME)] };
        let (mut name, mut number) = (format!("{stem}.txt"), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem} ({number}).txt");
        }
        names.push(name);
    }
    names
}

pub fn overview(grade: &Grade) -> String {
    let notes = grade.notes.iter().map(|note| format!("\nNote: {}.", printable(note)));
    let warnings = grade.warnings.iter().map(|warning| format!("\nThe compiler warns: {warning}."));
    on_mark(grade) + &String::from_iter(notes.chain(warnings))
}

fn on_mark(grade: &Grade) -> String {
    let mark = format!("Mark: {} out of 100.", grade.mark);
    if let Some(problem) = &grade.problem {
        let lines: Vec<String> = problem.lines().map(printable).collect();
        return format!("{mark} Nothing could be tested, because {}", lines.join("\n    "));
    }
    if let Some(test) = &grade.fcc {
        let sentences = [will_it_pass(test), format!("{mark} {}", fcc_rule(test))];
        return Vec::from_iter(sentences.iter().chain(&test.notes).map(|line| printable(line))).join("\n");
    }
    let program = printable(grade.file.as_deref().unwrap_or("Your program"));
    let (passed, total, parts) = (grade.passed, grade.total, grade.functions.len());
    format!("{mark} {program} passes {passed} of {total} cases. Each of the {parts} parts counts the same.")
}

pub fn on_function(grade: &Grade, function: &FunctionGrade) -> String {
    let failures = grade.failures_of(function);
    if let Some(test) = &grade.fcc
        && let Some(opponent) = test.opponents.iter().find(|opponent| opponent.name == function.name)
    {
        return on_opponent(test, opponent, failures.first().copied());
    }
    if failures.is_empty() {
        return format!("all {} cases pass.", function.total);
    }
    let pattern =
        function.pattern.as_ref().map_or(String::new(), |pattern| format!("; {}", printable(pattern)));
    let mut lines = vec![format!("{} of {} cases pass{pattern}.", function.passed, function.total)];
    let (shown, others) = failures.split_at(FAILURES_SHOWN.min(failures.len()));
    lines.extend(shown.iter().map(|failure| on_failure(failure)));
    if !others.is_empty() {
        lines.push(format!("  And {}.", counted(others.len() as u64, "more failure")));
    }
    if shown.iter().any(|failure| !failure.possible) {
        lines.push(
            "  Go by `player` and `result` alone to tell who won, even where the moves disagree.".into(),
        );
    }
    lines.join("\n")
}

pub fn will_it_pass(test: &FccTest) -> String {
    let answer = match test.passes {
        0 => "No",
        passes if passes == test.runs => "Yes",
        passes if 2 * passes > test.runs => "Probably, but not every time",
        _ => "Only with luck",
    };
    // Rounded outwards, so that the interval stays true.
    let (low, high) = ((100.0 * test.ci95[0]).floor(), (100.0 * test.ci95[1]).ceil());
    format!(
        "{answer}: it passed freeCodeCamp's test in {} of {}. The chance of passing is {low}% to {high}% \
         (95% interval, seed {}).",
        test.passes,
        counted(test.runs as u64, "run"),
        test.seed
    )
}

pub fn fcc_rule(test: &FccTest) -> String {
    let names = Vec::from_iter(test.opponents.iter().map(|opponent| opponent.name));
    format!(
        "The test plays {} in that order, with nothing reset between them. It wants {PERCENT_NEEDED}% of the \
         untied rounds against each.",
        listed(&names)
    )
}

/// What happened in the worst game against one of freeCodeCamp's opponents.
pub fn worst_game(failure: &Failure) -> String {
    printable(&failure.problem.clone().unwrap_or_else(|| format!("its worst game gave {}", failure.actual)))
}

fn on_opponent(test: &FccTest, opponent: &FccOpponent, failure: Option<&Failure>) -> String {
    let runs = format!("passed in {} of {}", opponent.passes, counted(test.runs as u64, "run"));
    let rate = opponent.win_rate.map(|rate| format!(", with a win rate of {}", win_rate(rate)));
    let worst = failure.map(|failure| format!("; {}", worst_game(failure)));
    format!("{runs}{}{}.", rate.unwrap_or_default(), worst.unwrap_or_default())
}

fn on_failure(failure: &Failure) -> String {
    let outcome = match (&failure.problem, failure.actual.as_str()) {
        (Some(problem), _) => printable(problem),
        (None, "") => "printed nothing".into(),
        (None, actual) => format!("printed `{actual}`"),
    };
    format!(
        "  - Input `{}`: {}{}.\n    The answer is `{}`, but your program {outcome}.",
        failure.input.trim_end().replace('\n', " / "),
        failure.situation,
        if failure.possible { "" } else { " (a round that cannot happen)" },
        failure.expected,
    )
}
