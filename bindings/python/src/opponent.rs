//! A player that Python code drives a move at a time. `_opponent.py` gives it its interface.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rps_lab::{Move, Round};

use crate::call::{Call, Error, exception_for};
use crate::objects::Given;
use crate::{keywords, moves};

/// It takes no keywords but the shared settings.
#[derive(serde::Deserialize, clap::Args)]
struct OpponentOptions {}

#[pyclass(module = "rps_lab._native", unsendable)]
pub struct Opponent {
    player: rps_lab::Opponent,
    call: Arc<Call>,
}

impl Opponent {
    fn commit(&mut self, py: Python<'_>) -> PyResult<Move> {
        let committed = self.player.commit();
        self.call.raise_any(py)?;
        committed.map_err(exception_for)?.map_err(|forfeit| {
            Error::new_err(format!(
                "{} forfeits in round {} ({}): {}",
                forfeit.player, forfeit.round, forfeit.cause, forfeit.detail
            ))
        })
    }
}

#[pymethods]
impl Opponent {
    #[new]
    fn new(py: Python<'_>, player: Given, flags: Bound<'_, PyDict>) -> PyResult<Self> {
        let (call, (OpponentOptions {}, settings)) = (Call::new(py)?, keywords::read(&flags)?);
        let entrant = Given::enter_all(vec![player], &call).remove(0);
        let started = entrant
            .player()
            .and_then(|player| rps_lab::Opponent::start(player, &call.connect(settings.jobs(1))));
        call.raise_any(py)?;
        Ok(Self { player: started.map_err(exception_for)?, call })
    }

    fn seed(&self) -> u64 {
        self.player.seed()
    }

    fn choose<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        moves::member(py, self.commit(py)?).cloned()
    }

    fn observe(&mut self, py: Python<'_>, own: Bound<'_, PyAny>, theirs: Bound<'_, PyAny>) -> PyResult<()> {
        let round = Round::new(moves::one(&own, "`own` is")?, moves::one(&theirs, "`theirs` is")?);
        self.commit(py)?;
        self.player.observe(round);
        self.call.raise_any(py)
    }
}
