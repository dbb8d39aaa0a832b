//! Typed calls of a student's functions, in C, C++, Java, JavaScript and Python.
//!
//! Each language has one *harness*: code of ours that is loaded with the student's file, and answers the requests of
//! [`protocol`]. Matches, audits, grading and the web page all use it. The language's own compiler or interpreter
//! decides which functions exist.

mod c;
mod harness;
mod java;
mod protocol;
mod scripts;
mod value;

pub(crate) use harness::build_to_play;
pub use harness::{CaseLimits, Harness, has_harness};
pub(crate) use java::{JavaTools, java_command};
pub(crate) use protocol::call_line;
pub use protocol::{Answer, CaseRequest, MISSING_RETURN, Question, Reply, Signature};
pub use value::{Coding, Kind, Value};
