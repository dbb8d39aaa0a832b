//! Playing matches: the interface of a player, the match loop, the scheduler and forfeits.
//!
//! Nothing in here knows what kind of player it is dealing with.

mod backend;
mod confirm;
mod context;
mod fault;
mod forfeit;
mod pairing;
mod played;
pub mod scheduler;
mod slips;
mod strategy_backend;
mod trial_matches;
mod walkover;

pub use backend::{Backend, Description, INTERPRETER, MatchSeed, Seat};
pub use confirm::first_move_fault;
pub use context::{Debugger, RunContext};
pub use fault::{Blame, Cause, Fault, OrFault};
pub use forfeit::{Forfeit, ForfeitSummary, Forfeits};
pub use pairing::{Batch, Pairing};
pub use played::Played;
pub use slips::start_with_noise;
pub use strategy_backend::StrategyBackend;
pub use trial_matches::hash_of_moves;
pub use walkover::Walkover;
