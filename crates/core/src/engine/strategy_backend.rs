//! A machine or a learner as a backend.

use super::backend::{Backend, MatchSeed, Seat};
use super::context::RunContext;
use super::fault::Fault;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::machine::Machine;
use crate::rng::Stream;
use crate::strategies::{Factory, Strategy};
use crate::text::short_hash;

pub struct StrategyBackend {
    factory: Factory,
    /// Hashed for the fingerprint in place of a learner's code, which cannot be hashed.
    version: String,
}

impl StrategyBackend {
    pub fn new(factory: Factory, version: String) -> Self {
        Self { factory, version }
    }

    pub fn of_machine(machine: Machine) -> Self {
        Self::new(Factory::Machine(machine), String::new())
    }
}

impl Backend for StrategyBackend {
    fn start(&self, matches: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
        let seat = |seed: &MatchSeed| StrategySeat { strategy: self.factory.build(), rng: seed.stream() };
        Ok(match matches {
            [only] => Box::new(seat(only)),
            several => Box::new(several.iter().map(seat).collect::<Vec<_>>()),
        })
    }

    fn fingerprint(&self) -> Result<String> {
        let Some(machine) = self.machine() else { return Ok(short_hash(&self.version)) };
        let mut table = Vec::new();
        for state in machine.states() {
            table.extend(state.play.thresholds().into_iter().flat_map(i32::to_le_bytes));
            table.extend(state.next.into_iter().flat_map(u16::to_le_bytes));
        }
        Ok(short_hash(table))
    }

    fn machine(&self) -> Option<&Machine> {
        match &self.factory {
            Factory::Machine(machine) => Some(machine),
            Factory::Learner(_) => None,
        }
    }
}

/// The seat for a single match. It avoids a loop over matches, which would cost as much as a simple learner's
/// move.
struct StrategySeat {
    strategy: Box<dyn Strategy>,
    rng: Stream,
}

impl Seat for StrategySeat {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        moves[0] = self.strategy.choose(&mut self.rng);
        Ok(None)
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.strategy.observe(rounds[0]);
    }
}

impl Seat for Vec<StrategySeat> {
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
        for (seat, thrown) in self.iter_mut().zip(moves) {
            *thrown = seat.strategy.choose(&mut seat.rng);
        }
        Ok(None)
    }

    fn observe(&mut self, rounds: &[Round]) {
        for (seat, &round) in self.iter_mut().zip(rounds) {
            seat.strategy.observe(round);
        }
    }
}
