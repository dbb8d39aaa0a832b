//! What the commands share: the plan of matches, the runner that plays it, its results so far, and their files.

pub mod per_match;
pub mod plan;
pub mod played;
pub mod preflight;
pub mod reproduce;
pub mod run_files;
pub mod runner;
pub mod saved;
pub mod saved_scores;
mod scores;
