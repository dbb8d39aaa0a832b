//! Plays functions in the exercise's form, `f(player, result, own, their)`.

mod backend;
#[cfg(browser)]
pub mod browser;
mod connection;
mod probe;
mod process;

pub use backend::FunctionBackend;
pub use probe::{Behaviour, probe};
pub use process::build_function;
