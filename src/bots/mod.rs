//! Players that are outside programs.

mod bot;
mod fingerprint;
mod launcher;
mod program;
mod python;

pub use bot::Bot;
pub use launcher::{Launcher, WARM_HOSTS};
pub use program::{Program, RRPS_BOTS};
pub use python::{Interpreter, PythonFormat, Source};
#[cfg(fuzzing)]
pub use {bot::fuzz_reply, python::fuzz_python_source};
