//! Plays a function by calling it once a round.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rps_lab_core::engine::{Backend, Cause, Description, Fault, MatchSeed, RunContext, Seat};
use rps_lab_core::error::Result;
use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::machine::Mix;

use crate::calls::{Coding, Value};
use crate::program::{Function, Instance};

/// The arguments of one call.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// 1 or 2.
    pub player: u8,
    pub last: Round,
}

impl Call {
    /// As [`Instance::call`] takes them, which is always in the first exercise's numbers.
    fn arguments(self) -> [i32; 4] {
        let result = match self.last.outcome() {
            Outcome::Tie => 0,
            Outcome::Win => self.player.into(),
            Outcome::Loss => (3 - self.player).into(),
        };
        [self.player.into(), result, self.last.own.index() as i32 + 1, self.last.theirs.index() as i32 + 1]
    }

    /// The call as its function's author would write it.
    pub fn shown(self, function: &str, coding: &Coding) -> String {
        let arguments = coding.strategy_arguments(self.player, self.last.outcome(), self.last);
        format!("{function}({})", Vec::from_iter(arguments.iter().map(Value::to_string)).join(", "))
    }
}

pub fn not_a_move(value: impl std::fmt::Display, coding: &Coding) -> String {
    format!("returned {value}; a move is {}", coding.all_moves())
}

/// A backend that plays a function. Its first move is random.
#[derive(Clone)]
pub struct FunctionBackend {
    pub name: String,
    pub function: Arc<dyn Function>,
    /// The same function as a backend, if it runs as a process. That backend knows which files it depends on.
    pub process: Option<Arc<dyn Backend>>,
    pub coding: Arc<Coding>,
    /// The player number that the function is given, 1 or 2, whichever side of a match it is on.
    pub player: u8,
}

impl FunctionBackend {
    pub fn new(name: &str, function: Arc<dyn Function>) -> Self {
        Self { name: name.into(), function, process: None, coding: Arc::default(), player: 1 }
    }

    pub(super) fn start_match(&self, seed: MatchSeed, run: &RunContext) -> Result<FunctionSeat> {
        Ok(FunctionSeat {
            backend: self.clone(),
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
    backend: FunctionBackend,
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
                Ok(other) => Some(Fault::new(Cause::IllegalMove, not_a_move(other, &self.backend.coding))),
                Err(fault) => Some(fault),
            },
        };
        let place = || {
            self.next.map_or("loading its file".into(), |call| {
                call.shown(&self.backend.name, &self.backend.coding)
            })
        };
        Ok(fault.map(|fault| Fault { detail: format!("{}: {}", place(), fault.detail), ..fault }))
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.next = Some(Call { player: self.backend.player, last: rounds[0] });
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
