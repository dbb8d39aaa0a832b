//! Functions in the exercise's form, `f(player, result, own, their)`: playing them in matches, and calling
//! them directly to grade them.

mod backend;
#[cfg(browser)]
pub mod browser;
mod probe;
mod process;
#[path = "../calls/c.rs"]
mod wrapper;

pub use backend::FunctionBackend;
pub use probe::{Behaviour, probe};
pub use process::MISSING_RETURN;
pub use wrapper::{NumberedFunction, build_calls, build_function};
