//! What tournaments and evaluations share: the plan of matches, its results so far, and their files.

pub mod ledger;
pub mod per_match;
pub mod plan;
pub mod play;
pub mod preflight;
pub mod reproduce;
pub mod saved;
mod scores;
