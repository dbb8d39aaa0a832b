//! A result, in each format that it has.

use pyo3::prelude::*;
use rps_lab::report::{Format, Report};

/// Each format is rendered only when it is asked for, because the HTML of a large run takes seconds to make.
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
