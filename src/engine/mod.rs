//! Playing matches: the interface of a player, the match loop, the scheduler and forfeits.
//!
//! Nothing in here knows what kind of player it is dealing with.

mod backend;
mod context;
mod fault;
mod forfeit;
mod pairing;
pub mod scheduler;
mod strategy_backend;
#[cfg(test)]
mod tests;
mod walkover;

pub use backend::{Backend, Description, MatchSeed, Seat};
pub use context::RunContext;
pub use fault::{Cause, Fault};
pub use forfeit::{Forfeit, ForfeitSummary, Forfeits};
pub use pairing::{Batch, Pairing, Played};
pub use strategy_backend::StrategyBackend;
pub use walkover::Walkover;
