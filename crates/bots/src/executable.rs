//! A program that is ready to run, and one run of it.

use std::path::{Path, PathBuf};
#[cfg(unix)]
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::{Scratch, check_room};
#[cfg(unix)]
use rps_lab_files::{no_room, real_path};

use super::fingerprint::hash_sources;
use super::origin::Origin;
#[cfg(unix)]
use super::workspace::{Copying, Layout, Workspace};
use crate::os::{CommandLine, Crash, Ending, RunLimits, RunOptions, RunOutput, Sandbox};
use crate::program::Program;

#[derive(Debug, Clone)]
pub struct CommandProgram {
    pub command: CommandLine,
    pub origin: Origin,
    pub(super) built: Option<BuildOutput>,
    /// Whether the user typed it after `cmd:`. It then runs in the user's directory, as it would in a shell.
    pub(super) is_typed_command: bool,
    /// Whether a single run starts in a copy of the folder of its main file, even outside a sandbox.
    runs_among_copies: bool,
    /// Cached, since a graded program runs hundreds of times.
    sandbox: Arc<OnceLock<Result<Option<Sandbox>>>>,
}

/// What a compiler has made.
#[derive(Debug, Clone)]
pub struct BuildOutput {
    pub folder: Arc<Scratch>,
    /// The source files that the program was built from.
    pub sources: Vec<PathBuf>,
    /// A hash of the sources' contents. The binary is not hashed, since it differs between compilers.
    pub fingerprint: String,
    /// The fingerprint in runs saved by release 1.1, which also hashed the paths of any helper sources.
    pub earlier_fingerprint: String,
    pub warnings: Vec<String>,
    /// Whether it has a C function that can end without a `return`.
    pub may_lack_return: bool,
    /// A folder of ours that the program needs, which other programs use too.
    pub shared_folder: Option<Arc<Scratch>>,
}

impl BuildOutput {
    /// `identity` stands for the code of ours that was built with `sources`, among which are the `helpers`.
    pub fn new(
        folder: Arc<Scratch>,
        sources: Vec<PathBuf>,
        identity: &str,
        helpers: &[PathBuf],
    ) -> Result<Self> {
        let identity = if identity.is_empty() { String::new() } else { format!("{identity} ") };
        let helpers = Vec::from_iter(helpers.iter().map(|path| path.to_string_lossy())).join(" ");
        Ok(Self {
            fingerprint: hash_sources(&sources, &identity)?,
            earlier_fingerprint: hash_sources(&sources, &(identity + &helpers))?,
            folder,
            sources,
            warnings: Vec::new(),
            may_lack_return: false,
            shared_folder: None,
        })
    }
}

impl CommandProgram {
    pub fn of_command(command: CommandLine, origin: Origin) -> Self {
        Self {
            command,
            origin,
            built: None,
            is_typed_command: false,
            runs_among_copies: false,
            sandbox: Arc::default(),
        }
    }

    /// The same program, for which each run starts in a private copy of the folder of its main file.
    pub fn among_copies(self) -> Self {
        Self { runs_among_copies: true, ..self }
    }

    pub(super) fn of_build(command: CommandLine, origin: Origin, built: BuildOutput) -> Self {
        Self { built: Some(built), ..Self::of_command(command, origin) }
    }

    /// The same program, with a fingerprint of its own for the function that plays.
    pub(super) fn known_as(mut self, function: &str) -> Self {
        for built in self.built.iter_mut() {
            built.fingerprint = rps_lab_core::text::short_hash(format!("{} {function}", built.fingerprint));
        }
        self
    }

    /// The program's sandbox, or `None` if it runs without one.
    pub(super) fn sandbox(&self, run: &RunContext) -> Result<Option<Sandbox>> {
        // Files named in the arguments belong to the entry. The program does too if we built it or it is in
        // the entry's folder. Otherwise the program is a tool, such as an interpreter.
        let mut own =
            Vec::from_iter(self.command.arguments.iter().map(PathBuf::from).filter(|path| path.is_file()));
        let folders = self.built.iter().flat_map(|built| built.shared_folder.iter().chain([&built.folder]));
        own.extend(folders.map(|folder| folder.path().to_owned()));
        let mut tools = Vec::new();
        if let Ok(program) = self.command.locate().map(|program| absolute(&program)) {
            let is_own =
                own.iter().chain([&absolute(&self.origin.home)]).any(|folder| program.starts_with(folder));
            if is_own { own.push(program) } else { tools.push(program) }
        }
        self.origin.sandbox(&own, &tools, run)
    }

    /// What its private directory holds: its own folder in a sandbox, and otherwise the current directory.
    #[cfg(unix)]
    pub(super) fn layout(&self, sandbox: Option<&Sandbox>) -> Layout {
        let (home, copying) = (real_path(&self.origin.home), Copying::suited_to(sandbox));
        if sandbox.is_some() {
            return Layout::of_entry(home, copying);
        }
        let here = std::env::current_dir().unwrap_or_else(|_| home.clone());
        Layout::of_folder(here, home, copying)
    }

    /// The command that runs the copy of its main file in `workspace`, so that the files beside it are copies too.
    #[cfg(unix)]
    pub(super) fn command_in(&self, workspace: &Workspace) -> Command {
        let main = absolute(&self.origin.main);
        let copy = match (main.parent(), main.file_name()) {
            (Some(folder), Some(name)) => workspace.private_path(&real_path(folder).join(name)),
            _ => main.clone(),
        };
        let in_place = self.command_from(workspace.path());
        let private = |word| if Path::new(word) == main { copy.as_os_str() } else { word };
        let mut command = Command::new(private(in_place.get_program()));
        command
            .args(in_place.get_args().map(private))
            .current_dir(workspace.path())
            .env("PWD", workspace.path());
        // Node could otherwise open files through io_uring, where the access hook does not see them.
        command.env("UV_USE_IO_URING", "0");
        command
    }

    /// The command to run with `folder` as its working directory. Relative paths are made absolute.
    #[cfg(unix)]
    fn command_from(&self, folder: &Path) -> Command {
        let CommandLine { program, arguments } = &self.command;
        let mut command =
            Command::new(if program.components().count() > 1 { absolute(program) } else { program.clone() });
        for argument in arguments.iter().map(Path::new) {
            command.arg(if argument.is_file() { absolute(argument) } else { argument.into() });
        }
        command.current_dir(folder);
        command
    }

    /// Removes temporary paths from `output`. Returns an error if the machine, and not the program, caused a
    /// failure.
    fn concluded(&self, output: RunOutput) -> Result<RunOutput> {
        if matches!(output.ending, Ending::Failure(_) | Ending::Crash(..)) {
            check_room()?;
        }
        if let Ending::Crash(Crash::NeverStarted, how) = &output.ending
            && self.built.is_some()
        {
            return Err(Error::system(format!(
                "a program that was built in the temporary folder {how}. If that folder does not allow programs, \
                 set TMPDIR to another folder"
            )));
        }
        Ok(RunOutput {
            stdout: self.anonymise(&output.stdout),
            stderr: self.anonymise(&output.stderr),
            ..output
        })
    }

    /// Removes the names of our temporary folders from `text`, so that a repeated run gives an identical
    /// report.
    pub(super) fn anonymise(&self, text: &str) -> String {
        let text = match &self.built {
            Some(built) => text.replace(&*built.folder.path().join("").to_string_lossy(), ""),
            None => text.into(),
        };
        if self.origin.is_in_class { self.origin.shorten_paths(&text) } else { text }
    }
}

impl Program for CommandProgram {
    fn warnings(&self) -> Vec<String> {
        self.built.iter().flat_map(|built| built.warnings.clone()).collect()
    }

    fn run(&self, input: &str, limits: RunLimits, run: &RunContext) -> Result<RunOutput> {
        let options =
            RunOptions { input, most_output: limits.most_output, ..RunOptions::within(limits.time) };
        Ok(self.run_once(options, &[], run)?.0)
    }
}

impl CommandProgram {
    /// Runs a harness on `requests`, with these environment `variables` set. Each reply has `time`. Also says whether
    /// the cases have left files in the sandbox.
    #[cfg(not(browser))]
    pub(super) fn answer_cases(
        &self,
        requests: &str,
        variables: &[&str],
        time: Duration,
        run: &RunContext,
    ) -> Result<(RunOutput, bool)> {
        const MOST_REPLY_BYTES: usize = 256 << 20;
        let options = RunOptions {
            input: requests,
            most_output: MOST_REPLY_BYTES,
            renews_time: true,
            ..RunOptions::within(time)
        };
        self.run_once(options, &[variables, &["RPS_CASES"]].concat(), run)
    }

    /// Runs the program, in a fresh sandbox if one applies. The flag in the result says whether a sandboxed
    /// run left files in its working directory.
    ///
    /// Paths in the output are made relative to the program's own folder.
    #[cfg(unix)]
    fn run_once(
        &self,
        options: RunOptions,
        variables: &[&str],
        run: &RunContext,
    ) -> Result<(RunOutput, bool)> {
        use crate::os::{Confinement, run_once};

        let options = RunOptions { memory_bytes: run.settings.bot_limits().memory_bytes(), ..options };
        let start = |mut command: Command, options| {
            command.envs(variables.iter().map(|name| (name, "1")));
            run_once(command, options, &run.settings.cancel)
        };
        let sandbox = self.sandbox.get_or_init(|| self.sandbox(run)).as_ref().map_err(Error::clone)?.as_ref();
        let layout = match sandbox {
            _ if self.runs_among_copies => {
                let main = absolute(&self.origin.main);
                let folder = real_path(main.parent().unwrap_or(&main));
                Layout::of_folder(folder, self.origin.own_tree(), Copying::suited_to(sandbox))
            }
            Some(_) => Layout::of_entry(real_path(&self.origin.home), Copying::Never),
            None => return Ok((self.concluded(start(self.command.command(), options)?)?, false)),
        };
        let scratch = Scratch::new().map_err(no_room)?;
        let workspace = Arc::new(Workspace::new(scratch.path(), &layout).map_err(no_room)?);
        let confinement =
            sandbox.map(|sandbox| Confinement { sandbox, folder: workspace.top(), is_host: false });
        let watches_lookups = layout.copying.is_on_demand();
        let access_hook = watches_lookups.then(|| workspace.access_hook());
        let options = RunOptions { confinement, access_hook, watches_lookups, ..options };
        let output = start(self.command_from(workspace.path()), options)?;
        if let Some(cause) = workspace.take_failure() {
            return Err(no_room(cause));
        }
        let (stderr, has_written) = (workspace.anonymise(&output.stderr), workspace.was_changed());
        // Delete the program's files first, since `concluded` may check whether the disk is full.
        drop((workspace, scratch));
        Ok((self.concluded(RunOutput { stderr, ..output })?, has_written))
    }

    #[cfg(browser)]
    fn run_once(&self, options: RunOptions, _: &[&str], _: &RunContext) -> Result<(RunOutput, bool)> {
        Ok((self.concluded(crate::page_job::job(&self.command, &self.origin)?.run(&options)?)?, false))
    }

    #[cfg(not(any(unix, browser)))]
    fn run_once(&self, _: RunOptions, _: &[&str], _: &RunContext) -> Result<(RunOutput, bool)> {
        Err(crate::os::no_programs())
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.into())
}
