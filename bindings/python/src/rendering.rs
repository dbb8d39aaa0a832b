//! A result, in each format that it has.

use pyo3::prelude::*;
use rps_lab::report::{Format, Report};

/// A format is made only when it is asked for, since a large run's page takes seconds.
#[pyclass(frozen, module = "rps_lab._native")]
pub struct Rendering(pub Box<dyn Report>);

#[pymethods]
impl Rendering {
    fn keys(&self) -> Vec<&'static str> {
        self.0.writers().formats().map(Format::name).collect()
    }

    fn get(&self, py: Python<'_>, format: &str) -> Option<String> {
        py.detach(|| self.0.text(self.0.writers().formats().find(|known| known.name() == format)?))
    }
}
