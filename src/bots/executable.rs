//! A program that is ready to run, and one run of it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use super::origin::Origin;
use crate::engine::RunContext;
use crate::error::{Error, Result};
use crate::os::{
    CANNOT_START, CommandLine, Ending, RunLimits, RunOutput, Sandbox, Scratch, check_room_if_blamed,
};
use crate::program::Program;

#[derive(Debug, Clone)]
pub struct Executable {
    pub command: CommandLine,
    pub origin: Origin,
    pub(super) built: Option<BuildOutput>,
    /// Kept, since a graded program runs hundreds of times.
    sandbox: Arc<OnceLock<Result<Option<Sandbox>>>>,
}

/// What a compiler has made.
#[derive(Debug, Clone)]
pub struct BuildOutput {
    pub folder: Arc<Scratch>,
    /// The files that went into it.
    pub sources: Vec<PathBuf>,
    /// Of those files' contents, since two compilers give different programs.
    pub fingerprint: String,
    /// As release 1.1 made it, with the paths of any helper sources in it.
    pub earlier_fingerprint: String,
    pub warnings: Vec<String>,
}

impl Executable {
    pub fn of_command(command: CommandLine, origin: Origin) -> Self {
        Self { command, origin, built: None, sandbox: Arc::default() }
    }

    pub(super) fn of_build(command: CommandLine, origin: Origin, built: BuildOutput) -> Self {
        Self { built: Some(built), ..Self::of_command(command, origin) }
    }

    /// Nothing if it is to run with the user's own rights.
    pub(super) fn sandbox(&self, run: &RunContext) -> Result<Option<Sandbox>> {
        // An argument that names a file is its own. The program is a tool, unless it was built or lies at home.
        let mut own =
            Vec::from_iter(self.command.arguments.iter().map(PathBuf::from).filter(|path| path.is_file()));
        own.extend(self.built.iter().map(|built| built.folder.path().to_owned()));
        let mut tools = Vec::new();
        if let Ok(program) = self.command.locate().map(|program| absolute(&program)) {
            let is_own =
                own.iter().chain([&absolute(&self.origin.home)]).any(|folder| program.starts_with(folder));
            if is_own { own.push(program) } else { tools.push(program) }
        }
        self.origin.sandbox(&own, &tools, run)
    }

    /// For a working directory other than the user's.
    pub(super) fn command_from(&self, folder: &Path) -> Command {
        let CommandLine { program, arguments } = &self.command;
        let mut command =
            Command::new(if program.components().count() > 1 { absolute(program) } else { program.clone() });
        for argument in arguments.iter().map(Path::new) {
            command.arg(if argument.is_file() { absolute(argument) } else { argument.into() });
        }
        command.current_dir(folder);
        command
    }

    /// An error if the machine is to blame for how it ended.
    fn concluded(&self, output: RunOutput) -> Result<RunOutput> {
        check_room_if_blamed(&output.stderr)?;
        if let Ending::Crash(how) = &output.ending
            && how.starts_with(CANNOT_START)
            && self.built.is_some()
        {
            return Err(Error::system(format!(
                "a program that was built in the temporary folder {how}. If that folder does not allow programs, \
                 name another in TMPDIR"
            )));
        }
        Ok(RunOutput {
            stdout: self.anonymise(&output.stdout),
            stderr: self.anonymise(&output.stderr),
            ..output
        })
    }

    /// Takes the names of our temporary folders out of `text`, since reports must replay byte for byte.
    pub(super) fn anonymise(&self, text: &str) -> String {
        let text = match &self.built {
            Some(built) => text.replace(&*built.folder.path().join("").to_string_lossy(), ""),
            None => text.into(),
        };
        if self.origin.is_in_class { self.origin.shorten_paths(&text) } else { text }
    }
}

impl Program for Executable {
    fn warnings(&self) -> Vec<String> {
        self.built.iter().flat_map(|built| built.warnings.clone()).collect()
    }

    /// Once, in a fresh sandbox if one applies. Paths in what it prints are given from its own folder.
    #[cfg(unix)]
    fn run(&self, input: &str, limits: RunLimits, run: &RunContext) -> Result<RunOutput> {
        use super::workspace::Workspace;
        use crate::os::{Confinement, RunOptions, run_once};

        let options = RunOptions {
            input,
            most_output: limits.most_output,
            memory_bytes: run.settings.bot_limits().memory_bytes(),
            ..RunOptions::within(limits.time)
        };
        let Some(sandbox) = self.sandbox.get_or_init(|| self.sandbox(run)).as_ref().map_err(Error::clone)?
        else {
            return run_once(self.command.command(), options, &run.settings.cancel)
                .and_then(|output| self.concluded(output));
        };
        let scratch = Scratch::new().map_err(Error::no_room)?;
        let workspace = Workspace::of_entry(scratch.path(), &self.origin.home).map_err(Error::no_room)?;
        let confinement = Some(Confinement { sandbox, folder: workspace.top(), is_host: false });
        let output = run_once(
            self.command_from(workspace.path()),
            RunOptions { confinement, ..options },
            &run.settings.cancel,
        )?;
        let stderr = workspace.anonymise(&output.stderr);
        // What the program has written must be gone before the disk is tested.
        drop((workspace, scratch));
        self.concluded(RunOutput { stderr, ..output })
    }

    #[cfg(not(unix))]
    fn run(&self, _: &str, _: RunLimits, _: &RunContext) -> Result<RunOutput> {
        Err(crate::os::no_programs())
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.into())
}
