//! Plays a function by calling it once a round.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use rps_lab_core::engine::{Backend, Cause, Description, Fault, MatchSeed, RunContext, Seat};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::machine::Mix;

use crate::program::{Function, Instance};

/// The arguments of one call.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// 1 or 2.
    pub player: i32,
    pub last: Round,
}

impl Call {
    fn arguments(self) -> [i32; 4] {
        let result = match self.last.outcome() {
            Outcome::Tie => 0,
            Outcome::Win => self.player,
            Outcome::Loss => 3 - self.player,
        };
        [self.player, result, self.last.own.index() as i32 + 1, self.last.theirs.index() as i32 + 1]
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [player, result, own, their] = self.arguments();
        write!(f, "({player}, {result}, {own}, {their})")
    }
}

pub fn not_a_move(value: impl fmt::Display) -> String {
    format!("returned {value}; a move is 1 (rock), 2 (paper) or 3 (scissors)")
}

/// A backend that plays a function. Its first move is random, and the function is always called as player 1.
pub struct FunctionBackend {
    pub name: String,
    pub function: Arc<dyn Function>,
    /// The same function as a backend, if it runs as a process. That backend knows which files it depends on.
    pub process: Option<Arc<dyn Backend>>,
}

impl FunctionBackend {
    pub fn of_process(name: &str, process: impl Function + Backend + 'static) -> Self {
        let process = Arc::new(process);
        Self { name: name.into(), function: process.clone(), process: Some(process) }
    }

    pub(super) fn start_match(&self, seed: MatchSeed, run: &RunContext) -> Result<FunctionSeat> {
        Ok(FunctionSeat {
            name: self.name.clone(),
            instance: self.function.load(seed, run)?,
            // Drawn exactly as a `Machine` draws it, so that replacing the function with a table changes no
            // result.
            opening: Mix::uniform().pick(seed.stream().next_u32()),
            next: None,
        })
    }
}

impl Backend for FunctionBackend {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        Ok(Box::new(self.start_match(matches[0], run)?))
    }

    fn fingerprint(&self) -> Result<String> {
        self.process.as_ref().map_or(Ok(self.name.clone()), |process| process.fingerprint())
    }

    fn earlier_fingerprint(&self) -> Option<String> {
        self.process.as_ref()?.earlier_fingerprint()
    }

    fn max_width(&self) -> usize {
        1
    }

    fn can_forfeit(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        self.process.iter().flat_map(|process| process.files()).collect()
    }

    fn dependencies(&self, run: &RunContext) -> Result<BTreeMap<String, String>> {
        self.process.as_ref().map_or(Ok(BTreeMap::new()), |process| process.dependencies(run))
    }

    fn version_of(&self, dependency: &str, run: &RunContext) -> Option<String> {
        self.process.as_ref()?.version_of(dependency, run)
    }

    fn describe(&self) -> Result<Description> {
        let Some(process) = &self.process else { return Ok(Description::new("function")) };
        let mut description = process.describe()?;
        description.format = "function".into();
        Ok(description)
    }
}

pub(super) struct FunctionSeat {
    name: String,
    pub instance: Box<dyn Instance>,
    opening: Move,
    /// The call that `choose` will make, or `None` in the first round. It is put off until `choose`, so that
    /// the function is not called after the last round.
    pub next: Option<Call>,
}

impl Seat for FunctionSeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        moves[0] = self.opening;
        let fault = match self.next {
            None => self.instance.wait_until_loaded()?,
            Some(call) => match self.instance.call(&call.arguments())? {
                Ok(number @ 1..=3) => {
                    moves[0] = Move::ALL[number as usize - 1];
                    None
                }
                Ok(other) => Some(Fault::new(Cause::IllegalMove, not_a_move(other))),
                Err(fault) => Some(fault),
            },
        };
        let place = || self.next.map_or("loading its file".into(), |call| format!("{}{call}", self.name));
        Ok(fault.map(|fault| Fault { detail: format!("{}: {}", place(), fault.detail), ..fault }))
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.next = Some(Call { player: 1, last: rounds[0] });
    }

    fn is_prompt(&self) -> bool {
        self.next.is_some() && self.instance.can_overlap()
    }

    fn ask(&mut self) {
        if let Some(call) = self.next {
            self.instance.begin_call(&call.arguments());
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.instance.finish()
    }
}
