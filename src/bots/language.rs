//! The languages that are built or run with their usual tool.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::os::{CommandLine, Ending, RunOptions, check_programs_can_run, has_extension, run_once};
use crate::{limits, text};

/// The extensions of C and C++ headers.
pub const HEADERS: [&str; 3] = ["h", "hpp", "hh"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Java,
    JavaScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        let extensions: [(Self, &[&str]); 5] = [
            (Self::C, &["c"]),
            (Self::Cpp, &["cpp", "cc", "cxx", "c++"]),
            (Self::Rust, &["rs"]),
            (Self::Java, &["java"]),
            (Self::JavaScript, &["js", "mjs", "cjs"]),
        ];
        extensions.into_iter().find(|(_, known)| has_extension(path, known)).map(|(language, _)| language)
    }

    /// Its compiler, or for JavaScript its interpreter, by its full path.
    pub fn tool(self) -> Result<CommandLine> {
        let chosen = |variable: &str, usual: &str| {
            let given = std::env::var(variable).ok().filter(|given| !given.trim().is_empty());
            find(given.as_deref().unwrap_or(usual))
                .map_err(|error| error.followed_by(&format!(", or name one in {variable}")))
        };
        match self {
            Self::C => chosen("CC", "cc"),
            Self::Cpp => chosen("CXX", "c++"),
            Self::Rust => find("rustc").map(|proxy| CommandLine { program: real_rustc(&proxy), ..proxy }),
            Self::Java => find("javac"),
            Self::JavaScript => find("node"),
        }
    }
}

/// The text of a source file, to search in. One that cannot be read shows nothing.
pub fn code_in(path: &Path) -> String {
    text::decode(&text::read_file(path, limits::SOURCE_BYTES).unwrap_or_default()).into_owned()
}

/// A tool that is missing stops only the entries that need it, so this is an error of input.
pub fn find(command: &str) -> Result<CommandLine> {
    check_programs_can_run()?;
    let command = CommandLine::parse(command)?;
    let missing = |_| {
        Error::input(format!("it needs `{}`, which is not on PATH; install it", command.program.display()))
    };
    let program = command.locate().map_err(missing)?;
    Ok(CommandLine { program: std::path::absolute(&program).unwrap_or(program), ..command })
}

/// rustup's proxy reads its settings from the home folder, which a sandbox hides.
fn real_rustc(proxy: &CommandLine) -> PathBuf {
    static FOUND: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut command = proxy.command();
        command.args(["--print", "sysroot"]);
        let output = run_once(command, RunOptions::within(Duration::from_secs(60)), &Cancel::new()).ok()?;
        Some(Path::new(output.stdout.trim()).join("bin/rustc"))
            .filter(|real| output.ending == Ending::Success && real.is_file())
    };
    FOUND.get_or_init(ask).clone().unwrap_or(proxy.program.clone())
}
