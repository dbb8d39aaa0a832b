//! A player that is an outside program.

use std::path::PathBuf;

use super::executable::{BuildOutput, Executable};
use super::kind::BotKind;
use super::origin::Origin;
use super::python::Submission;
use super::python::constants::{self, Constant, MainFile};
use crate::engine::RunContext;
use crate::error::{Error, Result};
use crate::os::Sandbox;
use crate::sort::Sort;

#[derive(Debug, Clone)]
pub struct ExternalBot {
    pub(super) kind: BotKind,
    pub(super) origin: Origin,
    /// Set if it is a command.
    pub(super) executable: Option<Executable>,
    /// `NAME=TEXT` for each constant of its Python file that is given another value.
    pub(super) overrides: Vec<String>,
    /// The file that plays, if it is a notebook and one was named.
    pub(super) member: Option<PathBuf>,
}

impl ExternalBot {
    pub fn new(kind: BotKind, origin: Origin) -> Self {
        match kind {
            BotKind::Command(command) => Self::of_executable(Executable::of_command(command, origin)),
            kind => Self { kind, origin, executable: None, overrides: Vec::new(), member: None },
        }
    }

    /// One that is in no class. With no file of its own, it lives where it is run.
    pub fn of_kind(kind: BotKind) -> Self {
        let origin = Origin::of_file(&kind.main_file().unwrap_or("-".into()));
        Self::new(kind, origin)
    }

    pub fn of_executable(executable: Executable) -> Self {
        let (kind, origin) = (BotKind::Command(executable.command.clone()), executable.origin.clone());
        Self { kind, origin, executable: Some(executable), overrides: Vec::new(), member: None }
    }

    /// The same notebook, with this one of the files that it writes as the player.
    pub fn playing(self, member: PathBuf) -> Self {
        Self { member: Some(member), ..self }
    }

    /// All that its main Python file has a plain value for, and then each of `settings`. None for other programs.
    pub fn constants(&self, settings: &[(String, String)]) -> Result<[Vec<Constant>; 2]> {
        self.python_file()?.map_or(Ok(Default::default()), |file| file.check(settings))
    }

    /// The values that it has been given, each as a name and a text.
    pub fn overrides(&self) -> impl Iterator<Item = (String, String)> {
        self.overrides
            .iter()
            .filter_map(|one| one.split_once('='))
            .map(|(name, text)| (name.into(), text.into()))
    }

    /// Its files, if it is in Python.
    pub fn submission(&self) -> Result<Option<Submission>> {
        self.python_file()?.map(|file| file.open()).transpose()
    }

    /// The same bot with other values, which [`constants`](Self::constants) has checked. Each is a name and a text.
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
            variant.executable = Some(Executable::of_command(command, self.origin.clone()));
        }
        Ok(variant)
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

    /// Nothing if it is to run with the user's own rights.
    pub(super) fn sandbox(&self, run: &RunContext) -> Result<Option<Sandbox>> {
        if let Some(executable) = &self.executable {
            return executable.sandbox(run);
        }
        let python = self.kind.interpreter()?.map(|python| python.path.clone());
        self.origin.sandbox(&[], python.as_slice(), run)
    }

    /// Takes the names of our temporary folders out of `text`, since reports must replay byte for byte.
    pub(super) fn anonymise(&self, text: &str) -> String {
        match &self.executable {
            Some(executable) => executable.anonymise(text),
            None if self.origin.is_in_class => self.origin.shorten_paths(text),
            None => text.into(),
        }
    }
}
