//! The result of a saved tournament or a saved evaluation.

use std::path::Path;

use rps_lab_core::error::{Error, Result};
use rps_lab_runs::schedule::plan::Plan;
use rps_lab_runs::schedule::played::PlayedMatches;
use rps_lab_runs::schedule::saved;

use super::evaluate::Evaluation;
use super::tournament::TournamentResult;

/// The result of the matches that saved runs hold so far.
#[derive(Debug, Clone)]
pub enum SavedResult {
    /// From [`Tournament::save`](crate::Tournament::save).
    Tournament(Box<TournamentResult>),
    /// From [`Evaluate::save`](crate::Evaluate::save).
    Evaluation(Box<Evaluation>),
}

impl SavedResult {
    /// Joins saved runs of one tournament or evaluation. They may overlap; no match counts twice.
    pub fn read(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let (plan, ledger) = saved::join(files)?;
        Self::new(&plan, ledger)
    }

    fn new(plan: &Plan, ledger: PlayedMatches) -> Result<Self> {
        match &plan.pool {
            None => Ok(Self::Tournament(TournamentResult::new(plan, ledger).into())),
            Some(_) if ledger.pairs.iter().all(|segments| segments.0.is_empty()) => {
                Err(Error::input("this evaluation holds no results yet; resume it first"))
            }
            Some(pool) => Ok(Self::Evaluation(Evaluation::new(plan, pool, ledger).into())),
        }
    }
}

/// For the fuzzer: any input must give either an error or a result, and never a panic.
#[cfg(fuzzing)]
pub fn fuzz_saved_run(bytes: &[u8]) -> Option<SavedResult> {
    let (plan, ledger) = saved::join_sources(&[saved::Source::new("input", bytes)]).ok()?;
    SavedResult::new(&plan, ledger).ok()
}
