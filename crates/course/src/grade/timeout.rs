//! How long to wait for a program that has been seen to hang. Hundreds of full time-outs would take an hour.

use std::collections::HashMap;
use std::time::Duration;

use rps_lab_core::settings::Settings;

/// The message for a time-out. It is also used for cases that are skipped after many time-outs, so that the
/// report does not depend on timing.
pub const TIMED_OUT: &str =
    if cfg!(browser) { "timed out, perhaps in a loop that never ends" } else { "timed out (--move-time)" };

/// After a time-out, a case gets this many times the slowest answer so far.
const SLACK: u32 = 10;
const SHORTEST_LIMIT: Duration = Duration::from_millis(200);
const LIMIT_WITH_NO_ANSWER_YET: Duration = Duration::from_secs(1);
/// If a function has timed out this many times and has never answered, its other cases fail without being
/// run.
const TIME_OUTS_TO_GIVE_UP: usize = 6;

pub struct AdaptiveTimeout {
    full_limit: Duration,
    budget: Option<Duration>,
    slowest_answer: Option<Duration>,
    /// Answers and time-outs, by function.
    counts: HashMap<&'static str, [usize; 2]>,
}

impl AdaptiveTimeout {
    pub fn new(settings: &Settings) -> Self {
        let limits = settings.bot_limits();
        // Each case starts the program and asks for one answer, so both limits apply.
        let full_limit = limits.move_time.min(limits.start_time);
        Self { full_limit, budget: settings.match_time, slowest_answer: None, counts: HashMap::new() }
    }

    /// The time limit for the function's next case, or `None` if the case should be skipped.
    pub fn limit(&self, function: &str) -> Option<Duration> {
        let [answers, time_outs] = self.counts.get(function).copied().unwrap_or_default();
        let all_time_outs: usize = self.counts.values().map(|counts| counts[1]).sum();
        let relevant_time_outs = if self.slowest_answer.is_none() { all_time_outs } else { time_outs };
        if answers == 0 && relevant_time_outs >= TIME_OUTS_TO_GIVE_UP || self.budget == Some(Duration::ZERO) {
            return None;
        }
        let shortened = self
            .slowest_answer
            .map_or(LIMIT_WITH_NO_ANSWER_YET, |slowest| (slowest * SLACK).max(SHORTEST_LIMIT));
        Some(if all_time_outs == 0 { self.full_limit } else { shortened.min(self.full_limit) })
    }

    pub fn has_timed_out(&self) -> bool {
        self.counts.values().any(|counts| counts[1] > 0)
    }

    /// Takes back one time-out, for a case that has since been run again.
    pub fn forget_time_out(&mut self, function: &'static str) {
        self.counts.entry(function).or_default()[1] -= 1;
    }

    pub fn record(&mut self, function: &'static str, taken: Duration, timed_out: bool) {
        self.counts.entry(function).or_default()[usize::from(timed_out)] += 1;
        self.budget = self.budget.map(|budget| budget.saturating_sub(taken));
        if !timed_out {
            self.slowest_answer = self.slowest_answer.max(Some(taken));
        }
    }
}
