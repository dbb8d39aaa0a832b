//! Bots in the Python formats.

pub mod host;
mod interpreter;
mod source;
mod workspace;

pub use interpreter::Interpreter;
#[cfg(fuzzing)]
pub use source::fuzz_python_source;
pub use source::{PythonFormat, Source};
