//! What `rps` asks a harness, and what the harness replies.
//!
//! A request is a line of words, so that C can read it:
//!
//! | Request | Asks the harness to |
//! |---|---|
//! | `call NAME VALUE…` | call a function, whose variables last from one call to the next |
//! | `audit` | report the calls' side effects |
//! | `case SEED MILLISECONDS call NAME VALUE…` | call a function in a fresh copy of the program |
//! | `case SEED MILLISECONDS run TEXT` | run a fresh copy of the whole program on this input |
//!
//! A value is `i` and an integer, `b0` or `b1`, or `s` and UTF-8 text in hexadecimal. `MILLISECONDS` limits the case's
//! processor time, and 0 is no limit. A harness takes cases if `RPS_CASES` is set, and otherwise the other two.
//! If `RPS_STOP_AT_TIME_OUT` is set, it exits after the first case that reaches its limit.
//!
//! A [`Reply`] is a line of JSON. The harness's first line says that it is ready.

use std::fmt::Write;
use std::time::Duration;

use serde::Deserialize;

use super::value::{Coding, Kind, Value};
use crate::program::{Crash, Ending, SideEffects};

pub const MISSING_RETURN: &str = "reached the end of a function without a `return`";

/// A function that will be called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    /// A method is named as in `Game.beats`.
    pub name: String,
    pub parameters: Vec<Kind>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    Call {
        function: String,
        arguments: Vec<Value>,
    },
    /// The whole program's input.
    Run(String),
}

#[derive(Debug, Clone, Copy)]
pub struct CaseRequest<'a> {
    pub question: &'a Question,
    pub seed: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Ready,
    Returned(Value),
    ReturnedNothing,
    /// It returned a value of another type, which the text describes.
    ReturnedOther(String),
    /// An exception, and the line that raised it.
    Raised(String),
    /// The exception of an import whose library is not installed.
    Lacks(String),
    /// The file has no such function, or none that takes these arguments.
    Absent,
    /// The file cannot be run at all. The text follows the file's name.
    Broken(String),
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Flooded,
    /// `None` if the harness cannot tell.
    Audited(Option<SideEffects>),
    /// The harness itself, or a program that has none, ended in this way. It was not sent as a reply.
    #[serde(skip)]
    Ended(Ending),
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Reply {
    pub answer: Answer,
    /// What a case printed on stdout. For a call, that leaves out what the file printed as it loaded.
    #[serde(default)]
    pub printed: String,
    /// The end of a case's stderr.
    #[serde(default)]
    pub errors: String,
    /// How long the case took. Where the harness can tell, this is processor time.
    #[serde(default)]
    pub microseconds: u64,
    /// The statements outside the functions that failed as the file was loaded.
    #[serde(default)]
    pub failed_lines: Vec<Answer>,
}

impl Signature {
    /// Of `name(player, result, own, their)`.
    pub fn of_strategy(name: &str, coding: &Coding) -> Self {
        let [moves, results] =
            [&coding.moves, &coding.results].map(|all| Kind::of_all(all).unwrap_or(Kind::Text));
        Self { name: name.into(), parameters: vec![Kind::Integer, results, moves, moves] }
    }
}

impl CaseRequest<'_> {
    pub(super) fn line(self, limit: Option<Duration>) -> String {
        let question = match self.question {
            Question::Call { function, arguments } => call_line(function, arguments),
            Question::Run(input) => format!("run {}\n", text_word(input)),
        };
        format!("case {} {} {question}", self.seed, limit.map_or(0, |limit| limit.as_millis().max(1)))
    }
}

pub fn call_line(function: &str, arguments: &[Value]) -> String {
    let mut line = format!("call {function}");
    for argument in arguments {
        line.push(' ');
        line += &match argument {
            Value::Integer(number) => format!("i{number}"),
            Value::Boolean(truth) => format!("b{}", u8::from(*truth)),
            Value::Text(text) => text_word(text),
        };
    }
    line + "\n"
}

fn text_word(text: &str) -> String {
    let mut word = String::from("s");
    for byte in text.bytes() {
        write!(word, "{byte:02x}").expect("a string can always be written to");
    }
    word
}

impl Reply {
    pub fn of(answer: Answer) -> Self {
        Self {
            answer,
            printed: String::new(),
            errors: String::new(),
            microseconds: 0,
            failed_lines: Vec::new(),
        }
    }

    /// Every way to end becomes an [`Answer::Ended`].
    pub fn parse(line: &str) -> Option<Self> {
        let reply: Self = serde_json::from_str(line).ok()?;
        let ending = match reply.answer {
            Answer::Exited(0) => Ending::Success,
            Answer::Exited(status) => Ending::Failure(format!("exited with status {status}")),
            Answer::Signalled(signal) => ending_by(signal),
            Answer::TimedOut => Ending::TimedOut,
            Answer::Flooded => Ending::Flood,
            _ => return Some(reply),
        };
        Some(Self { answer: Answer::Ended(ending), ..reply })
    }
}

#[cfg(unix)]
fn ending_by(signal: i32) -> Ending {
    let exit = crate::os::Exit::by_signal(signal);
    Ending::Crash(exit.crash(), exit.to_string())
}

#[cfg(not(unix))]
fn ending_by(signal: i32) -> Ending {
    Ending::Crash(Crash::Other, format!("was killed by signal {signal}"))
}

impl Answer {
    /// Whether compiled code reached the end of a function without a `return`, or returned a variable that was never
    /// set.
    pub fn is_arbitrary(&self) -> bool {
        match self {
            Answer::Returned(Value::Integer(number)) => Value::is_arbitrary(*number),
            Answer::Ended(Ending::Crash(Crash::Trapped, _)) => true,
            _ => false,
        }
    }
}
