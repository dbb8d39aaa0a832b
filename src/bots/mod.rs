//! Players that are outside programs.

mod backend;
mod bot;
mod fingerprint;
mod launcher;
mod program;
mod protocol;
mod python;

pub use launcher::WARM_HOSTS;
pub use program::{Program, RRPS_BOTS};
pub use python::{Interpreter, PythonFormat, Source};
#[cfg(fuzzing)]
pub use {protocol::fuzz_reply, python::fuzz_python_source};
