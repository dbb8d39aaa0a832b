//! Where players meet: matches, tournaments, evaluations and comparisons.

mod check;
mod compare;
mod debugging;
mod duel;
mod environment;
mod evaluate;
mod evolve;
mod exact;
mod explain;
mod games;
mod improve;
mod opponent;
mod preflight;
mod recipe;
mod saved_result;
mod schedule;
mod tournament;
mod transcript;
mod tune;

pub use crate::players::input_files;
pub use check::{Checkup, check};
pub use compare::{Compare, Comparison, Difference};
pub use duel::{Match, MatchResult};
pub use environment::{Environment, Observations, Status};
pub use evaluate::{Evaluate, Evaluation, Exploitability, OpponentResult, PublishedResult, TRUSTED_MATCHES};
pub use evolve::{Evolution, Evolve, Population, Process, SampledPair};
pub use exact::analyze;
pub use explain::{Explain, Explanation, OpponentScore, Phase};
pub use games::{GameExplanation, explain_games, fit};
pub use improve::{Improve, Improvement, Sampling, improve};
pub use opponent::Opponent;
pub use saved_result::SavedResult;
#[cfg(fuzzing)]
pub use saved_result::fuzz_saved_run;
pub use schedule::plan::Shard;
pub use tournament::{Missing, MissingPair, PairResult, Standing, Tournament, TournamentResult};
pub use tune::{Candidate, Confirmation, Tune, Tuning};
