//! Where players meet: matches, tournaments, evaluations and comparisons.

mod batch;
mod check;
mod compare;
mod contestant;
mod duel;
mod engine;
mod evaluate;
mod exact;
mod habits;
mod opponent;
mod pairing;
mod players;
mod preflight;
mod recipe;
mod saved;
mod tournament;

pub use batch::{Forfeit, ForfeitSummary};
pub use check::{Checkup, check};
pub use compare::{Compare, Comparison, Difference};
pub use duel::{Match, MatchResult};
pub use evaluate::{Evaluate, Evaluation, Exploitability, OpponentResult, PublishedResult, TRUSTED_MATCHES};
pub use exact::{analyze, improve};
pub use habits::{ENOUGH_REACTIONS, Habit, Habits};
pub use opponent::Opponent;
pub use players::Player;
#[cfg(fuzzing)]
pub use saved::fuzz_saved_run;
pub use tournament::{Missing, MissingPair, PairResult, Shard, Standing, Tournament, TournamentResult};
