//! What `_machine.py` needs from the library. In Python, a machine is the text of its strategy file.

use pyo3::prelude::*;
use rps_lab::{Machine, Player};

use crate::call::exception_for;

/// An instance of the Python class `Machine`, given as a player.
#[derive(FromPyObject)]
pub struct NamedMachine {
    pub name: String,
    #[pyo3(attribute("_toml"), from_py_with = read_attribute)]
    pub machine: Machine,
}

fn read_attribute(text: &Bound<'_, PyAny>) -> PyResult<Machine> {
    read(&text.extract::<String>()?)
}

fn read(text: &str) -> PyResult<Machine> {
    Machine::from_toml(text).map_err(exception_for)
}

/// The strategy file of a finite-state player, and the player's name.
#[pyfunction]
pub fn machine_of(py: Python<'_>, form: &str) -> PyResult<(String, String)> {
    // With any noise above 0, the text also says what the player does after noise has changed its move.
    let text = |player: Player| Ok((player.machine()?.to_toml_under(0.5), player.name().into()));
    py.detach(|| Player::parse(form).and_then(text)).map_err(exception_for)
}

/// Whether two strategy files describe the same strategy. Returns an error if either file has a mistake.
#[pyfunction]
pub fn play_alike(first: &str, second: &str) -> PyResult<bool> {
    Ok(read(first)?.plays_like(&read(second)?))
}
