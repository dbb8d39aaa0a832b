//! The operating system: processes, and making sure that they end.

mod command;
mod unix;

pub use command::{CommandLine, folder_entries, has_extension, is_executable, on_path};
pub use unix::*;
