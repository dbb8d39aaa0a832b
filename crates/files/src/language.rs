//! The one table of programming languages.

use Toolchain::{Compiler, Gcc, Interpreter, Java, Python, UserCompiles, UserRuns};

/// The extensions of C and C++ headers.
pub const HEADERS: &[&str] = &["h", "hpp", "hh"];

pub(super) static LANGUAGES: &[Language] = &[
    row("C", &["c"], Gcc { variable: "CC", command: "cc", language: "c" }),
    row("C++", &["cpp", "cc", "cxx", "c++"], Gcc { variable: "CXX", command: "c++", language: "c++" }),
    row("Rust", &["rs"], Compiler("rustc -O --edition 2021 --crate-name entry --cap-lints allow")),
    row("Java", &["java"], Java),
    row("JavaScript", &["js", "mjs", "cjs"], Interpreter("node")),
    row("Python", &["py"], Python),
    row("Go", &["go"], UserCompiles),
    row("a scripting language", &["ts", "rb", "pl", "php", "lua", "sh", "r", "jl"], UserRuns),
];

#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    pub name: &'static str,
    pub(super) extensions: &'static [&'static str],
    pub toolchain: Toolchain,
}

/// How a source file becomes a running program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Toolchain {
    /// `COMMAND SOURCE` runs it.
    Interpreter(&'static str),
    /// `COMMAND -o PROGRAM SOURCE` builds it.
    Compiler(&'static str),
    /// A compiler that takes GCC's flags, with `language` after `-x`. The environment `variable` can name another.
    Gcc { variable: &'static str, command: &'static str, language: &'static str },
    /// `javac` builds it, and `java` runs the class that has `main`.
    Java,
    /// The Python host runs it.
    Python,
    /// The user compiles it, and names the executable.
    UserCompiles,
    /// The user gives it a `#!` line, or names its interpreter in a command.
    UserRuns,
}

const fn row(name: &'static str, extensions: &'static [&'static str], toolchain: Toolchain) -> Language {
    Language { name, extensions, toolchain }
}

impl Language {
    /// Whether it is compiled, in which case a whole program has a `main`.
    pub fn is_compiled(&self) -> bool {
        !matches!(self.toolchain, Interpreter(_) | Python | UserRuns)
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.toolchain, Gcc { .. })
    }
}
