//! Players that are outside programs.

mod backend;
#[cfg(unix)]
mod bot;
mod build;
#[cfg(all(test, unix))]
mod build_tests;
#[cfg(unix)]
mod clock;
#[cfg(all(test, unix))]
mod constants_tests;
mod definitions;
mod executable;
mod fingerprint;
mod function;
mod language;
#[cfg(unix)]
mod launcher;
mod origin;
mod outside;
mod program;
mod protocol;
mod python;
#[cfg(unix)]
mod reads;
#[cfg(unix)]
mod workspace;

pub use build::{Wrapper, build, build_with};
pub use definitions::Definitions;
pub use executable::Executable;
pub use function::{Behaviour, Caller, build_function, probe};
pub use origin::Origin;
pub use outside::Outside;
pub use program::{Program, RRPS_BOTS, WARM_HOSTS};
pub use python::{Convention, Interpreter, Outline, PythonFormat, Source, Submission, prefer_python};
#[cfg(fuzzing)]
pub use {protocol::fuzz_reply, python::fuzz_python_source, python::fuzz_submission};
