//! Saved runs. `docs/saved-runs.md` describes the format.

mod format;
mod join;
mod writer;

pub use join::join;
pub use writer::{SavedRun, Writer};

/// For the fuzzer: whatever a file holds is either refused or reported.
#[cfg(fuzzing)]
pub fn fuzz_saved_run(bytes: &[u8]) -> Option<super::TournamentResult> {
    let text = crate::text::decode(bytes);
    let mut lines = format::Lines::new(&text).ok()?;
    let plan = lines.plan().ok()??;
    let mut ledger = super::ledger::Ledger::new(&plan);
    lines.records(&plan, |pair, segment| ledger.add(pair, segment)).ok()?;
    Some(super::TournamentResult::new(&plan, ledger))
}
