//! A command's flags, given as keywords.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use rps_lab::{RecordLayout, Settings};

use crate::call::{InputError, exception_for};

/// Each is taken once, so that those left over can be refused. `None` stands for the default.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

const WHOLE: &str = "a whole number from 0 up";

impl<'py> Keywords<'py> {
    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str, wanted: &str) -> PyResult<Option<T>> {
        let value = self.0.call_method1("pop", (name, None::<()>))?;
        if value.is_none() {
            return Ok(None);
        }
        value
            .extract()
            .map(Some)
            .map_err(|_| InputError::new_err(format!("`{name}` must be {wanted}, not {value:?}")))
    }

    /// `1e6` is taken, as it is by the command.
    pub fn count(&self, name: &str) -> PyResult<Option<u64>> {
        if let Some(value) = self.0.get_item(name)?
            && let Ok(number) = value.cast::<PyFloat>()
            && number.value().fract() == 0.0
        {
            self.0.set_item(name, value.call_method0("__int__")?)?;
        }
        self.take(name, WHOLE)
    }

    pub fn number(&self, name: &str) -> PyResult<Option<f64>> {
        self.take(name, "a number")
    }

    pub fn text(&self, name: &str) -> PyResult<Option<String>> {
        self.take(name, "a string")
    }

    pub fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        self.take(name, "a path")
    }

    pub fn switch(&self, name: &str) -> PyResult<bool> {
        Ok(self.take(name, "True or False")?.unwrap_or(false))
    }

    fn time(&self, name: &str) -> PyResult<Option<Duration>> {
        // The library refuses a time of nothing, and says what it takes.
        Ok(self.number(name)?.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default()))
    }

    fn sandbox(&self) -> PyResult<Option<bool>> {
        for (word, is_on) in [("on", true), ("off", false)] {
            if self.0.get_item("sandbox")?.is_some_and(|value| value.eq(word).unwrap_or(false)) {
                self.0.set_item("sandbox", is_on)?;
            }
        }
        self.take("sandbox", "True or False")
    }

    pub fn layout(&self) -> PyResult<RecordLayout> {
        let mut layout = RecordLayout::new();
        for (name, header) in
            self.take::<Vec<(String, String)>>("columns", "a dict of headers")?.unwrap_or_default()
        {
            layout = layout.column(&name, &header).map_err(exception_for)?;
        }
        match self.take::<[String; 3]>("codes", "three codes, such as (1, 2, 3)")? {
            Some(codes) => layout.codes(codes.each_ref().map(String::as_str)).map_err(exception_for),
            None => Ok(layout),
        }
    }

    /// The keywords that every run shares. It comes last, and refuses any other.
    pub fn settings(self) -> PyResult<Settings> {
        let settings = Settings::new().skip_broken(self.switch("skip_broken")?);
        let rules = self.text("rules")?.map(|name| name.parse()).transpose().map_err(exception_for)?;
        let settings = rules.into_iter().fold(settings, Settings::rules);
        let settings = self.number("noise")?.into_iter().fold(settings, Settings::noise);
        let settings = self.count("rounds")?.into_iter().fold(settings, Settings::rounds);
        let settings = self.count("seed")?.into_iter().fold(settings, Settings::seed);
        let settings = self.take("jobs", WHOLE)?.into_iter().fold(settings, Settings::jobs);
        let settings = self.time("move_time")?.into_iter().fold(settings, Settings::move_time);
        let settings = self.time("start_time")?.into_iter().fold(settings, Settings::start_time);
        let settings = self.time("match_time")?.into_iter().fold(settings, Settings::match_time);
        let settings = self.count("memory")?.into_iter().fold(settings, Settings::memory);
        let settings = self.sandbox()?.into_iter().fold(settings, Settings::sandbox);
        match self.0.iter().find(|(_, value)| !value.is_none()) {
            Some((name, _)) => {
                Err(PyTypeError::new_err(format!("got an unexpected keyword argument {name:?}")))
            }
            None => Ok(settings),
        }
    }
}
