//! Finds the compiler or interpreter of a language.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::files::{Language, Toolchain};
use crate::os::{CommandLine, Ending, RunOptions, check_programs_can_run, run_once};

impl Language {
    /// Its compiler or interpreter, by its full path.
    pub fn tool(&self) -> Result<CommandLine> {
        match self.toolchain {
            Toolchain::Gcc { variable, command, .. } => {
                let given = std::env::var(variable).ok().filter(|given| !given.trim().is_empty());
                find(given.as_deref().unwrap_or(command))
                    .map_err(|error| error.followed_by(&format!(", or name one in {variable}")))
            }
            Toolchain::Compiler(command) | Toolchain::Interpreter(command) => find(command).map(past_rustup),
            Toolchain::Java => find("javac"),
            _ => Err(Error::input(format!("rps cannot build {}", self.name))),
        }
    }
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
fn past_rustup(tool: CommandLine) -> CommandLine {
    static FOUND: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut command = std::process::Command::new(&tool.program);
        command.args(["--print", "sysroot"]);
        let output = run_once(command, RunOptions::within(Duration::from_secs(60)), &Cancel::new()).ok()?;
        Some(Path::new(output.stdout.trim()).join("bin/rustc"))
            .filter(|real| output.ending == Ending::Success && real.is_file())
    };
    let real = tool.program.ends_with("rustc").then(|| FOUND.get_or_init(ask).clone()).flatten();
    CommandLine { program: real.unwrap_or(tool.program), ..tool }
}
