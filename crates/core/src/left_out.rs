//! Those who were named or found, and do not play.

use serde::{Deserialize, Serialize};

/// A player that was skipped, or a file in a folder that is no player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The player's name, or the file's path.
    pub name: String,
    /// Why, and the remedy. It may run to several lines.
    pub reason: String,
}

impl LeftOut {
    #[doc(hidden)]
    pub fn new(name: String, reason: String) -> Self {
        Self { name, reason }
    }
}
