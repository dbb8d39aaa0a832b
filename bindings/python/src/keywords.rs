//! A command's options and the shared settings, given as keywords.

use clap::Args;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rps_lab::Settings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::InputError;

/// Fills the options and the settings from `keywords`, and refuses any other keyword. `None` stands for the default.
pub fn read<Options: DeserializeOwned + Args>(keywords: &Bound<'_, PyDict>) -> PyResult<(Options, Settings)> {
    let as_json = keywords.py().import("rps_lab._settings")?.getattr("as_json")?;
    let known = Settings::augment_args(Options::augment_args(clap::Command::new("keywords")));
    let both = |all: &Value| {
        serde_json::Result::Ok((Options::deserialize(all)?, serde::Deserialize::deserialize(all)?))
    };
    let mut all = json!({});
    for (keyword, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let name: String = keyword.extract()?;
        if !known.get_arguments().any(|flag| flag.get_id() == name.as_str()) {
            return Err(PyTypeError::new_err(format!("got an unexpected keyword argument {keyword:?}")));
        }
        let refusal = |cause| InputError::new_err(format!("`{name}` cannot be {value:?}: {cause}"));
        all[&name] =
            serde_json::from_str(&as_json.call1((&value,))?.extract::<String>()?).map_err(refusal)?;
        // Trying each keyword as it comes lets the error name the one that is wrong.
        drop(both(&all).map_err(refusal)?);
    }
    both(&all).map_err(|cause| InputError::new_err(cause.to_string()))
}
