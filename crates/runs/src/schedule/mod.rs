//! What the commands share: the plan of matches, the runner that plays it, its results so far, and their files.

pub mod journal;
pub mod known;
pub mod ledger;
pub mod log;
pub mod per_match;
pub mod plan;
pub mod preflight;
pub mod reproduce;
pub mod runner;
pub mod saved;
mod scores;
