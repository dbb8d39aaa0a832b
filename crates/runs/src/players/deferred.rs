//! A player's backend. Some have to be built first, which needs the settings of a run.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rps_lab_core::engine::{Backend, RunContext};
use rps_lab_core::error::Result;
use rps_lab_core::machine::Machine;

#[derive(Clone)]
pub struct Built {
    pub backend: Arc<dyn Backend>,
    /// Why a function is not finite-state, as a phrase that follows its name.
    pub why_it_varies: Option<String>,
    /// The table that a function followed in every trial, if it is not certain to follow it. `why_it_varies`
    /// then gives the reason for the doubt.
    pub likely_table: Option<Machine>,
    /// Each warning is a phrase that follows the player's name.
    pub warnings: Vec<String>,
}

impl Built {
    pub fn new(backend: Arc<dyn Backend>) -> Self {
        Self { backend, why_it_varies: None, likely_table: None, warnings: Vec::new() }
    }
}

type Builder = Box<dyn Fn(&RunContext) -> Result<Built> + Send + Sync>;

pub struct Deferred {
    /// The files that it is built from, and how. The lock is held while it builds.
    source: Option<(Vec<PathBuf>, Mutex<Builder>)>,
    /// An error if it cannot play. Such players are reported together, and can be skipped.
    built: OnceLock<Result<Built>>,
}

impl Deferred {
    pub fn new(
        files: Vec<PathBuf>,
        build: impl Fn(&RunContext) -> Result<Built> + Send + Sync + 'static,
    ) -> Self {
        Self { source: Some((files, Mutex::new(Box::new(build)))), built: OnceLock::new() }
    }

    /// A backend that needs no building.
    pub fn ready(backend: Result<Arc<dyn Backend>>) -> Arc<Self> {
        Arc::new(Self { source: None, built: backend.map(Built::new).into() })
    }

    /// The files that the player is made of. This does not build the player.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.source {
            Some((files, _)) => files.clone(),
            None => self.get().into_iter().flatten().flat_map(|built| built.backend.files()).collect(),
        }
    }

    /// Returns `None` until the backend has been built.
    pub fn get(&self) -> Option<&Result<Built>> {
        self.built.get()
    }

    /// The inner error is the player's, and is remembered. The outer one is the run's, such as a cancellation.
    pub fn build(&self, run: &RunContext) -> Result<&Result<Built>> {
        let builder = self.source.as_ref().map(|(_, builder)| builder.lock());
        let Some(builder) = builder.filter(|_| self.get().is_none()) else { return Ok(self.built.wait()) };
        let built = builder(run);
        run.check_cancelled()?;
        match built {
            Err(error) if !error.concerns_one_entry() => Err(error),
            built => Ok(self.built.get_or_init(|| built)),
        }
    }
}
