//! Puts cases to one program, and collects its replies.

use std::sync::Arc;
use std::time::Duration;

use rps_lab_bots::calls::{Answer, CaseLimits, Harness, Question, Reply};
use rps_lab_bots::program::{Ending, Program, RunLimits};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::Result;
use rps_lab_core::limits::CASE_TEXT_BYTES;
use rps_lab_core::sort::Sort;

use super::timeout::Patience;
use crate::file::{Case, Expected};

pub enum Tested {
    Harness(Box<Harness>),
    /// A program that only reads its input, and is started once for each case.
    Plain(Arc<dyn Program>),
}

impl Tested {
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Tested::Harness(harness) => harness.warnings(),
            Tested::Plain(program) => program.warnings(),
        }
    }

    /// A reply for each of `cases`, which come with the places of their parts. `None` for a case that there was no
    /// time left for.
    pub fn replies(
        &self,
        cases: &[(usize, &Case)],
        patience: &mut Patience,
        run: &RunContext,
    ) -> Result<Vec<Option<Reply>>> {
        let (mut replies, mut pending) = (vec![None; cases.len()], spread_order(cases.len()));
        // The next case is the last of those that are pending.
        while let Some(&next) = pending.last() {
            let part = cases[next].0;
            let Some((limits, most)) =
                patience.limits(part, pending.len(), self.shortest_limit(cases[next].1))
            else {
                break;
            };
            let may_mix_parts = !patience.has_timed_out();
            let most = if matches!(self, Tested::Plain(_)) { most.min(run.settings.jobs) } else { most };
            let batch =
                pending.iter().rev().take(most).take_while(|&&index| may_mix_parts || cases[index].0 == part);
            let batch = Vec::from_iter(batch.copied());
            let answered =
                self.answer(&Vec::from_iter(batch.iter().map(|&index| cases[index].1)), limits, run)?;
            if let (Tested::Harness(harness), Some(_)) = (self, limits.processor_time) {
                patience.record_start(part, harness.start_time());
            }
            pending.truncate(pending.len() - answered.len());
            let mut has_new_time_out = false;
            for (index, reply) in batch.into_iter().zip(answered) {
                let (part, taken) = (cases[index].0, Duration::from_micros(reply.microseconds));
                let has_timed_out = reply.answer == Answer::Ended(Ending::TimedOut);
                // It may have been killed or paused from outside.
                let was_killed = matches!(&reply.answer, Answer::Ended(ending) if ending.was_killed());
                if replies[index].is_none() && (was_killed || has_timed_out && !patience.has_timed_out()) {
                    pending.push(index);
                }
                if has_timed_out {
                    // Cases that hang at the same time cost the wait only once.
                    let is_concurrent = has_new_time_out && matches!(self, Tested::Plain(_));
                    let taken = if taken.is_zero() { limits.time } else { taken.min(limits.time) };
                    patience.record_time_out(part, if is_concurrent { Duration::ZERO } else { taken });
                    has_new_time_out |= patience.time_outs(part) == 1;
                } else {
                    patience.record_answer(part, taken);
                }
                replies[index] = Some(reply);
            }
            if has_new_time_out {
                pending.order_by_key(|&index| (patience.time_outs(cases[index].0) == 0, cases[index].0));
            }
        }
        for index in pending.into_iter().filter(|&index| patience.always_hangs(cases[index].0)) {
            replies[index] = Some(Reply::of(Answer::Ended(Ending::TimedOut)));
        }
        Ok(replies)
    }

    fn shortest_limit(&self, case: &Case) -> Option<Duration> {
        if let Tested::Harness(harness) = self { harness.shortest_limit(&case.question) } else { None }
    }

    /// Replies to the first of `cases`, and perhaps to those after it.
    fn answer(&self, cases: &[&Case], limits: CaseLimits, run: &RunContext) -> Result<Vec<Reply>> {
        match self {
            Tested::Harness(harness) => {
                let mut replies =
                    harness.answer(&Vec::from_iter(cases.iter().map(|case| case.request())), limits, run)?;
                for (reply, case) in replies.iter_mut().zip(cases) {
                    if let (Answer::Returned(value), Some(Expected::Returns(wanted))) =
                        (&mut reply.answer, &case.expected)
                    {
                        *value = harness.converted(value.clone(), wanted);
                    }
                }
                Ok(replies)
            }
            Tested::Plain(program) => run.settings.in_parallel(cases, |case| {
                let Question::Run(input) = &case.question else {
                    unreachable!("only a harness is given calls")
                };
                let output =
                    program.run(input, RunLimits { time: limits.time, most_output: CASE_TEXT_BYTES }, run)?;
                Ok(Reply {
                    printed: output.stdout,
                    errors: output.stderr,
                    microseconds: output.time.as_micros() as u64,
                    ..Reply::of(Answer::Ended(output.ending))
                })
            }),
        }
    }
}

/// An order in which consecutive cases differ a lot, so that the first few time-outs are a fair sample of all
/// cases.
fn spread_order(count: usize) -> Vec<usize> {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let mut order: Vec<usize> = (0..count).collect();
    order.order_by_key(|&index| std::cmp::Reverse((index as u32).wrapping_mul(GOLDEN_RATIO)));
    order
}
