//! An outside program as a backend.

use std::path::PathBuf;

use super::launcher::Launcher;
use super::program::Program;
use crate::engine::{Backend, Description, Fault, MatchSeed, RunContext, Seat};
use crate::error::Result;
use crate::game::{Move, Round};

/// A message costs several of these bots' moves, so each one carries a round of many matches.
const OPENSPIEL_WIDTH: usize = 64;

impl Backend for Program {
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        let seeds: Vec<u32> = matches.iter().map(MatchSeed::number).collect();
        Ok(match run.shared::<Launcher>().start(self, &seeds, run)? {
            Ok(bot) => Box::new(bot),
            Err(fault) => Box::new(NeverStarted(fault)),
        })
    }

    fn fingerprint(&self) -> Result<String> {
        self.hash_contents()
    }

    fn width(&self) -> usize {
        if matches!(self, Program::OpenSpiel(_)) { OPENSPIEL_WIDTH } else { 1 }
    }

    fn max_width(&self) -> usize {
        self.width()
    }

    fn can_forfeit(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        match self {
            Program::Command(command) => {
                let named = command.arguments.iter().map(PathBuf::from).filter(|path| path.is_file());
                named.chain(command.locate()).collect()
            }
            Program::Python(_, path) => vec![path.clone()],
            Program::OpenSpiel(_) => Vec::new(),
        }
    }

    fn describe(&self) -> Result<Description> {
        let python = self.interpreter()?;
        Ok(Description {
            format: self.format(),
            interpreter: python
                .map(|python| format!("Python {} ({})", python.version, python.path.display())),
            caveat: self.caveat()?.map(String::from),
        })
    }
}

/// It fails in round 1, so that its opponent is asked for a move too.
struct NeverStarted(Fault);

impl Seat for NeverStarted {
    fn choose(&mut self, _: &mut [Move]) -> Result<Option<Fault>> {
        Ok(Some(self.0.clone()))
    }

    fn observe(&mut self, _: &[Round]) {}
}
