//! A grade in words, for the student.

use rps_lab_core::text::{counted, excerpt, listed, printable};

use crate::grade::{
    Adjustment, Failure, FccOpponent, FccTest, FunctionGrade, Grade, LATE_PENALTY, PERCENT_NEEDED,
    to_hundredths,
};
pub use crate::grade::{shown_score, shown_win_rate as win_rate};

/// How many failed cases are shown for each function.
const FAILURES_SHOWN: usize = 3;
/// Near its top, all feedback has a line that starts in one of these two ways.
const MARK: &str = "Mark: ";
const NO_MARK: &str = "There is no mark yet";

/// The mark, then for each function what its failures have in common, and a few of them.
pub fn feedback(grade: &Grade) -> String {
    feedback_under(&grade.student, grade)
}

pub(crate) fn feedback_under(heading: &str, grade: &Grade) -> String {
    let mut paragraphs = vec![format!("{}\n{}", printable(heading), overview(grade))];
    if grade.problem.is_none() {
        for function in grade.functions.iter().filter(|function| !function.by_hand) {
            paragraphs.push(format!("{}: {}", printable(&function.name), on_function(grade, function)));
        }
    }
    paragraphs.join("\n\n") + "\n"
}

/// Whose feedback `text` is, if it is feedback.
pub(crate) fn student_of(text: &str) -> Option<&str> {
    let gives_mark =
        |line: &str| line.starts_with(MARK) && line.contains(" out of 100.") || line.starts_with(NO_MARK);
    text.lines().next().filter(|_| text.lines().skip(1).take(2).any(gives_mark))
}

fn overview(grade: &Grade) -> String {
    on_mark(grade) + &remarks(grade)
}

/// The overview at the top of the feedback, without the mark if that would reveal the result of a hidden
/// part.
pub fn public_overview(grade: &Grade) -> String {
    match grade.problem.is_none()
        && grade.functions.iter().any(|function| function.hidden)
        && (grade.unjudged.is_none() || grade.waits_for_teacher())
    {
        true => format!("Some parts are hidden until the marks are published.{}", remarks(grade)),
        false => overview(grade),
    }
}

fn remarks(grade: &Grade) -> String {
    let notes = grade.notes.iter().map(|note| format!("\nNote: {}.", printable(note)));
    let warnings = grade.warnings.iter().map(|warning| format!("\nThe compiler warns: {warning}."));
    let penalty =
        grade.late_penalty.map(|lost| format!("\nThe work was late, so {lost} is taken off the mark."));
    let adjustments = grade.adjustments.iter().map(|one| format!("\n{}", on_adjustment(grade, one)));
    penalty.into_iter().chain(adjustments).chain(notes).chain(warnings).collect()
}

fn on_adjustment(grade: &Grade, Adjustment { part, marks, comment }: &Adjustment) -> String {
    let worth = |name: &str| grade.functions.iter().find(|one| one.name == name).map_or(0.0, |one| one.marks);
    let change = match (part.as_deref(), marks.map(to_hundredths)) {
        (Some(LATE_PENALTY), Some(marks)) => format!("Your teacher has set the late penalty to {marks}."),
        (Some(name), Some(marks)) => {
            format!("Your teacher has given {} {marks} of {}.", printable(name), to_hundredths(worth(name)))
        }
        (Some(name), None) => format!("Your teacher says of {}:", printable(name)),
        (None, Some(marks)) if marks < 0.0 => format!("Your teacher has taken {} off the mark.", -marks),
        (None, Some(marks)) => format!("Your teacher has added {marks} to the mark."),
        (None, None) => "Your teacher says:".into(),
    };
    change + &String::from_iter(comment.lines().map(|line| format!("\n    {}", printable(line))))
}

fn on_mark(grade: &Grade) -> String {
    if let Some(reason) = &grade.unjudged {
        let reason = Vec::from_iter(reason.lines().map(printable)).join("\n    ");
        if !grade.waits_for_teacher() {
            return format!(
                "{NO_MARK}. This work could not be judged, because {reason}. Please tell your teacher."
            );
        }
    }
    let mark = match &grade.unjudged {
        Some(reason) => format!("{NO_MARK}, because {}.", printable(reason)),
        None => format!("{MARK}{} out of 100.", grade.mark),
    };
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
    let is_even =
        parts > 1 && grade.functions.iter().all(|one| one.marks == grade.functions[0].marks && !one.by_hand);
    let weights =
        if is_even { format!("Each of the {parts} parts counts the same.") } else { marks_by_part(grade) };
    format!("{mark} {program} passes {passed} of {total} cases. {weights}")
}

fn marks_by_part(grade: &Grade) -> String {
    let part = |one: &FunctionGrade| {
        format!("{} of {} for {}", to_hundredths(one.earned), to_hundredths(one.marks), one.name)
    };
    let marked = Vec::from_iter(grade.functions.iter().filter(|one| !one.earned.is_nan()).map(part));
    if marked.is_empty() { String::new() } else { format!("It earns {}.", listed(&marked)) }
}

pub fn on_function(grade: &Grade, function: &FunctionGrade) -> String {
    with_failures(grade, function, FAILURES_SHOWN)
}

/// How the function did, with up to `most` of its failures.
pub fn with_failures(grade: &Grade, function: &FunctionGrade, most: usize) -> String {
    let failures = grade.failures_of(function);
    if let Some(test) = &grade.fcc
        && let Some(opponent) = test.opponents.iter().find(|opponent| opponent.name == function.name)
    {
        return on_opponent(test, opponent, failures.first().copied());
    }
    if function.by_hand {
        return "your teacher marks it by hand.".into();
    } else if let Some(reason) = &function.unjudged {
        return format!("it could not be judged, because {}.", printable(reason));
    } else if let Some(why) = &function.missing {
        return why.clone();
    } else if function.share.is_some() {
        return on_score(function, failures.first().copied());
    } else if failures.is_empty() {
        return if function.total == 1 {
            "its case passes.".into()
        } else {
            format!("all {} cases pass.", function.total)
        };
    }
    let no_marks =
        if function.all_or_nothing { " This part earns marks only if every case passes." } else { "" };
    if function.hidden {
        let (passed, total) = (function.passed, function.total);
        return format!("{passed} of {total} cases pass.{no_marks} The cases of this part are hidden.");
    }
    let pattern =
        function.pattern.as_ref().map_or(String::new(), |pattern| format!("; {}", printable(pattern)));
    let mut lines = vec![format!("{} of {} cases pass{pattern}.{no_marks}", function.passed, function.total)];
    let (hidden, open): (Vec<&Failure>, Vec<&Failure>) = failures.iter().partition(|failure| failure.hidden);
    let (shown, others) = open.split_at(most.min(open.len()));
    lines.extend(shown.iter().map(|failure| on_failure(failure)));
    if !others.is_empty() && most > 1 {
        lines.push(format!("  And {}.", counted(others.len() as u64, "more failure")));
    }
    if !hidden.is_empty() {
        lines.push(format!("  It fails {}.", counted(hidden.len() as u64, "hidden case")));
    }
    if shown.iter().any(|failure| !failure.possible) {
        lines.push(
            "  Use only the player's number and the result to decide who won, even if the two moves say otherwise.".into(),
        );
    }
    lines.join("\n")
}

fn on_score(function: &FunctionGrade, failure: Option<&Failure>) -> String {
    let problem = failure.and_then(|failure| failure.problem.as_deref()?.lines().next()).map(printable);
    match (function.score.map(shown_score), failure) {
        (_, None) if function.hidden => "it reaches the score that is needed.".into(),
        (_, Some(_)) if function.hidden => {
            "it does not reach the score that is needed. The details are hidden.".into()
        }
        (Some(score), None) => format!("it scores {score} a match, which is enough."),
        (Some(score), Some(Failure { situation, expected, .. })) => {
            let why = problem.map(|problem| format!(" Also, {problem}.")).unwrap_or_default();
            let share = function.share.filter(|&share| share > 0.0 && !function.all_or_nothing);
            let share = share
                .map(|share| format!(" That earns {:.0}% of its marks.", 100.0 * share))
                .unwrap_or_default();
            format!(
                "it scores {score} a match {}, and it needs {expected}.{share}{why}",
                printable(situation)
            )
        }
        (None, _) => format!("it cannot play: {}.", problem.unwrap_or_default()),
    }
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
        "The test plays {} in that order, with nothing reset between them. You must win {PERCENT_NEEDED}% of \
         the rounds against each of them. Ties do not count.",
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
    let (detail, problem) = (&failure.detail, failure.problem.as_deref().map(printable));
    if let (Some(call), true) = (&failure.call, detail.wants_value) {
        if detail.miss.is_only_printed {
            let answer = excerpt(&failure.expected);
            return format!(
                "  - `{call}` returned nothing.\n    You printed {answer}, which is right, but the function has to `return` it."
            );
        }
        let returned =
            detail.returned.as_deref().or(Some(failure.actual.as_str()).filter(|actual| !actual.is_empty()));
        let outcome = problem.unwrap_or_else(|| format!("returned {}", returned.unwrap_or("nothing")));
        return format!("  - `{call}` {outcome}.\n    {}.", detail.reason);
    }
    let on_one_line = |text: &str| excerpt(&text.trim_end().replace('\n', " / "));
    let subject = match (&failure.call, failure.situation.as_str()) {
        (Some(call), _) => format!("`{call}`"),
        (None, _) if failure.input.is_empty() => "With no input".into(),
        (None, "") => format!("Input `{}`", on_one_line(&failure.input)),
        (None, situation) => format!("Input `{}`: {situation}", on_one_line(&failure.input)),
    };
    let outcome = match (&problem, detail.miss.printed.as_str()) {
        (Some(problem), _) => problem.clone(),
        (None, "") => "printed nothing".into(),
        (None, printed) => format!("printed `{}`", on_one_line(printed)),
    };
    let subject =
        format!("  - {subject}{}.", if failure.possible { "" } else { " (a round that cannot happen)" });
    let is_near = problem.is_none() && !detail.is_another_answer;
    let difference = first_difference(&failure.expected, &detail.miss.printed).filter(|_| is_near);
    match difference {
        // The starts of two long texts may look the same.
        Some(lines) if failure.expected.contains('\n') => {
            format!("{subject}\n    What you print first differs {lines}")
        }
        _ => format!(
            "{subject}\n    The answer is `{}`, but your {} {outcome}.{}",
            on_one_line(&failure.expected),
            if failure.call.is_some() { "function" } else { "program" },
            difference.map(|lines| format!("\n    They first differ {lines}")).unwrap_or_default()
        ),
    }
}

/// The end of a sentence on where two texts first differ, and then those lines with a mark under the place.
/// `None` if the texts have no start in common.
fn first_difference(expected: &str, printed: &str) -> Option<String> {
    /// The characters that are shown on each side of the place.
    const CONTEXT: usize = 30;
    let shared =
        expected.chars().zip(printed.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    let before = &expected[..shared];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let start = before.char_indices().rev().nth(CONTEXT).map_or(0, |(at, _)| at).max(line_start);
    let shown = |text: &str| {
        let after = String::from_iter(text[shared..].chars().take_while(|&c| c != '\n').take(CONTEXT));
        printable(&(text[start..shared].to_owned() + &after))
    };
    let line = if expected.contains('\n') {
        format!(" in line {}", before.matches('\n').count() + 1)
    } else {
        String::new()
    };
    let indent = " ".repeat(textwrap::core::display_width(&printable(&before[start..])));
    (shared > 0).then(|| {
        format!(
            "here{line}:\n      answer: {}\n      yours:  {}\n              {indent}^",
            shown(expected),
            shown(printed)
        )
    })
}
