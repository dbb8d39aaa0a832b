//! The exercise file as students may have it.

use std::fmt::Write;

use rps_lab_bots::calls::{Coding, Question, Value};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Round;
use rps_lab_core::machine::{Mix, RuleTable};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::printable;
use rps_lab_runs::players::Player;
use rps_lab_runs::players::chance::is_builtin;

use super::{Case, ExerciseFile, Expected, Part, Requirement, Target};

impl ExerciseFile {
    /// The text of an exercise file for students, which needs none of the teacher's files.
    ///
    /// It is written afresh. It holds the answers of the open cases, and of a hidden part only the name and the marks.
    pub fn for_students(&self, settings: &Settings) -> Result<String> {
        let mut text = String::new();
        add(&mut text, "title", quoted(&self.title));
        self.description.iter().for_each(|description| add(&mut text, "description", quoted(description)));
        if self.is_through_main {
            add(&mut text, "through_main", true);
        }
        if !self.gives_hints {
            add(&mut text, "hints", false);
        }
        for part in &self.with_answers(settings)?.parts {
            text += "\n[[parts]]\n";
            add(&mut text, if part.is_function { "function" } else { "name" }, quoted(&part.name));
            add(&mut text, "marks", part.marks);
            if !part.is_by_hand() && (part.is_hidden || part.cases.iter().all(|case| case.is_hidden)) {
                add(&mut text, "hidden", true);
            } else {
                add_open_part(&mut text, part)?;
            }
        }
        Ok(text)
    }
}

fn add_open_part(text: &mut String, part: &Part) -> Result<()> {
    if part.is_all_or_nothing {
        add(text, "all_or_nothing", true);
    }
    let description = part.description.iter().filter(|_| !part.is_hidden);
    description.for_each(|description| add(text, "description", quoted(description)));
    part.random_in.iter().for_each(|language| add(text, "random_in", quoted(language)));
    if part.coding != Coding::default()
        && !matches!(part.requirement, Requirement::Listed | Requirement::ByHand)
    {
        add(text, "moves", list(&part.coding.moves));
        add(text, "results", list(&part.coding.results));
    }
    if !part.parameters.is_empty() {
        add(text, "parameters", texts(&part.parameters));
    }
    match &part.requirement {
        Requirement::Classic(name, _) => add(text, "like", quoted(name)),
        Requirement::ScoreRound => add(text, "like", quoted("score_round")),
        Requirement::ByHand => add(text, "by_hand", true),
        Requirement::Judge => add(text, "like", quoted("judge")),
        Requirement::InvalidMoves => add(text, "like", quoted("invalid_moves")),
        Requirement::Table([first, second]) if first == second => {
            let rules = Round::all().map(|last| format!("{}={}", last.letters(), first[last.index()]));
            add(text, "like", quoted(&format!("react:{}", rules.join(","))));
        }
        Requirement::Score(Target { opponents, at_least, partial_from }) => {
            add(text, "against", texts(&Result::<Vec<_>>::from_iter(opponents.iter().map(form_of))?));
            add(text, "at_least", at_least);
            partial_from.iter().for_each(|score| add(text, "partial_from", score));
        }
        Requirement::Table(_) | Requirement::Listed | Requirement::Withheld => {
            let open = part.cases.iter().filter(|case| !case.is_hidden);
            add(text, "cases", format!("[\n{}]", String::from_iter(open.map(case_line))));
        }
    }
    Ok(())
}

fn case_line(case: &Case) -> String {
    let question = match &case.question {
        Question::Call { arguments, .. } => format!("arguments = {}", list(arguments)),
        Question::Run(input) => format!("input = {}", quoted(input)),
    };
    let answer = case.expected.as_ref().map(|expected| match expected {
        Expected::Returns(value) => format!(", returns = {}", written(value)),
        Expected::Prints(text) => format!(", prints = {}", quoted(text)),
    });
    format!("    {{ {question}{} }},\n", answer.unwrap_or_default())
}

/// A built-in goes by its name, and a file of the teacher's by its rules.
fn form_of(opponent: &Player) -> Result<String> {
    if is_builtin(opponent.form()) {
        return Ok(opponent.form().into());
    }
    let name = printable(opponent.name());
    let rules = opponent.machine().ok().and_then(RuleTable::of).and_then(|table| {
        let word = |mix: Mix| match mix.as_pure() {
            Some(thrown) => Some(thrown.word()),
            None => (mix == Mix::uniform()).then_some("random"),
        };
        let rule = |last: Round| Some(format!(",{}={}", last.letters(), word(table.after[last.index()])?));
        Some(format!("open={}{}", word(table.open)?, Option::<String>::from_iter(Round::all().map(rule))?))
    });
    rules.map(|rules| format!("{}=react:{rules}", name.replace(['=', ':', '/'], "_"))).ok_or_else(|| {
        Error::input(format!(
            "the students' copy cannot hold the opponent {name}, because its move does not follow from the last round \
             alone. Mark its part as `hidden`, or give students that opponent's file and your own exercise file"
        ))
    })
}

fn add(text: &mut String, key: &str, value: impl std::fmt::Display) {
    writeln!(text, "{key} = {value}").expect("a string can always be written to");
}

/// Everything but plain ASCII is escaped, since reading an exercise file straightens curly quotes and odd spaces.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        ' '..='~' => c.into(),
        _ if c.is_alphanumeric() => c.into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

fn texts(texts: &[String]) -> String {
    list(&Vec::from_iter(texts.iter().cloned().map(Value::Text)))
}

fn written(value: &Value) -> String {
    if let Value::Text(text) = value { quoted(text) } else { value.to_string() }
}

fn list(values: &[Value]) -> String {
    format!("[{}]", Vec::from_iter(values.iter().map(written)).join(", "))
}
