//! A function in the exercise's form, `f(player, result, own, their)`, as a player.

mod caller;
mod probe;
mod process;
mod wrapper;

pub use caller::Caller;
pub use probe::{Behaviour, probe};
pub use wrapper::build_function;
