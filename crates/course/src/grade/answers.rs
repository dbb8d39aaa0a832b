//! What one solution did on every case, before that is turned into marks.

use std::collections::{BTreeMap, BTreeSet};

use rps_lab_core::stats::Estimate;
use serde::{Deserialize, Serialize};

use super::miss::Miss;
use crate::file::ExerciseFile;

/// This is what `--save` keeps of a student. The maps are by the name of a part.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// For each case in order, how it failed, or `None` if it passed.
    pub misses: Vec<Option<Miss>>,
    /// Why nothing could be run.
    pub problem: Option<String>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    /// For each part that cannot be tested, a sentence on why.
    pub missing: BTreeMap<String, String>,
    /// For each function that is judged by its score.
    pub scores: BTreeMap<String, Estimate>,
    /// The functions that were not called directly.
    pub through_main: BTreeSet<String>,
    /// The student's file that was graded, if it is not the one that seemed likeliest.
    pub file: Option<String>,
    /// For each part that could not be judged, the reason.
    #[serde(skip)]
    pub unjudged: BTreeMap<String, String>,
    /// Why an import outside the functions failed, if its library is not installed.
    #[serde(skip)]
    pub lacks: Option<String>,
}

impl Answers {
    pub fn not_run(exercise: &ExerciseFile) -> Self {
        Self { misses: vec![Some(Miss::because("was not run")); exercise.cases().count()], ..Self::default() }
    }

    /// Whether the same files would get the same answers another time. A library may have been installed by then.
    pub fn are_final(&self) -> bool {
        self.problem.is_none() && self.unjudged.is_empty()
    }
}
