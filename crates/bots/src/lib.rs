//! Runs other people's code: it builds a program, starts it, calls it, and keeps it from doing harm.
//!
//! This is a part of `rps-lab`. Programs should use that crate, which exports what is meant for them.
//!
//! # Terms
//!
//! - A *bot* is a player that is an outside program. Its *origin* is where its code is.
//! - A *host* is our Python process, which loads a bot once and forks for each match.
//! - A *supervisor* is the process between `rps` and a bot. It ends every process that the bot has started.
//! - A *workspace* is a bot's private directory, which holds copies of the user's files.
//! - The *sandbox* keeps a program from other files, the network and other processes.
//! - A *harness* is our code that is loaded with a student's file, and calls its functions on request.
//! - An *audit* calls a student's function to learn whether a table of its answers can play in its place.
//! - A *fingerprint* is a hash of a bot's code, by which a saved run knows that it has not changed.

// What only outside programs use stays unused where there are none.
#![cfg_attr(not(unix), allow(dead_code))]
#![cfg_attr(browser, allow(unused_imports))]

mod backend;
mod build;
#[cfg(all(test, unix))]
mod build_tests;
pub mod calls;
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
pub mod os;
#[cfg(browser)]
mod page_job;
pub mod program;
mod protocol;
mod python;
#[cfg(unix)]
mod reads;
#[cfg(unix)]
mod seat;
mod teachers_files;
mod toolchain;
mod used_files;
#[cfg(unix)]
mod workspace;
#[cfg(unix)]
mod workspaces;

pub use build::build;
pub use calls::MISSING_RETURN;
pub use definitions::{Definitions, tokens};
pub use executable::CommandProgram;
pub use external::ExternalBot;
#[cfg(browser)]
pub use function::browser::take_prints;
pub use function::{Behaviour, FunctionBackend, build_function, probe};
pub use kind::{BotKind, RRPS_BOTS, WARM_HOSTS};
pub use origin::{Origin, check_sandbox_works};
pub use python::constants::{Constant, with_changes};
pub use python::{
    Convention, Interpreter, Outline, PythonFormat, References, SEEDING_MODULE, Submission, prefer_python,
};
pub use teachers_files::TeachersFiles;
pub use toolchain::tool_for;
#[cfg(fuzzing)]
pub use {protocol::fuzz_reply, python::fuzz_python_source, python::fuzz_submission};
