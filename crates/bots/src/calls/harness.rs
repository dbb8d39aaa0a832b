//! A student's file together with its language's harness.

use std::path::Path;
use std::time::Duration;

use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::{FileKind, Language, Toolchain};

use super::protocol::{Answer, CaseRequest, Question, Reply, Signature};
use super::value::Value;
use super::{c, scripts};
use crate::build::{Purpose, Recipe, build_with};
use crate::program::{Crash, Ending};
use crate::{CommandProgram, Origin};

#[derive(Clone, Copy, PartialEq, Eq)]
enum HarnessLanguage {
    C,
    Java,
    JavaScript,
    Python,
}

impl HarnessLanguage {
    fn of(path: &Path) -> Option<Self> {
        match FileKind::of(path) {
            FileKind::Python | FileKind::Notebook => Some(Self::Python),
            FileKind::Source(language) if language.is_c_or_cpp() => Some(Self::C),
            FileKind::Source(Language { toolchain: Toolchain::Java, .. }) => Some(Self::Java),
            FileKind::Source(Language { name: "JavaScript", .. }) => Some(Self::JavaScript),
            _ => None,
        }
    }
}

/// Whether the file is in a language whose functions can be called.
pub fn has_harness(path: &Path) -> bool {
    HarnessLanguage::of(path).is_some()
}

/// How long each case may take.
#[derive(Debug, Clone, Copy)]
pub struct CaseLimits {
    /// A case that takes this long ends the harness.
    pub time: Duration,
    /// A case that uses the processor for this long is ended by the harness, which is much quicker.
    pub processor_time: Option<Duration>,
    /// Whether the harness then leaves the remaining cases unanswered.
    pub stops_at_time_out: bool,
}

impl CaseLimits {
    pub fn within(time: Duration) -> Self {
        Self { time, processor_time: None, stops_at_time_out: true }
    }
}

/// A program that answers the grader's cases.
#[derive(Debug, Clone)]
pub struct Harness {
    pub(super) program: CommandProgram,
    /// For each function that the file seems to have but that does not build, the compiler's message.
    pub unbuilt: Vec<(String, String)>,
}

impl From<c::Callers> for Harness {
    fn from(c::Callers { program, unbuilt }: c::Callers) -> Self {
        Self { program, unbuilt }
    }
}

impl Harness {
    /// For calls of `functions`. An error of input says why the file does not build.
    pub fn of_functions(origin: &Origin, functions: &[Signature], run: &RunContext) -> Result<Self> {
        let program = match HarnessLanguage::of(&origin.main) {
            Some(HarnessLanguage::C) => {
                return c::build_callers(origin, functions, Purpose::Cases, run).map(Self::from);
            }
            Some(HarnessLanguage::Java) => java_calls(origin, Recipe::of(Purpose::Cases), run)?,
            _ => return Self::of_program(origin, run),
        };
        Ok(Self { program, unbuilt: Vec::new() })
    }

    /// For runs of the whole program.
    pub fn of_program(origin: &Origin, run: &RunContext) -> Result<Self> {
        let program = match HarnessLanguage::of(&origin.main) {
            Some(HarnessLanguage::Python) => scripts::python(origin)?,
            Some(HarnessLanguage::JavaScript) => scripts::javascript(origin)?,
            _ => build_with(origin, &Recipe::of(Purpose::Cases), run)?,
        };
        Ok(Self { program, unbuilt: Vec::new() })
    }

    /// What the compiler warned of, each as `FILE:LINE: TEXT`.
    pub fn warnings(&self) -> Vec<String> {
        crate::program::Program::warnings(&self.program)
    }

    /// The warnings that the compiler finds only as it optimises, such as that a variable may never be set.
    pub fn closer_warnings(&self, run: &RunContext) -> Vec<String> {
        let is_worth_it = !cfg!(browser) && self.is_c();
        let build = || build_with(&self.program.origin, &Recipe::of(Purpose::Warnings), run).ok();
        let built = is_worth_it.then(build).flatten();
        built.map_or_else(|| self.warnings(), |program| crate::program::Program::warnings(&program))
    }

    /// What `value` counts as in this language, where one like `wanted` is expected.
    pub fn converted(&self, value: Value, wanted: &Value) -> Value {
        if self.is_c() { value.converted_as_in_c(wanted) } else { value }
    }

    /// Roughly what it takes to start on an idle machine. It is not measured, so that a busy one is given no less.
    pub fn start_time(&self) -> Duration {
        Duration::from_millis(if self.is_c() { 10 } else { 100 })
    }

    pub(crate) fn into_program(self) -> CommandProgram {
        self.program
    }

    pub(crate) fn may_lack_return(&self) -> bool {
        self.program.built.as_ref().is_some_and(|built| built.may_lack_return)
    }

    fn is_c(&self) -> bool {
        HarnessLanguage::of(&self.program.origin.main) == Some(HarnessLanguage::C)
    }

    /// The least processor time that a limit on `question` may allow. A virtual machine can take this long to load or
    /// to compile what a case needs. `None` if the harness cannot limit processor time.
    pub fn shortest_limit(&self, question: &Question) -> Option<Duration> {
        let milliseconds = match (HarnessLanguage::of(&self.program.origin.main)?, question) {
            (HarnessLanguage::C | HarnessLanguage::Python, _) => 3,
            (HarnessLanguage::Java, _) => 100,
            (HarnessLanguage::JavaScript, _) if cfg!(browser) => 3,
            (HarnessLanguage::JavaScript, Question::Call { .. }) => 20,
            (HarnessLanguage::JavaScript, Question::Run(_)) => 400,
        };
        Some(Duration::from_millis(milliseconds))
    }

    /// Replies to the first of `cases`, and to as many more as one process can.
    pub fn answer(&self, cases: &[CaseRequest], limits: CaseLimits, run: &RunContext) -> Result<Vec<Reply>> {
        let ask = |cases, variables| self.ask(cases, variables, limits, run);
        let mut replies = ask(cases, &[])?;
        if self.may_lack_return() {
            // In C, a function may end without a `return` as long as its value is not used. An answer that changes
            // with that value has used it.
            let others = ask(&cases[..replies.len()], &["RPS_ARBITRARY_ZERO"])?;
            replies.truncate(others.len());
            for (reply, other) in replies.iter_mut().zip(others) {
                let is_late = |one: &Reply| one.answer == Answer::Ended(Ending::TimedOut);
                if (&reply.answer, &reply.printed) != (&other.answer, &other.printed) && !is_late(reply) {
                    reply.answer = Answer::Ended(Ending::Crash(Crash::Trapped, crate::MISSING_RETURN.into()));
                }
            }
        }
        Ok(replies)
    }

    #[cfg(not(browser))]
    fn ask(
        &self,
        cases: &[CaseRequest],
        variables: &[&str],
        limits: CaseLimits,
        run: &RunContext,
    ) -> Result<Vec<Reply>> {
        let requests = String::from_iter(cases.iter().map(|case| case.line(limits.processor_time)));
        let stop: &[&str] = if limits.stops_at_time_out { &["RPS_STOP_AT_TIME_OUT"] } else { &[] };
        let (output, has_written) =
            self.program.answer_cases(&requests, &[variables, stop].concat(), limits.time, run)?;
        let mut replies = output.stdout.split_inclusive('\n').map_while(Reply::parse);
        if replies.next().is_none() && !output.ending.was_killed() {
            return Err(self.never_started(&output));
        }
        let mut replies = Vec::from_iter(replies.take(cases.len()));
        if has_written && cases.len() > 1 {
            // A file that one case has written may have changed the answer to the next.
            let alone = cases.chunks(1).take(replies.len().max(1));
            let alone = alone.map(|case| self.ask(case, variables, limits, run));
            return Ok(Result::<Vec<_>>::from_iter(alone)?.concat());
        }
        if replies.is_empty() || replies.len() < cases.len() && output.ending != Ending::Success {
            replies.push(Reply { errors: output.stderr, ..Reply::of(Answer::Ended(output.ending)) });
        }
        Ok(replies)
    }

    #[cfg(browser)]
    fn ask(
        &self,
        cases: &[CaseRequest],
        _: &[&str],
        limits: CaseLimits,
        _: &RunContext,
    ) -> Result<Vec<Reply>> {
        crate::function::browser::answer_cases(&self.program, cases, limits)
    }

    /// The harness says that it is ready before any of the student's code has run, so this is not the student's fault.
    #[cfg(not(browser))]
    fn never_started(&self, output: &crate::program::RunOutput) -> Error {
        let how = match &output.ending {
            Ending::Failure(how) | Ending::Crash(_, how) => how,
            _ => "took too long",
        };
        let cause = format!(
            "the program that tests it {how} as it started: {}",
            output.stderr.lines().next().unwrap_or("")
        );
        match FileKind::of(&self.program.origin.main).language().and_then(crate::toolchain::chosen_compiler) {
            Some(choice) => Error::system(format!("cannot grade with {choice}, because {cause}")),
            None => Error::unavailable(cause),
        }
    }
}

/// A program that answers calls of one function, for a match. Python's host needs none.
pub fn build_to_play(origin: &Origin, function: &Signature, run: &RunContext) -> Result<Harness> {
    let program = match HarnessLanguage::of(&origin.main) {
        Some(HarnessLanguage::C) => {
            return c::build_callers(origin, std::slice::from_ref(function), Purpose::Play, run)
                .map(Harness::from);
        }
        Some(HarnessLanguage::Java) => {
            let recipe =
                Recipe { identity: format!("java 1={}", function.name), ..Recipe::of(Purpose::Play) };
            java_calls(origin, recipe, run)?
        }
        Some(HarnessLanguage::JavaScript) => scripts::javascript(origin)?.known_as(&function.name),
        Some(HarnessLanguage::Python) | None => {
            return Err(Error::input("a function can play only from C, C++, Java, JavaScript or Python"));
        }
    };
    Ok(Harness { program, unbuilt: Vec::new() })
}

fn java_calls(origin: &Origin, recipe: Recipe, run: &RunContext) -> Result<CommandProgram> {
    build_with(origin, &Recipe { leaves_out_main: true, ..recipe }, run)
}
