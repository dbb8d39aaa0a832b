//! Players that are external programs.

mod backend;
mod build;
#[cfg(all(test, unix))]
mod build_tests;
#[cfg(unix)]
mod clock;
#[cfg(all(test, unix))]
mod constants_tests;
mod definitions;
mod diagnostics;
mod executable;
mod external;
mod fingerprint;
mod function;
mod kind;
#[cfg(unix)]
mod launcher;
mod origin;
mod protocol;
mod python;
#[cfg(unix)]
mod reads;
#[cfg(unix)]
mod seat;
mod shortcuts;
mod teachers_files;
mod toolchain;
mod used_files;
#[cfg(unix)]
mod workspace;
#[cfg(unix)]
mod workspaces;

pub use build::{Wrapper, build, build_to_grade, build_with};
pub use definitions::{Definitions, tokens};
pub use executable::Executable;
pub use external::ExternalBot;
#[cfg(browser)]
pub use function::browser::take_prints;
pub use function::{
    Behaviour, Caller, MISSING_RETURN, NumberedFunction, build_calls, build_function, is_missing_return,
    probe,
};
pub use kind::{BotKind, RRPS_BOTS, WARM_HOSTS};
pub use origin::Origin;
pub use python::constants::{Constant, with_changes};
pub use python::{Convention, Interpreter, Outline, PythonFormat, References, Submission, prefer_python};
pub use teachers_files::TeachersFiles;
#[cfg(fuzzing)]
pub use {protocol::fuzz_reply, python::fuzz_python_source, python::fuzz_submission};
