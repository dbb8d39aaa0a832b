//! Plays functions in the exercise's form, `f(player, result, own, their)`.

mod backend;
#[cfg(browser)]
pub mod browser;
mod probe;
mod process;

pub use backend::FunctionBackend;
pub use probe::{Behaviour, probe};
pub use process::{MISSING_RETURN, build_function};
