//! A function in the exercise's form, `f(player, result, own, their)`, as a player.

mod caller;
mod definitions;
mod probe;
mod wrapper;

pub use caller::Caller;
pub use definitions::Definitions;
pub use probe::{Behaviour, probe};
pub use wrapper::build_function;
