//! A module for each command that plays or examines players.

mod analyze;
mod check;
mod compare;
mod debugging;
mod duel;
mod evaluate;
mod evolve;
mod explain;
mod games;
mod improve;
mod saved_result;
pub mod strategy_file;
mod tournament;
mod transcript;
mod tune;

pub use analyze::analyze;
pub use check::{Checkup, check};
pub use compare::{Compare, Comparison, Difference};
pub use duel::{Match, MatchResult};
pub use evaluate::{Evaluate, Evaluation, Exploitability, OpponentResult, PublishedResult, TRUSTED_MATCHES};
pub use evolve::{Evolution, Evolve, Population, Process, SampledPair};
pub use explain::{Explain, Explanation, OpponentScore, Phase};
pub use games::{GameExplanation, explain_games, fit};
pub use improve::{Improve, Improvement, Sampling, improve};
pub use saved_result::SavedResult;
#[cfg(fuzzing)]
pub use saved_result::fuzz_saved_run;
pub use tournament::{Missing, MissingPair, PairResult, Standing, Tournament, TournamentResult};
pub use tune::{Candidate, Confirmation, Tune, Tuning};
