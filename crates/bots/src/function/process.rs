//! A function in a process of its own, which stays up for the match.
//!
//! The process sends a move to show that it is ready. Then it gets a line for each call, with a letter for each
//! argument, and answers with a move. `before.h` and `rps_host/formats.py` are the other side.
//!
//! In an audit, a call as player 3 is a question about side effects. The answer is 1 for no, 2 for yes, or 3 for unknown.

use std::time::{Duration, Instant};

use rps_lab_core::engine::{Backend, Cause, Fault, MatchSeed, OrFault, RunContext, Seat};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Round};

use super::backend::not_a_move;
use crate::ExternalBot;
use crate::program::{Function, Instance, SideEffects};

#[cfg(not(browser))]
impl Function for ExternalBot {
    fn load(&self, seed: MatchSeed, run: &RunContext) -> Result<Box<dyn Instance>> {
        let started = Instant::now();
        Ok(Box::new(FunctionProcess { seat: self.start(&[seed], run)?, started, has_sent_call: false }))
    }
}

struct FunctionProcess {
    seat: Box<dyn Seat>,
    started: Instant,
    has_sent_call: bool,
}

impl FunctionProcess {
    fn send(&mut self, arguments: &[i32]) {
        // Each argument is sent as a letter: R for its lowest value, then P, then S.
        let lowest = [1, 0, 1, 1];
        let letter = |at: usize| Move::wrapping((arguments[at] - lowest[at]) as usize);
        // `observe` sends the opponent's move of each round, so four made-up rounds send the four letters.
        self.seat.observe(&[0, 1, 2, 3].map(|at| Round::new(letter(at), letter(at))));
    }

    fn receive(&mut self) -> Result<OrFault<i32>> {
        let mut answer = [Move::Rock];
        let fault = self.seat.choose(&mut answer)?;
        Ok(fault.map(without_protocol).map_or(Ok(answer[0].index() as i32 + 1), Err))
    }
}

impl Instance for FunctionProcess {
    fn wait_until_loaded(&mut self) -> Result<Option<Fault>> {
        Ok(self.receive()?.err())
    }

    fn call(&mut self, arguments: &[i32]) -> Result<OrFault<i32>> {
        if !std::mem::take(&mut self.has_sent_call) {
            self.send(arguments);
        }
        self.receive()
    }

    fn side_effects(&mut self) -> Result<Option<SideEffects>> {
        ask_about_side_effects(self)
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn can_overlap(&self) -> bool {
        self.seat.is_prompt()
    }

    fn begin_call(&mut self, arguments: &[i32]) {
        self.send(arguments);
        self.has_sent_call = true;
        self.seat.ask();
    }

    fn finish(&mut self) -> Result<()> {
        self.seat.finish()
    }
}

pub(super) fn ask_about_side_effects(instance: &mut impl Instance) -> Result<Option<SideEffects>> {
    let mut answers = [false; 3];
    for (question, answer) in (0..).zip(&mut answers) {
        let Ok(number @ (1 | 2)) = instance.call(&[3, question, 1, 1])? else { return Ok(None) };
        *answer = number == 2;
    }
    let [wrote_state, used_outside, keeps_reading_time] = answers;
    Ok(Some(SideEffects { wrote_state, used_outside, keeps_reading_time }))
}

pub const MISSING_RETURN: &str = "reached the end of a function without a `return`";

/// Whether a program that crashed in this way was ended by the compiler's check for a missing `return`.
fn is_missing_return(crash: &str) -> bool {
    crash.contains("(SIGILL)") || crash.contains("(SIGTRAP)")
}

/// Rewords a bot's fault for the author of a function, who knows nothing of the pipes.
pub(super) fn without_protocol(fault: Fault) -> Fault {
    let (what, evidence) = fault.detail.split_once('\n').unwrap_or((&fault.detail, ""));
    let what = match (fault.cause, what.strip_prefix("printed `").and_then(|rest| rest.split_once('`'))) {
        (Cause::IllegalMove, Some((value, _))) => not_a_move(value),
        (Cause::Timeout, _) => what.split("; ").next().unwrap_or(what).into(),
        (Cause::Crash, _) if is_missing_return(what) => {
            format!("{MISSING_RETURN}; make every path return a value")
        }
        _ => what.into(),
    };
    Fault { detail: format!("{what}\n{evidence}").trim_end().into(), ..fault }
}
