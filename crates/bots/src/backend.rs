//! Implements [`Backend`] for external programs.

#[cfg(unix)]
use std::collections::BTreeMap;
use std::path::PathBuf;

#[cfg(unix)]
use rps_lab_core::engine::INTERPRETER;
use rps_lab_core::engine::{Backend, Description, MatchSeed, RunContext, Seat};
use rps_lab_core::error::Result;
use rps_lab_core::text::short_hash;

use super::external::ExternalBot;
use super::fingerprint::{EARLIER_EXTENSIONS, SCRIPT_EXTENSIONS};
use super::kind::BotKind;
#[cfg(unix)]
use super::launcher::{Launcher, NeverStarted};

/// How many matches an OpenSpiel bot plays at once. Sending a message takes as long as several of its moves,
/// so each message carries one round of many matches.
const OPENSPIEL_WIDTH: usize = 64;

impl ExternalBot {
    fn with_overrides(&self, fingerprint: String) -> String {
        let fingerprint = match &self.member {
            Some(member) => short_hash(format!("{fingerprint}\0{}", member.display())),
            None => fingerprint,
        };
        match self.overrides.as_slice() {
            [] => fingerprint,
            overrides => short_hash(format!("{fingerprint}\0{}", overrides.join("\0"))),
        }
    }
}

impl Backend for ExternalBot {
    #[cfg(unix)]
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>> {
        let seeds: Vec<u32> = matches.iter().map(MatchSeed::number).collect();
        Ok(match run.shared::<Launcher>().start(self, &seeds, run)? {
            Ok(seat) => Box::new(seat),
            Err(fault) => Box::new(NeverStarted(fault)),
        })
    }

    #[cfg(not(unix))]
    fn start(&self, _: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
        Err(crate::os::no_programs())
    }

    fn fingerprint(&self) -> Result<String> {
        let built = self.built().map(|built| Ok(built.fingerprint.clone()));
        Ok(self.with_overrides(built.unwrap_or_else(|| self.kind.hash_contents(&SCRIPT_EXTENSIONS))?))
    }

    fn earlier_fingerprint(&self) -> Option<String> {
        let built = self.built().map(|built| built.earlier_fingerprint.clone());
        Some(self.with_overrides(built.or_else(|| self.kind.hash_contents(EARLIER_EXTENSIONS).ok())?))
    }

    fn width(&self) -> usize {
        if matches!(self.kind, BotKind::OpenSpiel(_)) { OPENSPIEL_WIDTH } else { 1 }
    }

    fn max_width(&self) -> usize {
        self.width()
    }

    fn can_forfeit(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        self.built().map_or_else(|| self.kind.files(), |built| built.sources.clone())
    }

    #[cfg(unix)]
    fn dependencies(&self, run: &RunContext) -> Result<BTreeMap<String, String>> {
        let mut versions = run.shared::<Launcher>().reads(self, run).versions();
        if let Some(python) = self.kind.interpreter()? {
            // Leave out the patch version, since Python 3.11.2 and 3.11.9 play the same moves.
            let minor = python.version.rsplit_once('.').map_or(&*python.version, |(minor, _)| minor);
            versions.insert(INTERPRETER.into(), format!("Python {minor}"));
        }
        Ok(versions)
    }

    #[cfg(unix)]
    fn version_of(&self, dependency: &str, run: &RunContext) -> Option<String> {
        match dependency {
            INTERPRETER => self.dependencies(run).ok()?.remove(INTERPRETER),
            file => Some(run.shared::<Launcher>().reads(self, run).hash_now(file)),
        }
    }

    fn describe(&self) -> Result<Description> {
        let python = self.kind.interpreter()?;
        let bundle = self.kind.bundle(self.member.as_deref())?;
        let caveat =
            bundle.as_ref().and_then(|(name, files)| Some(format!("in {name}, {}", files.caveat()?)));
        let mut description = Description::new(self.kind.format());
        description.file = bundle.map(|(_, files)| files.main());
        description.interpreter =
            python.map(|python| format!("Python {} ({})", python.version, python.path.display()));
        description.caveats = caveat.into_iter().collect();
        Ok(description)
    }
}
