//! One program on one case.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_bots::MISSING_RETURN;
use rps_lab_bots::program::{Crash, Ending, Program, RunLimits, RunOutput};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::Result;
use rps_lab_core::sort::Sort;
use serde::{Deserialize, Serialize};

use super::cases::{Case, Exercise, spread_order};
use super::prompts::answer_within;
use super::timeout::{AdaptiveTimeout, TIMED_OUT};

/// More bytes of output than this are a flood.
const MOST_OUTPUT: usize = 16 << 10;

/// The time limit for running all cases in one batch. A program that needs longer is run once for each case.
const LONGEST_BATCH: Duration = Duration::from_secs(3);

/// How a case was failed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Miss {
    pub printed: String,
    /// A crash, a time-out or too much output.
    pub problem: Option<String>,
    /// It would have passed with prompts ignored.
    pub is_only_prompts: bool,
}

impl Miss {
    pub fn because(problem: &str) -> Self {
        Self { problem: Some(problem.into()), ..Self::default() }
    }
}

/// A program that is being graded.
pub struct GradedProgram {
    pub program: Arc<dyn Program>,
    pub timeout: Mutex<AdaptiveTimeout>,
    pub exercise: Exercise,
    pub ignores_prompts: bool,
    pub is_from_source: bool,
}

impl GradedProgram {
    /// Runs all the cases, and returns `None` for each case that passes. `on_case` is called after each case.
    pub fn attempt_all(
        &self,
        cases: &[&Case],
        run: &RunContext,
        on_case: impl Fn() + Sync,
    ) -> Result<Vec<Option<Miss>>> {
        let limit = self
            .timeout
            .lock()
            .limit("")
            .unwrap_or_default()
            .min(run.settings.match_time.unwrap_or(LONGEST_BATCH));
        let inputs = Vec::from_iter(cases.iter().map(|case| case.input.as_str()));
        let printed = self.program.run_each(&inputs, limit.min(LONGEST_BATCH), run)?;
        let mut misses = run.settings.in_parallel(&spread_order(cases.len()), |&index| {
            let miss = match printed.get(index).cloned().flatten() {
                Some(stdout) => self.judge(cases[index], Ending::Success, &stdout, ""),
                None => match self.run_with_retry(cases[index], run)? {
                    Some(output) => self.judge(cases[index], output.ending, &output.stdout, &output.stderr),
                    None => Some(Miss::because(TIMED_OUT)),
                },
            };
            on_case();
            Ok((index, miss))
        })?;
        misses.order_by_key(|miss| miss.0);
        Ok(misses.into_iter().map(|miss| miss.1).collect())
    }

    fn judge(&self, case: &Case, ending: Ending, stdout: &str, stderr: &str) -> Option<Miss> {
        let printed = stdout.trim();
        let is_within = answer_within(printed, self.exercise).is_some_and(|answer| answer == case.expected);
        let is_right = printed == case.expected || self.ignores_prompts && is_within;
        let problem = match ending {
            Ending::Success => None,
            Ending::Crash(Crash::Trapped, _) if case.call.is_some() => Some(MISSING_RETURN.into()),
            Ending::Failure(_) if case.may_exit_with_error && is_within => None,
            Ending::Failure(how) | Ending::Crash(_, how) => {
                Some(self.last_error_line(stderr).map_or(how.clone(), |last| format!("{how}: {last}")))
            }
            Ending::TimedOut => return Some(Miss::because(TIMED_OUT)),
            Ending::Flood => Some("flooded its output".into()),
        };
        let is_only_prompts = is_within && problem.is_none();
        (problem.is_some() || !is_right).then(|| Miss { printed: printed.into(), problem, is_only_prompts })
    }

    /// Runs a case, and retries once if the program may have been killed or paused from outside. Returns
    /// `None` if the case is skipped after too many time-outs.
    fn run_with_retry(&self, case: &Case, run: &RunContext) -> Result<Option<RunOutput>> {
        let Some(limit) = self.timeout.lock().limit(case.function) else { return Ok(None) };
        let is_first_time_out = !self.timeout.lock().has_timed_out();
        let first = self.run_once(case, limit, run)?;
        let deserves_another = match &first.ending {
            Ending::TimedOut => is_first_time_out,
            ending => ending.was_killed(),
        };
        let Some(limit) = self.timeout.lock().limit(case.function).filter(|_| deserves_another) else {
            return Ok(Some(first));
        };
        let second = self.run_once(case, limit, run)?;
        if first.ending == Ending::TimedOut {
            self.timeout.lock().forget_time_out(case.function);
        }
        Ok(Some(second))
    }

    fn run_once(&self, case: &Case, limit: Duration, run: &RunContext) -> Result<RunOutput> {
        let output =
            self.program.run(&case.input, RunLimits { time: limit, most_output: MOST_OUTPUT }, run)?;
        // Time beyond the limit is not the program's fault: this process was paused, or the machine was busy.
        let taken = output.time.min(limit);
        self.timeout.lock().record(case.function, taken, output.ending == Ending::TimedOut);
        Ok(output)
    }

    /// The last line of stderr, ignoring the stack trace and hints that Rust, Java and Node print after the
    /// cause.
    fn last_error_line<'a>(&self, stderr: &'a str) -> Option<&'a str> {
        let is_trailer = |line: &&str| {
            let starts = [" ", "\t", "}", "note: ", "stack backtrace", "Node.js v"];
            line.is_empty() || starts.iter().any(|start| line.starts_with(start))
        };
        let cause = stderr.lines().rfind(|line| !is_trailer(line)).filter(|_| self.is_from_source);
        cause.or(stderr.lines().last())
    }
}
