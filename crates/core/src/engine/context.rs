//! What the players in one run have in common.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::Result;
use crate::settings::Settings;

/// Receives what one bot prints and the files that it writes, for a user who is debugging the bot.
#[cfg_attr(not(unix), allow(dead_code, reason = "no bot runs there"))]
pub trait Debugger: Send + Sync {
    /// Receives the bot's output. Stream 0 is its stdout, and stream 1 is its stderr.
    fn hear(&self, stream: usize, bytes: &[u8]);

    /// Called after the bot has ended. If it had a private directory, the paths are the top of that directory
    /// and the bot's working directory inside it.
    fn see_files(&self, top_and_home: Option<[&Path; 2]>);
}

impl fmt::Debug for dyn Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Debugger")
    }
}

/// The run that a [`Backend`](crate::engine::Backend) is started in.
#[derive(Debug, Clone)]
pub struct RunContext {
    #[doc(hidden)]
    pub settings: Settings,
    /// Whether the caller's own code runs between rounds. Its thread must then not be pinned to a core.
    #[doc(hidden)]
    pub is_interactive: bool,
    /// The real paths of files such as the players' sources. A sandboxed player can read only its own.
    #[doc(hidden)]
    pub private_paths: BTreeSet<PathBuf>,
    #[doc(hidden)]
    pub debugger: Option<Arc<dyn Debugger>>,
    is_audit: bool,
    shared: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

impl RunContext {
    #[doc(hidden)]
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            is_interactive: false,
            private_paths: BTreeSet::new(),
            debugger: None,
            is_audit: false,
            shared: Arc::default(),
        }
    }

    /// The same run, for starting a player that `debugger` debugs.
    #[doc(hidden)]
    pub fn debugged_by(&self, debugger: Arc<dyn Debugger>) -> Self {
        Self { debugger: Some(debugger), ..self.clone() }
    }

    /// The same run, for loading a function whose side effects will be asked for.
    #[doc(hidden)]
    pub fn auditing(&self) -> Self {
        Self { is_audit: true, ..self.clone() }
    }

    /// Whether a function that is loaded now will be asked for its side effects.
    pub fn is_audit(&self) -> bool {
        self.is_audit
    }

    /// Rounds in a match.
    pub fn rounds(&self) -> u64 {
        self.settings.match_length()
    }

    /// An error once the run has been cancelled or interrupted. Call it during a long wait.
    pub fn check_cancelled(&self) -> Result<()> {
        self.settings.cancel.check_play()
    }

    /// The run's single value of type `T`, such as a pool of running processes. It is created on first use,
    /// and dropped when the run ends.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut shared = self.shared.lock();
        if let Some(known) = shared.iter().find_map(|value| value.clone().downcast().ok()) {
            return known;
        }
        let new = Arc::new(T::default());
        shared.push(new.clone());
        new
    }
}
