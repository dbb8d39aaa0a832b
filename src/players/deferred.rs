//! A backend that has to be built first, which needs the settings of a run.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::engine::{Backend, RunContext};
use crate::error::{ErrorKind, Result};

#[derive(Clone)]
pub struct Built {
    pub backend: Arc<dyn Backend>,
    /// Why a function is no machine, to follow its name.
    pub why_it_varies: Option<String>,
    /// To follow its name.
    pub warning: Option<String>,
}

impl Built {
    pub fn new(backend: Arc<dyn Backend>) -> Self {
        Self { backend, why_it_varies: None, warning: None }
    }
}

type Recipe = Box<dyn Fn(&RunContext) -> Result<Built> + Send + Sync>;

pub struct Deferred {
    /// What it is made of, known before it is built.
    pub files: Vec<PathBuf>,
    /// Locked while it builds.
    recipe: Mutex<Recipe>,
    built: OnceLock<Result<Built>>,
}

impl Deferred {
    pub fn new(
        files: Vec<PathBuf>,
        recipe: impl Fn(&RunContext) -> Result<Built> + Send + Sync + 'static,
    ) -> Self {
        Self { files, recipe: Mutex::new(Box::new(recipe)), built: OnceLock::new() }
    }

    pub fn get(&self) -> Option<&Result<Built>> {
        self.built.get()
    }

    /// The inner error is the player's, and is remembered. The outer one is the run's, such as a cancellation.
    pub fn build(&self, run: &RunContext) -> Result<&Result<Built>> {
        let recipe = self.recipe.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = self.get() {
            return Ok(built);
        }
        let built = recipe(run);
        run.check_cancelled()?;
        match built {
            Err(error) if error.kind() != ErrorKind::Input => Err(error),
            built => Ok(self.built.get_or_init(|| built)),
        }
    }
}
