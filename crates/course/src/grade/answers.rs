//! What one solution did on every case, before that is turned into marks.

use std::collections::BTreeMap;

use rps_lab_core::stats::Estimate;
use serde::{Deserialize, Serialize};

use super::attempt::Miss;
use super::cases::Case;

/// This is what `--save` keeps of a student.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Answers {
    /// For each case in order, how it failed, or `None` if it passed.
    pub misses: Vec<Option<Miss>>,
    /// Why nothing could be run.
    pub problem: Option<String>,
    /// Whether `problem` may be no fault of the student.
    #[serde(skip)]
    pub is_unjudged: bool,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    /// For each function that cannot be called, a sentence on why.
    pub missing: BTreeMap<String, String>,
    /// For each function that is judged by its score.
    pub scores: BTreeMap<String, Estimate>,
}

impl Answers {
    pub fn not_run(cases: &[Case], problem: Option<String>) -> Self {
        Self { misses: vec![Some(Miss::because("was not run")); cases.len()], problem, ..Self::default() }
    }
}
