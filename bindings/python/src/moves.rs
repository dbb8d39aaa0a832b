//! Converts moves, observations and the random number generator to and from Python.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyBool;
use rps_lab::{Move, Observations, Stream};

use crate::call::InputError;

/// The member of the Python enum.
pub fn member(py: Python<'_>, thrown: Move) -> PyResult<&Bound<'_, PyAny>> {
    static MEMBERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let members = MEMBERS.get_or_try_init(py, || {
        let all = py.import("rps_lab._moves")?.getattr("Move")?;
        all.try_iter()?.map(|member| member.map(Bound::unbind)).collect::<PyResult<_>>()
    })?;
    Ok(members[thrown.index()].bind(py))
}

fn not_a_move(source: &str, value: impl std::fmt::Debug) -> PyErr {
    InputError::new_err(format!("{source} {value:?}, which is not a move; use 0, 1, 2 or a rps_lab.Move"))
}

/// `source` starts the error's sentence, as in "the action is".
pub fn one(value: &Bound<'_, PyAny>, source: &str) -> PyResult<Move> {
    let index = value.extract::<usize>().ok().filter(|_| !value.is_instance_of::<PyBool>());
    index.and_then(|index| Move::ALL.get(index).copied()).ok_or_else(|| not_a_move(source, value))
}

/// Reads exactly `count` moves from an array, or from anything that numpy can convert to an array.
pub fn many(values: &Bound<'_, PyAny>, count: usize, source: &str) -> PyResult<Vec<Move>> {
    let array = match values.cast::<PyArray1<i64>>() {
        Ok(array) => array.clone(),
        Err(_) => values
            .py()
            .import("rps_lab._moves")?
            .call_method1("as_integers", (values, source))?
            .cast_into()?,
    };
    let indices = array.to_vec().or_else(|_| PyResult::Ok(array.to_owned_array().to_vec()))?;
    if indices.len() != count {
        return Err(InputError::new_err(format!(
            "{source} {} actions, where {count} are needed",
            indices.len()
        )));
    }
    // With no early exit, both loops are vectorised.
    match indices.iter().fold(0, |most, &index| most.max(index as u64)) {
        0..3 => Ok(indices.iter().map(|&index| Move::ALL[(index as usize).min(2)]).collect()),
        wrong => Err(not_a_move(source, wrong as i64)),
    }
}

/// A new array, since a learner may keep the old one.
pub fn observations<'py>(py: Python<'py>, seen: &Observations) -> Bound<'py, PyArray2<i64>> {
    let values = Vec::from_iter(seen.as_slice().iter().map(|&value| i64::from(value)));
    let shape = (values.len() / seen.width(), seen.width());
    Array2::from_shape_vec(shape, values).expect("the rows are of one width").into_pyarray(py)
}

/// A strategy's random number generator. If the strategy uses no other, the same seed replays its matches.
#[pyclass(module = "rps_lab")]
pub struct Dice(pub Stream);

#[pymethods]
impl Dice {
    #[new]
    fn new(seed: u64) -> Self {
        Self(Stream::new(seed))
    }

    /// Rock, paper or scissors, each a third of the time.
    fn uniform_move<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        member(py, self.0.uniform_move()).cloned()
    }

    /// A move drawn in proportion to three weights: rock's, paper's and scissors'.
    fn weighted_move<'py>(&mut self, py: Python<'py>, weights: [f64; 3]) -> PyResult<Bound<'py, PyAny>> {
        member(py, self.0.weighted_move(weights)).cloned()
    }

    /// A uniformly random number that is at least 0 and less than 1.
    fn unit(&mut self) -> f64 {
        self.0.unit()
    }

    /// 32 random bits, such as the seed for a generator of your own.
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }
}
