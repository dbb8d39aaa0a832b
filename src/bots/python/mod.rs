//! Bots in the Python formats.

#[cfg(unix)]
pub mod host;
mod interpreter;
mod source;
#[cfg(unix)]
mod workspace;

pub use interpreter::Interpreter;
#[cfg(fuzzing)]
pub use source::fuzz_python_source;
pub use source::{PythonFormat, Source};
