//! The files that users hand us, and the safe way to write results.
//!
//! This is a part of `rps-lab`. Programs should use that crate, which exports what is meant for them.
//!
//! # Terms
//!
//! - A file's *kind* follows from its name. No other crate decides anything from an extension.
//! - A *class* is a folder or a zip with each student's work. A *download* is a class as a *platform* such as Moodle
//!   packs it, and an *upload* is one thing in it that a student handed in.
//! - An *input* is any file that a command has read. [`destination`] refuses to overwrite one.
//! - A *log* is a file that work is saved in as it is done, so that a command can resume.
//! - A *scratch* folder is a temporary one.

pub mod archive;
pub mod class;
pub mod destination;
mod folders;
pub mod inputs;
mod kind;
mod language;
pub mod log;
mod paths;
mod permissions;
mod reading;
mod scratch;

pub use folders::{folder_entries, similar_file};
pub use kind::{FileKind, has_extension};
pub use language::{HEADERS, Language, Toolchain};
pub use paths::{
    absolute, backup_names, code_in, first_bytes, has_shebang, hash_files, is_java, is_python, name_of,
    needs_toolchain, portable_name, read_source, real_path, stem_of, symbolic_links, without_extension,
};
pub use permissions::{is_executable, make_executable};
pub use reading::{decode, decode_own, read_bounded, read_file, read_lines, to_utf8};
pub use scratch::{Scratch, check_room, no_room};
