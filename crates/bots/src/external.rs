//! A player that is an external program.

use std::path::{Path, PathBuf};

use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::sort::Sort;

use super::executable::{BuildOutput, CommandProgram};
use super::kind::BotKind;
use super::origin::Origin;
use super::python::Submission;
use super::python::constants::{self, Constants, MainFile};
use crate::os::Sandbox;

#[derive(Debug, Clone)]
pub struct ExternalBot {
    pub(super) kind: BotKind,
    pub(super) origin: Origin,
    /// Set if the bot runs as a command, and not in the Python host.
    pub(super) executable: Option<CommandProgram>,
    /// `NAME=TEXT` for each overridden constant of the bot's Python file.
    pub(super) overrides: Vec<String>,
    /// For a notebook, the file in it that the user chose to play, if any.
    pub(super) member: Option<PathBuf>,
}

impl ExternalBot {
    pub fn new(kind: BotKind, origin: Origin) -> Self {
        match kind {
            BotKind::Command(command) => Self::of_executable(CommandProgram::of_command(command, origin)),
            kind => Self { kind, origin, executable: None, overrides: Vec::new(), member: None },
        }
    }

    /// A bot that is not part of a class's submissions. If it has no file of its own, its home is the current
    /// directory.
    pub fn of_kind(kind: BotKind) -> Self {
        let origin = Origin::of_file(&kind.main_file().unwrap_or("-".into()));
        let mut bot = Self::new(kind, origin);
        bot.executable.iter_mut().for_each(|executable| executable.is_typed_command = true);
        bot
    }

    pub fn of_executable(executable: CommandProgram) -> Self {
        let (kind, origin) = (BotKind::Command(executable.command.clone()), executable.origin.clone());
        Self { kind, origin, executable: Some(executable), overrides: Vec::new(), member: None }
    }

    /// The same notebook, with `member`, one of the files that it writes, as the player.
    pub fn playing(self, member: PathBuf) -> Self {
        Self { member: Some(member), ..self }
    }

    /// The constants in the bot's main Python file, checked against `settings`. A bot that is not in Python has none.
    pub fn constants(&self, settings: &[(String, String)]) -> Result<Constants> {
        self.python_file()?.map_or(Ok(Default::default()), |file| file.check(settings))
    }

    /// The overridden constants, each as its name and the text of its value.
    pub fn overrides(&self) -> impl Iterator<Item = (String, String)> {
        self.overrides
            .iter()
            .filter_map(|one| one.split_once('='))
            .map(|(name, text)| (name.into(), text.into()))
    }

    /// The bot's files, if it is written in Python.
    pub fn submission(&self) -> Result<Option<Submission>> {
        self.python_file()?.map(|file| file.open()).transpose()
    }

    /// The same bot with some constants overridden. `values` holds pairs of a name and the text of a value,
    /// which [`constants`](Self::constants) must have checked.
    pub fn with_constants(&self, values: &[(String, String)]) -> Result<Self> {
        let mut variant = self.clone();
        if values.is_empty() {
            return Ok(variant);
        }
        let no_python = || Error::input("only a bot in a Python file has constants that can be set");
        let file = self.python_file()?.ok_or_else(no_python)?;
        for (name, text) in values {
            variant.overrides.retain(|earlier| !earlier.starts_with(&format!("{name}=")));
            variant.overrides.push(constants::setting(name, text)?);
        }
        variant.overrides.order_by(Ord::cmp);
        if let Some(command) = file.command_with(&variant.overrides) {
            let mut executable = CommandProgram::of_command(command, self.origin.clone());
            executable.is_typed_command = self.executable.as_ref().is_some_and(|own| own.is_typed_command);
            variant.executable = Some(executable);
        }
        Ok(variant)
    }

    /// The bot in `file`, which has this bot's format. `None` for a command, which names its own file.
    pub fn exported_to(&self, file: &Path) -> Result<Option<Self>> {
        let kind = match &self.kind {
            BotKind::Python(format, _) => BotKind::python(*format, file)?,
            BotKind::Function(convention, name, _) => BotKind::function(*convention, name, file)?,
            BotKind::Command(_) | BotKind::OpenSpiel(_) => return Ok(None),
        };
        Ok(Some(Self::new(kind, Origin::of_file(file))))
    }

    fn python_file(&self) -> Result<Option<MainFile>> {
        Ok(match &self.kind {
            BotKind::Command(command) => MainFile::of_command(command),
            BotKind::Python(_, path) | BotKind::Function(_, _, path) => self
                .kind
                .interpreter()?
                .map(|python| MainFile::hosted(&python.path, path, self.member.clone())),
            BotKind::OpenSpiel(_) => None,
        })
    }

    /// The name of its function, if it is a strategy in the exercise's form, written in Python.
    pub fn exercise_function(&self) -> Option<&str> {
        match &self.kind {
            BotKind::Function(super::Convention::Exercise, name, _) => Some(name),
            _ => None,
        }
    }

    pub(super) fn built(&self) -> Option<&BuildOutput> {
        self.executable.as_ref()?.built.as_ref()
    }

    /// The bot's sandbox, or `None` if it runs without one.
    pub(super) fn sandbox(&self, run: &RunContext) -> Result<Option<Sandbox>> {
        if let Some(executable) = &self.executable {
            return executable.sandbox(run);
        }
        let python = self.kind.interpreter()?.map(|python| python.path.clone());
        self.origin.sandbox(&[], python.as_slice(), run)
    }

    /// Removes the names of our temporary folders from `text`, so that a repeated run gives an identical
    /// report.
    pub(super) fn anonymise(&self, text: &str) -> String {
        match &self.executable {
            Some(executable) => executable.anonymise(text),
            None if self.origin.is_in_class => self.origin.shorten_paths(text),
            None => text.into(),
        }
    }
}
