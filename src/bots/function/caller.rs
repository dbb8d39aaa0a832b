//! Plays a function by calling it, in a process that stays up for the match.
//!
//! The process sends a move to show that it is ready. Then it gets a line for each call, with a letter for each
//! argument, and answers with a move. `before.h` and `rps_host/formats.py` are the other side.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::engine::{Backend, Cause, Description, Fault, MatchSeed, RunContext, Seat};
use crate::error::Result;
use crate::game::{Move, Outcome, Round};
use crate::machine::Mix;

/// The arguments of one call.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// 1 or 2.
    pub player: usize,
    pub last: Round,
}

impl Call {
    fn arguments(self) -> [usize; 4] {
        let result = match self.last.outcome() {
            Outcome::Tie => 0,
            Outcome::Win => self.player,
            Outcome::Loss => 3 - self.player,
        };
        [self.player, result, self.last.own.index() + 1, self.last.theirs.index() + 1]
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [player, result, own, their] = self.arguments();
        write!(f, "({player}, {result}, {own}, {their})")
    }
}

/// A function as a backend. It opens at random, and plays as player 1.
pub struct Caller {
    pub name: String,
    /// What answers the calls.
    pub program: Box<dyn Backend>,
}

impl Caller {
    pub(super) fn start_match(&self, seed: MatchSeed, run: &RunContext) -> Result<Calls> {
        Ok(Calls {
            name: self.name.clone(),
            program: self.program.start(&[seed], run)?,
            // As a machine draws it, so that probing changes no result.
            opening: Mix::uniform().pick(seed.stream().next_u32()),
            pending: None,
            is_unsent: false,
        })
    }
}

impl Backend for Caller {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        Ok(Box::new(self.start_match(matches[0], run)?))
    }

    fn fingerprint(&self) -> Result<String> {
        self.program.fingerprint()
    }

    fn max_width(&self) -> usize {
        1
    }

    fn can_forfeit(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        self.program.files()
    }

    fn dependencies(&self, run: &RunContext) -> Result<BTreeMap<String, String>> {
        self.program.dependencies(run)
    }

    fn version_of(&self, dependency: &str, run: &RunContext) -> Option<String> {
        self.program.version_of(dependency, run)
    }

    fn describe(&self) -> Result<Description> {
        Ok(Description { format: "function".into(), ..self.program.describe()? })
    }
}

pub(super) struct Calls {
    name: String,
    program: Box<dyn Seat>,
    opening: Move,
    /// Nothing in the first round.
    pending: Option<Call>,
    /// A call goes out only once its answer is wanted, so that none follows the last round.
    is_unsent: bool,
}

impl Calls {
    /// The next `choose` gives its answer.
    pub fn send(&mut self, call: Call) {
        (self.pending, self.is_unsent) = (Some(call), true);
    }

    fn send_unsent(&mut self) {
        let Some(call) = self.pending.filter(|_| std::mem::take(&mut self.is_unsent)) else { return };
        let [player, result, own, their] = call.arguments();
        // A seat passes on the opponent's move in each round that it is given.
        let letters = [player - 1, result, own - 1, their - 1].map(Move::wrapping);
        self.program.observe(&letters.map(|letter| Round::new(letter, letter)));
    }

    /// The fault in terms of the call, since the function's author knows nothing of the pipes.
    fn explain(&self, fault: Fault) -> Fault {
        let (what, evidence) = fault.detail.split_once('\n').unwrap_or((&fault.detail, ""));
        let what = match (fault.cause, what.strip_prefix("printed `").and_then(|rest| rest.split_once('`'))) {
            (Cause::IllegalMove, Some((value, _))) => {
                format!("returned {value}; a move is 1 (rock), 2 (paper) or 3 (scissors)")
            }
            (Cause::Timeout, _) => what.split("; ").next().unwrap_or(what).into(),
            _ => what.into(),
        };
        let place = self.pending.map_or("loading its file".into(), |call| format!("{}{call}", self.name));
        Fault { detail: format!("{place}: {what}\n{evidence}").trim_end().into(), ..fault }
    }
}

impl Seat for Calls {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        self.send_unsent();
        let fault = self.program.choose(moves)?;
        if self.pending.is_none() {
            moves[0] = self.opening;
        }
        Ok(fault.map(|fault| self.explain(fault)))
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.send(Call { player: 1, last: rounds[0] });
    }

    fn is_prompt(&self) -> bool {
        self.program.is_prompt()
    }

    fn ask(&mut self) {
        self.send_unsent();
        self.program.ask();
    }

    fn finish(&mut self) -> Result<()> {
        self.program.finish()
    }
}
