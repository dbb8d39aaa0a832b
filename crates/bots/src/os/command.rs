//! Commands as users give them: split into words, and never handed to a shell.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use rps_lab_core::error::{Error, Result};
use rps_lab_files::is_executable;

use super::system::check_programs_can_run;

#[derive(Debug, Clone)]
pub struct CommandLine {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl CommandLine {
    pub fn parse(text: &str) -> Result<Self> {
        let words = shlex::split(text).ok_or(Error::input("a quote in the command is never closed"))?;
        let (program, arguments) =
            words.split_first().ok_or(Error::input("the command is empty; write cmd:./my-bot"))?;
        if text.contains('\0') {
            return Err(Error::input("a command cannot hold a NUL character"));
        }
        Ok(Self { program: program.into(), arguments: arguments.iter().map(OsString::from).collect() })
    }

    /// Runs the file at `path`, even if a program on `PATH` has the same name.
    pub fn of_file(path: &Path) -> Self {
        Self { program: Path::new(".").join(path), arguments: Vec::new() }
    }

    /// The file that would run.
    pub fn locate(&self) -> Result<PathBuf> {
        check_programs_can_run()?;
        let (program, shown) = (&self.program, self.program.display());
        let is_path = program.as_os_str().as_encoded_bytes().contains(&b'/');
        let found =
            if is_path { is_executable(program).then(|| program.clone()) } else { on_path(program).next() };
        found.ok_or_else(|| {
            Error::input(match (is_path, program.is_file()) {
                (true, true) => {
                    format!("{shown} is not executable; run `chmod +x` on it, or put its interpreter first")
                }
                (true, false) => format!("there is no program {shown}; check the path, or compile it first"),
                (false, true) => format!(
                    "there is no program `{shown}` on PATH; for the file in this folder, write ./{shown}"
                ),
                (false, false) => {
                    format!("there is no program `{shown}` on PATH; check the name, or give its path")
                }
            })
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }
}

/// Every executable of this name on `PATH`, in order.
pub fn on_path(name: &Path) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(name)).filter(|path| is_executable(path))
}
