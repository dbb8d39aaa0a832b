//! Playing matches: the match loop, the scheduler and forfeits.

pub mod batch;
pub mod contestant;
mod fault;
pub mod pairing;
pub mod scheduler;

pub use batch::{Forfeit, ForfeitSummary};
pub use fault::{Cause, Fault};
