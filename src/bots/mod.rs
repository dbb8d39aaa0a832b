//! Players that are outside programs.

#[cfg(unix)]
mod bot;
mod fingerprint;
#[cfg(unix)]
mod launcher;
mod outside;
mod program;
mod protocol;
mod python;
#[cfg(unix)]
mod reads;
#[cfg(unix)]
mod workspace;

pub use program::{Program, RRPS_BOTS, WARM_HOSTS};
pub use python::{Interpreter, Outline, PythonFormat, Source, Submission};
#[cfg(fuzzing)]
pub use {protocol::fuzz_reply, python::fuzz_python_source};
