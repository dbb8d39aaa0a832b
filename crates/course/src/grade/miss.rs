//! Whether a reply passes its case, and if not, how it fails.

use rps_lab_bots::MISSING_RETURN;
use rps_lab_bots::calls::{Answer, Reply, Value};
use rps_lab_bots::program::{Crash, Ending};
use serde::{Deserialize, Serialize};

use super::prompts::Prompts;
use crate::file::{Case, Expected};

pub const NEVER_ENDS: &str = "never ends";
const ARBITRARY: &str =
    "returned garbage, from a variable that was never set or from a path with no `return`";

/// How a case was failed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Miss {
    /// The wrong answer, as plain text.
    pub printed: String,
    /// The wrong answer, if it is a value that was returned.
    pub returned: Option<Value>,
    /// A crash, a time-out or too much output. It completes the sentence "Your program ...".
    pub problem: Option<String>,
    pub has_timed_out: bool,
    /// It would have passed with prompts ignored.
    pub is_only_prompts: bool,
    /// The function printed the right answer, and returned nothing.
    pub is_only_printed: bool,
}

impl Miss {
    pub fn because(problem: impl Into<String>) -> Self {
        Self { problem: Some(problem.into()), ..Self::default() }
    }

    /// `None` if `reply` passes `case`.
    pub fn of(case: &Case, reply: &Reply, prompts: &Prompts) -> Option<Self> {
        let printed = Expected::tidied(&reply.printed);
        let (wanted_value, wanted_text) = match &case.expected {
            Some(Expected::Returns(value)) => (Some(value), value.plain()),
            Some(Expected::Prints(text)) => (None, text.clone()),
            None => (None, String::new()),
        };
        let has_answer = || prompts.holds_answer(&printed, &wanted_text);
        let problem = match (&reply.answer, wanted_value) {
            (Answer::Returned(value), Some(wanted)) if value == wanted => return None,
            (Answer::Returned(value), Some(_)) if !reply.answer.is_arbitrary() => {
                return Some(Self {
                    printed: value.plain(),
                    returned: Some(value.clone()),
                    ..Self::default()
                });
            }
            (Answer::ReturnedOther(what), Some(_)) => {
                return Some(Self { printed: what.clone(), ..Self::default() });
            }
            (Answer::ReturnedNothing, Some(_)) => {
                let is_only_printed = printed.eq_ignore_ascii_case(&wanted_text) || has_answer();
                return Some(Self { is_only_printed, ..Self::default() });
            }
            (Answer::Ended(Ending::Success), Some(_)) => Some("ended the program without returning".into()),
            (Answer::Ended(Ending::TimedOut), _) => {
                return Some(Self { has_timed_out: true, ..Self::because(NEVER_ENDS) });
            }
            (Answer::Ended(Ending::Failure(_)), _) if case.may_exit_with_error && has_answer() => None,
            (Answer::Returned(value), None) if case.expected.is_none() => {
                return Some(Self { returned: Some(value.clone()), ..Self::default() });
            }
            // Only what it prints is wanted, so what it returns does not matter.
            (Answer::Returned(_), None) => None,
            _ => Self::problem_in(reply),
        };
        if problem.is_none() && (printed == wanted_text || prompts.are_ignored && has_answer()) {
            return None;
        }
        let is_only_prompts = problem.is_none() && has_answer();
        let printed = if wanted_value.is_some() { String::new() } else { printed };
        Some(Self { printed, problem, is_only_prompts, ..Self::default() })
    }

    /// What went wrong in `reply`, whatever its case is.
    pub fn problem_in(reply: &Reply) -> Option<String> {
        Some(match &reply.answer {
            Answer::Returned(_) if reply.answer.is_arbitrary() => ARBITRARY.into(),
            Answer::Ended(Ending::Crash(Crash::Trapped, _)) => MISSING_RETURN.into(),
            Answer::Ended(Ending::Failure(how) | Ending::Crash(_, how)) => {
                last_error_line(&reply.errors).map_or(how.clone(), |last| format!("{how}: {last}"))
            }
            Answer::Ended(Ending::TimedOut) => NEVER_ENDS.into(),
            Answer::Ended(Ending::Flood) => "flooded its output".into(),
            Answer::Raised(error) | Answer::Lacks(error) => format!("stopped with {error}"),
            Answer::Absent => "cannot take these arguments".into(),
            Answer::Broken(what) => what.clone(),
            _ => return None,
        })
    }
}

/// The last line of stderr, ignoring the stack trace and the hints that Rust prints after the cause.
fn last_error_line(stderr: &str) -> Option<&str> {
    let is_trailer = |line: &&str| {
        line.is_empty()
            || [" ", "\t", "note: ", "stack backtrace"].iter().any(|start| line.starts_with(start))
    };
    stderr.lines().rfind(|line| !is_trailer(line)).or(stderr.lines().last())
}
