//! What the players in one run have in common.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Result;
use crate::settings::Settings;

/// The run that a [`Backend`](crate::Backend) is started in.
#[derive(Debug)]
pub struct RunContext {
    pub(crate) settings: Settings,
    /// Whether the caller's own code runs between rounds, so that its thread must be left as it is.
    pub(crate) is_interactive: bool,
    /// The players' files and the like, which a sandboxed player can read only if they are its own.
    pub(crate) private_paths: Vec<PathBuf>,
    shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl RunContext {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            is_interactive: false,
            private_paths: Vec::new(),
            shared: Mutex::default(),
        }
    }

    /// Rounds in a match.
    pub fn rounds(&self) -> u64 {
        self.settings.rounds
    }

    /// An error once the run has been cancelled or interrupted. Call it during a long wait.
    pub fn check_cancelled(&self) -> Result<()> {
        self.settings.cancel.check_play()
    }

    /// The run's one value of this type, such as a pool of warm processes. It is dropped when the run ends.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = shared.iter().find_map(|value| value.clone().downcast().ok()) {
            return known;
        }
        let new = Arc::new(T::default());
        shared.push(new.clone());
        new
    }
}
