//! The file in which Gradescope says whose each submission is.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use yaml_rust2::{Yaml, YamlLoader};

use super::files::name_of;
use super::names::{GRADESCOPE_FILE, ParsedName, Platform};
use super::timestamp::{Timestamp, utc_offset_minutes};
use crate::{decode, inputs, read_bounded};

fn text_of(file: &Path) -> std::io::Result<String> {
    Ok(decode(&read_bounded(inputs::open(file)?, limits::SOURCE_BYTES)?).into_owned())
}

/// Gives Gradescope's numbered folders among `entries` their students' names.
pub fn name_gradescope_students(entries: &[PathBuf], labels: &mut [Option<ParsedName>]) -> Result<()> {
    let folders = entries.iter().zip(labels).filter_map(|(path, label)| Some((path, label.as_mut()?)));
    let folders = Vec::from_iter(folders.filter(|(_, label)| label.platform == Some(Platform::Gradescope)));
    let Some(file) = folders.first().map(|(path, _)| path.with_file_name(GRADESCOPE_FILE)) else {
        return Ok(());
    };
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::input(format!(
            "cannot read the students' names in {GRADESCOPE_FILE}: {cause}; export them again"
        ))
    };
    let text = text_of(&file).map_err(|cause| damaged(&cause))?;
    let documents = YamlLoader::load_from_str(&text).map_err(|cause| damaged(&cause))?;
    let as_text = |value: &Yaml| match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        other => other.as_i64().map(|number| number.to_string()),
    };
    for (path, label) in folders {
        let submission = &documents.first().unwrap_or(&Yaml::BadValue)[name_of(path).as_str()];
        let submitters = submission[":submitters"].as_vec().into_iter().flatten();
        let mut students =
            submitters.filter_map(|one| Some((as_text(&one[":name"])?, as_text(&one[":sid"]))));
        if let Some(first) = students.next() {
            (label.student, label.id) = first;
            label.is_anonymous = false;
        }
        label.partners = students.collect();
        let time = as_text(&submission[":created_at"]);
        label.submitted = time.as_deref().map(Timestamp::read);
        label.utc_offset_minutes = time.as_deref().and_then(utc_offset_minutes);
    }
    Ok(())
}
