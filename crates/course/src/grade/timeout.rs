//! How long to wait for a program that has been seen to hang. Hundreds of full time-outs would take an hour.
//!
//! The first time-out gets the full limit. Every other part then shows how fast it is before its limit is shortened,
//! so that one function's time-out never fails another.

use std::time::Duration;

use rps_lab_bots::calls::CaseLimits;
use rps_lab_core::settings::Settings;

/// The time for all the parts that have hung, after a solution's first time-out.
const FOR_LATER_TIME_OUTS: Duration = Duration::from_millis(4_000);
/// The processor time for a part's first time-out, once another part has had the full limit.
const FIRST_OF_A_PART: Duration = Duration::from_millis(500);
/// The same in real time, for a program whose processor time cannot be limited.
const FIRST_OF_A_PART_IN_REAL_TIME: Duration = Duration::from_secs(1);
/// A shortened limit is at most this, unless the part's own answers have needed more.
const GENEROUS: Duration = Duration::from_millis(200);
const SHORTEST_IN_REAL_TIME: Duration = Duration::from_millis(50);
/// What ending a case costs, beyond its limit.
const OVERHEAD: Duration = Duration::from_millis(3);
/// A part that has never answered gets a generous limit this many times.
const CHANCES: usize = 4;
const LARGEST_BATCH: usize = 1_000;

#[derive(Clone, Copy, Default)]
struct PartRecord {
    time_outs: usize,
    slowest_answer: Option<Duration>,
}

pub struct Patience {
    full_limit: Duration,
    time_left: Duration,
    /// Whether every part's answers use up `time_left` too, because the user has limited the whole.
    counts_answers: bool,
    parts: Vec<PartRecord>,
}

impl Patience {
    pub fn new(parts: usize, settings: &Settings) -> Self {
        let limits = settings.bot_limits();
        // Each case starts the program and asks for one answer, so both limits apply.
        let full_limit = limits.move_time.min(limits.start_time);
        Self {
            full_limit,
            time_left: settings.match_time.unwrap_or(full_limit + FOR_LATER_TIME_OUTS),
            counts_answers: settings.match_time.is_some(),
            parts: vec![PartRecord::default(); parts],
        }
    }

    pub fn time_outs(&self, part: usize) -> usize {
        self.parts[part].time_outs
    }

    pub fn has_timed_out(&self) -> bool {
        self.parts.iter().any(|part| part.time_outs > 0)
    }

    /// The limits for the part's next cases, and how many cases may be sent with them. `None` once the time is up.
    ///
    /// `shortest` is the least processor time that the program can be held to, if that can be limited at all.
    pub fn limits(
        &self,
        part: usize,
        cases_left: usize,
        shortest: Option<Duration>,
    ) -> Option<(CaseLimits, usize)> {
        let PartRecord { time_outs, slowest_answer } = self.parts[part];
        let (slowest, full) = (slowest_answer.unwrap_or_default(), CaseLimits::within(self.full_limit));
        let in_real_time = |time: Duration| CaseLimits::within(time.max(10 * slowest).min(self.full_limit));
        if time_outs == 0 && !(self.counts_answers && self.time_left.is_zero()) {
            let limits = match shortest {
                _ if !self.has_timed_out() => full,
                // A function that sleeps uses no processor time, and so still has the full limit.
                Some(shortest) => CaseLimits {
                    processor_time: Some(FIRST_OF_A_PART.max(10 * slowest).max(2 * shortest)),
                    ..full
                },
                None => in_real_time(FIRST_OF_A_PART_IN_REAL_TIME),
            };
            let is_hopeless = self.time_left.is_zero() && self.has_never_answered();
            return (!is_hopeless).then_some((limits, LARGEST_BATCH));
        }
        if self.time_left.is_zero() {
            return None;
        }
        let has_chances = slowest_answer.is_none() && time_outs <= CHANCES;
        let share = (self.time_left / cases_left.max(1) as u32).saturating_sub(2 * OVERHEAD);
        let wanted = if has_chances { GENEROUS } else { share.min(GENEROUS) };
        let Some(shortest) = shortest else {
            return Some((in_real_time(wanted.max(SHORTEST_IN_REAL_TIME)), 1));
        };
        let limit = wanted.max(shortest).max(2 * slowest);
        let affordable = (self.time_left.as_secs_f64() / (limit + OVERHEAD).as_secs_f64()) as usize;
        let time = in_real_time(FIRST_OF_A_PART_IN_REAL_TIME.max(4 * limit)).time;
        let limits = CaseLimits { time, processor_time: Some(limit), stops_at_time_out: false };
        Some((limits, if has_chances { 1 } else { affordable.clamp(1, LARGEST_BATCH) }))
    }

    /// Once a part has hung, all that is spent on it uses up time: starting the harness, and its answers too.
    pub fn record_start(&mut self, part: usize, cost: Duration) {
        if self.parts[part].time_outs > 0 {
            self.time_left = self.time_left.saturating_sub(cost);
        }
    }

    pub fn record_answer(&mut self, part: usize, taken: Duration) {
        self.parts[part].slowest_answer = self.parts[part].slowest_answer.max(Some(taken));
        if self.counts_answers || self.parts[part].time_outs > 0 {
            self.time_left = self.time_left.saturating_sub(taken);
        }
    }

    pub fn record_time_out(&mut self, part: usize, taken: Duration) {
        self.parts[part].time_outs += 1;
        self.time_left = self.time_left.saturating_sub(taken + OVERHEAD);
    }

    /// Whether the part's cases that there was no time for can be taken to hang too.
    pub fn always_hangs(&self, part: usize) -> bool {
        let PartRecord { time_outs, slowest_answer } = self.parts[part];
        self.has_never_answered() || slowest_answer.is_none() && time_outs > CHANCES
    }

    fn has_never_answered(&self) -> bool {
        self.parts.iter().all(|part| part.slowest_answer.is_none())
    }
}
