//! The constants at the top of a Python bot's file, and other values for them. The file is never changed.
//!
//! The other side is `rps_host/constants.py`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::submission::Submission;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::files::{is_python, name_of};
use crate::os::{CommandLine, Ending, RunOptions, run_once};
use crate::text::{self, excerpt, printable};

pub const MODULE: &str = include_str!("rps_host/constants.py");
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// They travel as arguments, whose size the system limits.
const LONGEST_VALUE: usize = 10_000;

/// A bot's main file, and the Python that runs it.
pub struct MainFile {
    python: CommandLine,
    path: PathBuf,
    /// Set for a script that is run as a program.
    script_arguments: Option<Vec<OsString>>,
}

/// `NAME=TEXT`, as the Python side takes it.
pub fn setting(name: &str, text: &str) -> Result<String> {
    let setting = format!("{name}={text}");
    if name.contains('=') || setting.contains('\0') || setting.len() > LONGEST_VALUE {
        return Err(Error::input(format!(
            "`{}` cannot be set; give a constant's name, and a Python literal of at most {} bytes",
            excerpt(&setting),
            text::grouped(LONGEST_VALUE as u64)
        )));
    }
    Ok(setting)
}

impl MainFile {
    pub fn hosted(python: &Path, path: &Path) -> Self {
        let python = CommandLine { program: python.into(), arguments: Vec::new() };
        Self { python, path: path.into(), script_arguments: None }
    }

    /// For `python3 bot.py`, or a `./bot.py` whose `#!` line names Python. Nothing for other commands.
    pub fn of_command(command: &CommandLine) -> Option<Self> {
        let mut words = Vec::new();
        if is_python(&command.program) {
            let path = command.locate().ok()?;
            let code = Submission::open(&path).ok()?.code();
            words.extend(code.lines().next()?.strip_prefix("#!")?.split_whitespace().map(OsString::from));
            words.push(path.into());
        } else {
            words.push(command.program.clone().into());
        }
        words.extend(command.arguments.iter().cloned());
        let python = words.iter().position(|word| is_interpreter(Path::new(word)))?;
        let script = words.iter().position(|word| is_python(Path::new(word)))?;
        let runs_other_code = |flag: &OsString| flag == "-m" || flag == "-c";
        if words.get(python + 1..script)?.iter().any(runs_other_code) {
            return None;
        }
        Some(Self {
            python: CommandLine { program: words[0].clone().into(), arguments: words[1..script].to_vec() },
            path: words[script].clone().into(),
            script_arguments: Some(words[script + 1..].to_vec()),
        })
    }

    /// The names of its constants, or an error if it cannot take `settings`. None of its code is run.
    pub fn check(&self, settings: &[String]) -> Result<Vec<String>> {
        let code = Submission::open(&self.path)?.code();
        let mut command = self.calling("check").command();
        command.arg(if self.script_arguments.is_some() { "script" } else { "module" }).args(settings);
        command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
        let options = RunOptions { input: &code, most_output: 1 << 24, ..RunOptions::within(LONGEST_WAIT) };
        let run = run_once(command, options, &Cancel::new())?;
        let answer = run.stdout.lines().last().filter(|_| run.ending == Ending::Success).unwrap_or("");
        match answer.split_once(' ').unwrap_or((answer, "")) {
            ("constants", names) => Ok(names.split_whitespace().map(String::from).collect()),
            ("refused", why) => Err(Error::input(printable(why)).at(self.path.display())),
            _ => {
                let cause = run.stderr.lines().last().unwrap_or("Python was stopped");
                Err(Error::file("read the constants of", &self.path, cause))
            }
        }
    }

    /// The command that runs a script with `settings`. Nothing for a bot that the host plays.
    pub fn command_with(&self, settings: &[String]) -> Option<CommandLine> {
        let mut command = self.calling("run_script");
        command.arguments.extend(settings.iter().map(OsString::from));
        command.arguments.extend(["--".into(), self.path.clone().into()]);
        command.arguments.extend(self.script_arguments.clone()?);
        Some(command)
    }

    /// Further arguments go to that function of `constants.py`.
    fn calling(&self, function: &str) -> CommandLine {
        // The working directory may hold a file with the name of a standard module.
        let code =
            format!("import sys; sys.path[:] = filter(None, sys.path)\n{MODULE}\n{function}(*sys.argv[1:])");
        let mut command = self.python.clone();
        command.arguments.extend(["-c".into(), code.into()]);
        command
    }
}

fn is_interpreter(program: &Path) -> bool {
    let name = name_of(program);
    ["python", "pypy"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
