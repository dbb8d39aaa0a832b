//! The library's environment, with numpy arrays. `environment.py` gives it Gymnasium's interface.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rps_lab::commands::Entrant;
use rps_lab::{Forfeit, Move, Player, Settings, Status};

use crate::call::{Call, Error, InputError, exception_for};
use crate::objects::Given;
use crate::{keywords, moves};

/// For each forfeit: the lane (the index of the environment), the player, the round, the cause and the
/// detail.
type Forfeits = Vec<(usize, String, u64, String, String)>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// Observations, rewards, terminations, truncations, forfeits, and whether any lane has started again.
type Steps<'py> =
    (Bound<'py, PyArray2<i64>>, Column<'py, f64>, Column<'py, bool>, Column<'py, bool>, Forfeits, bool);

/// The keywords of an environment, beside the shared settings.
#[derive(serde::Deserialize, clap::Args)]
struct EnvironmentOptions {
    recall: Option<usize>,
    weights: Option<Vec<f64>>,
}

/// Pairs each player with its weight. `weights` has either one number for each player, or one for each entry
/// of `opponents`. In the second case, a group such as `@classic` divides its weight evenly among its
/// players.
fn weighted(
    opponents: &[Entrant],
    weights: Option<Vec<f64>>,
    settings: &Settings,
) -> rps_lab::Result<Vec<(Player, f64)>> {
    let players = Entrant::players(opponents, settings)?;
    let mut weights = weights.unwrap_or_else(|| vec![1.0; players.len()]);
    if weights.len() != players.len() && weights.len() == opponents.len() {
        for (entrant, weight) in opponents.chunks(1).zip(std::mem::take(&mut weights)) {
            let count = Entrant::players(entrant, settings)?.len();
            weights.extend(std::iter::repeat_n(weight / count as f64, count));
        }
    }
    if weights.len() != players.len() {
        let message = format!(
            "`weights` needs a number for each of the {} opponents, and has {}",
            players.len(),
            weights.len()
        );
        return Err(rps_lab::Error::new(rps_lab::ErrorKind::Input, message));
    }
    Ok(players.into_iter().zip(weights).collect())
}

#[pyclass(module = "rps_lab._native")]
pub struct Environment {
    /// `None` once closed. Python's own borrow check keeps other threads out, so the lock is never waited for.
    games: Mutex<Option<rps_lab::Environment>>,
    call: Arc<Call>,
}

fn open(games: &mut Mutex<Option<rps_lab::Environment>>) -> PyResult<&mut rps_lab::Environment> {
    games.get_mut().as_mut().ok_or_else(|| Error::new_err("the environment is closed"))
}

impl Environment {
    fn play(&mut self, py: Python<'_>, thrown: &[Move]) -> PyResult<(&rps_lab::Environment, Forfeits)> {
        let games = open(&mut self.games)?;
        let forfeits = self.call.run_here(py, || games.step(thrown))?;
        let flat = |(lane, Forfeit { player, round, cause, detail, .. })| {
            (lane, player, round, format!("{cause}"), detail)
        };
        Ok((games, forfeits.into_iter().map(flat).collect()))
    }
}

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python<'_>, opponents: Vec<Given>, lanes: usize, flags: Bound<'_, PyDict>) -> PyResult<Self> {
        let (call, (EnvironmentOptions { recall, weights }, settings)) =
            (Call::new(py)?, keywords::read(&flags)?);
        let opponents = Given::enter_all(opponents, &call);
        let games = call.run(py, settings, |settings| {
            rps_lab::Environment::weighted(
                weighted(&opponents, weights, settings)?,
                lanes,
                recall.unwrap_or(1),
                settings,
            )
        })?;
        Ok(Self { games: Mutex::new(Some(games)), call })
    }

    /// The name of each player that was left out of the pool, and the reason.
    fn left_out(&mut self) -> PyResult<Vec<(String, String)>> {
        Ok(open(&mut self.games)?
            .left_out()
            .iter()
            .map(|one| (one.name.clone(), one.reason.clone()))
            .collect())
    }

    /// Each of `starts` has a lane to reset, an optional new seed, and an optional name of an opponent.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        starts: Vec<(usize, Option<u64>, Option<String>)>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let games = open(&mut self.games)?;
        if starts.iter().any(|(lane, ..)| *lane >= games.statuses().len()) {
            return Err(InputError::new_err("there is no such environment"));
        }
        for (lane, seed, opponent) in starts {
            match opponent {
                Some(name) => games.reset_against(lane, seed, &name).map_err(exception_for)?,
                None => games.reset(lane, seed),
            }
        }
        Ok(moves::observations(py, games.observations()))
    }

    /// The opponent of each lane that has yet to play a round, and `None` for the others.
    fn new_opponents(&mut self) -> PyResult<Vec<Option<String>>> {
        let games = open(&mut self.games)?;
        let lanes = games.opponents().zip(games.statuses());
        Ok(lanes.map(|(name, &status)| (status == Status::Started).then(|| name.into())).collect())
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: &Bound<'py, PyAny>) -> PyResult<Steps<'py>> {
        let thrown = moves::many(actions, open(&mut self.games)?.statuses().len(), "step was given")?;
        let (games, forfeits) = self.play(py, &thrown)?;
        let those = |wanted| PyArray1::from_iter(py, games.statuses().iter().map(|&status| status == wanted));
        Ok((
            moves::observations(py, games.observations()),
            PyArray1::from_iter(py, games.rewards().iter().map(|&reward| f64::from(reward))),
            those(Status::Finished),
            those(Status::Forfeited),
            forfeits,
            games.statuses().iter().fold(false, |any, &status| any | (status == Status::Started)),
        ))
    }

    /// For a single lane: its observation, its reward, whether it has finished, and any forfeit.
    fn step_one<'py>(
        &mut self,
        py: Python<'py>,
        action: &Bound<'py, PyAny>,
    ) -> PyResult<(Column<'py, i64>, f64, bool, Forfeits)> {
        let (games, forfeits) = self.play(py, &[moves::one(action, "step was given")?])?;
        let observation =
            PyArray1::from_iter(py, games.observations().as_slice().iter().map(|&value| value.into()));
        Ok((observation, games.rewards()[0].into(), games.statuses()[0] == Status::Finished, forfeits))
    }

    fn render(&mut self) -> PyResult<Vec<String>> {
        Ok(open(&mut self.games)?.render())
    }

    fn snapshot(&mut self) -> PyResult<String> {
        open(&mut self.games)?.snapshot().map_err(|error| Error::new_err(error.to_string()))
    }

    fn restore(&mut self, py: Python<'_>, snapshot: &str) -> PyResult<()> {
        let games = open(&mut self.games)?;
        self.call.run_here(py, || games.restore(snapshot))
    }

    fn close(&mut self, py: Python<'_>) {
        let games = self.games.lock().take();
        py.detach(|| drop(games));
    }
}
