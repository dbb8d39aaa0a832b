//! A player that is an outside program.

use super::executable::{Built, Executable};
use super::origin::Origin;
use super::program::Program;
use crate::engine::RunContext;
use crate::error::Result;
use crate::os::Sandbox;

#[derive(Debug, Clone)]
pub struct Outside {
    pub(super) program: Program,
    pub(super) origin: Origin,
    /// Set if the program is a command.
    pub(super) executable: Option<Executable>,
}

impl Outside {
    pub fn new(program: Program, origin: Origin) -> Self {
        match program {
            Program::Command(command) => Self::of_executable(Executable::of_command(command, origin)),
            program => Self { program, origin, executable: None },
        }
    }

    /// One that is in no class. With no file of its own, it lives where it is run.
    pub fn of_program(program: Program) -> Self {
        let origin = Origin::of_file(&program.main_file().unwrap_or("-".into()));
        Self::new(program, origin)
    }

    pub fn of_executable(executable: Executable) -> Self {
        let (program, origin) = (Program::Command(executable.command.clone()), executable.origin.clone());
        Self { program, origin, executable: Some(executable) }
    }

    pub(super) fn built(&self) -> Option<&Built> {
        self.executable.as_ref()?.built.as_ref()
    }

    /// Nothing if it is to run with the user's own rights.
    pub(super) fn sandbox(&self, run: &RunContext) -> Result<Option<Sandbox>> {
        if let Some(executable) = &self.executable {
            return executable.sandbox(run);
        }
        let python = self.program.interpreter()?.map(|python| python.path.clone());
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
