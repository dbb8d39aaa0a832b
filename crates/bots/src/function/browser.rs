//! A harness that the web page runs, as a WebAssembly module or in an interpreter.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::engine::{Cause, Debugger, Fault, MatchSeed, OrFault, RunContext};
use rps_lab_core::error::Result;

use super::connection::Connection;
use crate::calls::{Answer, CaseLimits, CaseRequest, MISSING_RETURN, Question, Reply, Value, call_line};
use crate::os::browser::{PageEnding, PageJob, PageReply, PageRequest};
use crate::os::{CommandLine, Ending, RunOptions, browser};
use crate::page_job::job;
use crate::{BotKind, CommandProgram, ExternalBot};

const MOST_PRINTS: usize = 200;

/// Each call or input on which a program printed something besides its answer, with what it printed.
static PRINTS: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

fn keep_prints(question: &Question, printed: &str) {
    let subject = match question {
        Question::Call { function, arguments } => {
            format!("{function}({})", Vec::from_iter(arguments.iter().map(Value::to_string)).join(", "))
        }
        Question::Run(input) => format!("With the input {input:?}, your program"),
    };
    let mut prints = PRINTS.lock();
    if !printed.is_empty() && prints.len() < MOST_PRINTS && prints.iter().all(|known| known.0 != subject) {
        prints.push((subject, printed.into()));
    }
}

/// Each call or input on which a program has printed, with what it printed.
pub fn take_prints() -> Vec<(String, String)> {
    std::mem::take(&mut PRINTS.lock())
}

/// The page has no `fork`, so it starts the program afresh for each case.
pub fn answer_cases(
    program: &CommandProgram,
    cases: &[CaseRequest],
    limits: CaseLimits,
) -> Result<Vec<Reply>> {
    let (job, mut replies) = (job(&program.command, &program.origin)?, Vec::new());
    for &case in cases {
        let reply = answer_case(job.clone(), case, limits.processor_time.unwrap_or(limits.time))?;
        let has_timed_out = reply.answer == Answer::Ended(Ending::TimedOut);
        replies.push(reply);
        if has_timed_out && limits.stops_at_time_out {
            break;
        }
    }
    Ok(replies)
}

fn answer_case(job: PageJob, case: CaseRequest, time: Duration) -> Result<Reply> {
    let input = match case.question {
        Question::Call { function, arguments } => call_line(function, arguments),
        Question::Run(input) => input.clone(),
    };
    let is_call = matches!(case.question, Question::Call { .. });
    let job = PageJob { is_call, seed: Some(case.seed), ..job };
    let (output, reply) = job.answer(&RunOptions { input: &input, ..RunOptions::within(time) })?;
    let besides_answer = if is_call { &output.stdout } else { "" };
    keep_prints(case.question, &format!("{besides_answer}{}", output.stderr));
    Ok(Reply {
        printed: output.stdout,
        errors: output.stderr,
        microseconds: output.time.as_micros() as u64,
        ..reply.unwrap_or(Reply::of(Answer::Ended(output.ending)))
    })
}

pub(super) fn connect(
    bot: &ExternalBot,
    seed: MatchSeed,
    run: &RunContext,
) -> Result<OrFault<Box<dyn Connection>>> {
    let command = match &bot.kind {
        BotKind::Command(command) => command.clone(),
        BotKind::Function(_, _, path) => CommandLine::of_file(path),
        _ => return Err(browser::no_programs()),
    };
    let limits = run.settings.bot_limits();
    let job = PageJob {
        seconds: limits.move_time.as_secs_f64(),
        seed: Some(seed.number()),
        ..job(&command, &bot.origin)?
    };
    let match_seconds = limits.match_time.as_secs_f64();
    let loaded = PageRequest::Load { job, is_audit: run.is_audit(), match_seconds }.send()?;
    Ok(Ok(Box::new(PageFunction {
        instance: loaded.instance,
        request: String::new(),
        debugger: run.debugger.clone(),
    })))
}

struct PageFunction {
    instance: u32,
    /// It is empty at first, which asks how the loading went.
    request: String,
    debugger: Option<Arc<dyn Debugger>>,
}

impl Connection for PageFunction {
    fn send(&mut self, request: &str) {
        self.request = request.into();
    }

    fn receive(&mut self) -> Result<OrFault<Reply>> {
        let request =
            PageRequest::Call { instance: self.instance, request: std::mem::take(&mut self.request) };
        let PageReply { ending, how, line, stderr, .. } = request.send()?;
        self.debugger.iter().for_each(|debugger| debugger.hear(0, stderr.as_bytes()));
        let (cause, what) = match ending {
            PageEnding::Success => return Ok(Ok(Reply::parse(&line).unwrap_or(Reply::of(Answer::Ready)))),
            PageEnding::Timeout => {
                (Cause::Timeout, "took too long, perhaps in a loop that never ends".into())
            }
            PageEnding::MissingReturn => {
                (Cause::Crash, format!("{MISSING_RETURN}; make every path return a value"))
            }
            _ => (Cause::Crash, how),
        };
        self.fault(cause, &what).map(Err)
    }

    fn fault(&mut self, cause: Cause, what: &str) -> Result<Fault> {
        Ok(Fault::new(cause, what))
    }
}

impl Drop for PageFunction {
    fn drop(&mut self) {
        drop(PageRequest::Unload { instance: self.instance }.send());
    }
}
