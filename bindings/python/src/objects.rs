//! A user's Python object as a backend. An exception in the object ends the whole run, whereas an exception
//! in an outside bot is only a forfeit.

use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use rps_lab::commands::Entrant;
use rps_lab::{
    Backend, Description, ErrorKind, Fault, MatchSeed, Move, Observations, Player, Result, Round, RunContext,
    Seat,
};

use crate::call::Call;
use crate::machine::NamedMachine;
use crate::moves::{self, Dice};

/// The largest number of matches in one call of a policy.
const POLICY_WIDTH: usize = 256;

/// A player, as Python gives it.
#[derive(FromPyObject)]
pub enum Given {
    Form(String),
    Object(Object),
    Machine(NamedMachine),
}

impl Given {
    pub fn enter_all(players: Vec<Self>, call: &Arc<Call>) -> Vec<Entrant> {
        let enter = |player| match player {
            Self::Form(typed) => Entrant::Typed(typed),
            Self::Machine(NamedMachine { name, machine }) => {
                Entrant::from(Player::from_machine(&name, machine))
            }
            Self::Object(object) => {
                call.expect_objects();
                let name = object.name().to_owned();
                Entrant::from(Player::from_backend(&name, ObjectBackend { object, call: call.clone() }))
            }
        };
        players.into_iter().map(enter).collect()
    }
}

/// `_players.py` converts every Python object that plays into one of these two kinds.
#[derive(FromPyObject)]
pub enum Object {
    Strategy { name: String, build: Py<PyAny>, plays_many: bool },
    Policy { name: String, act: Py<PyAny>, recall: usize },
}

impl Object {
    pub fn name(&self) -> &str {
        let (Self::Strategy { name, .. } | Self::Policy { name, .. }) = self;
        name
    }
}

pub struct ObjectBackend {
    pub object: Object,
    pub call: Arc<Call>,
}

impl Backend for ObjectBackend {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        let (call, name) = (self.call.clone(), self.object.name());
        Python::attach(|py| match &self.object {
            Object::Strategy { build, .. } => {
                let start = |seed: &MatchSeed| Instance::new(&build.bind(py).call1((run.rounds(),))?, seed);
                let instances =
                    matches.iter().map(start).collect::<PyResult<_>>().map_err(|raised| call.fail(raised))?;
                let source = format!("{name} chose");
                Ok(Box::new(StrategySeat { instances, unseen: Vec::new(), source, call }) as Box<dyn Seat>)
            }
            Object::Policy { act, recall, .. } => {
                let (seen, source) = (Observations::new(matches.len(), *recall)?, format!("{name} returned"));
                Ok(Box::new(PolicySeat { act: act.clone_ref(py), seen, source, call }) as Box<dyn Seat>)
            }
        })
    }

    fn fingerprint(&self) -> Result<String> {
        let reason =
            "a saved run cannot tell when a Python object has changed; put it in a file, or leave out `save`";
        Err(rps_lab::Error::new(ErrorKind::Input, reason))
    }

    fn width(&self) -> usize {
        if matches!(self.object, Object::Policy { .. }) { POLICY_WIDTH } else { 1 }
    }

    fn max_width(&self) -> usize {
        if matches!(self.object, Object::Strategy { plays_many: false, .. }) { 1 } else { usize::MAX }
    }

    fn describe(&self) -> Result<Description> {
        Ok(Description::new("Python object"))
    }
}

/// One strategy in one match.
struct Instance {
    choose: Py<PyAny>,
    observe: Py<PyAny>,
    rng: Py<Dice>,
}

impl Instance {
    fn new(strategy: &Bound<'_, PyAny>, seed: &MatchSeed) -> PyResult<Self> {
        let py = strategy.py();
        Ok(Self {
            choose: strategy.getattr(intern!(py, "choose"))?.unbind(),
            observe: strategy.getattr(intern!(py, "observe"))?.unbind(),
            rng: Py::new(py, Dice(seed.stream()))?,
        })
    }
}

struct StrategySeat {
    instances: Vec<Instance>,
    /// The last round is shown just before the next choice, so that the GIL is taken once a round.
    unseen: Vec<Round>,
    source: String,
    call: Arc<Call>,
}

impl StrategySeat {
    fn show_last_round(&mut self, py: Python<'_>) -> PyResult<()> {
        for (instance, round) in self.instances.iter().zip(self.unseen.drain(..)) {
            instance.observe.call1(py, (moves::member(py, round.own)?, moves::member(py, round.theirs)?))?;
        }
        Ok(())
    }
}

impl Seat for StrategySeat {
    fn choose(&mut self, thrown: &mut [Move]) -> Result<Option<Fault>> {
        let chosen = Python::attach(|py| {
            self.show_last_round(py)?;
            for (instance, thrown) in self.instances.iter().zip(thrown) {
                *thrown = moves::one(&instance.choose.bind(py).call1((&instance.rng,))?, &self.source)?;
            }
            Ok(None)
        });
        chosen.map_err(|raised| self.call.fail(raised))
    }

    fn observe(&mut self, rounds: &[Round]) {
        self.unseen.extend_from_slice(rounds);
    }

    fn finish(&mut self) -> Result<()> {
        Python::attach(|py| self.show_last_round(py)).map_err(|raised| self.call.fail(raised))
    }
}

struct PolicySeat {
    act: Py<PyAny>,
    seen: Observations,
    source: String,
    call: Arc<Call>,
}

impl Seat for PolicySeat {
    fn choose(&mut self, thrown: &mut [Move]) -> Result<Option<Fault>> {
        let chosen = Python::attach(|py| {
            let actions = self.act.bind(py).call1((moves::observations(py, &self.seen),))?;
            moves::many(&actions, thrown.len(), &self.source)
        });
        thrown.copy_from_slice(&chosen.map_err(|raised| self.call.fail(raised))?);
        Ok(None)
    }

    fn observe(&mut self, rounds: &[Round]) {
        rounds.iter().enumerate().for_each(|(index, &round)| self.seen.record(index, round));
    }
}
