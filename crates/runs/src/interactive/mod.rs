//! Players that the caller meets a round at a time: in a game by hand, or while training an agent.

mod environment;
mod opponent;

pub use environment::{Environment, Observations, Status};
pub use opponent::Opponent;
