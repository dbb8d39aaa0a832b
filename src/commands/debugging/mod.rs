//! Debugging a single match: what its bots print, and the files that they write.

mod files;
mod lines;
mod watched;

use std::fmt;
use std::path::PathBuf;

use lines::OnOutput;
pub use watched::Watched;

use crate::engine::RunContext;
use crate::error::Result;
use crate::players::Player;

/// What has been asked for.
#[derive(Clone, Default)]
pub struct Debugging {
    pub on_output: Option<OnOutput>,
    pub folder: Option<PathBuf>,
}

impl Debugging {
    /// Nothing if nothing has been asked for.
    pub fn watch(&self, players: &[Player; 2], run: &RunContext) -> Result<Option<[Watched; 2]>> {
        if self.on_output.is_none() && self.folder.is_none() {
            return Ok(None);
        }
        let names = players.each_ref().map(Player::name);
        let [first, second] = match &self.folder {
            Some(folder) => files::prepare(folder, names)?.map(Some),
            None => [None, None],
        };
        let watch = |player, folder| Watched::new(player, self.on_output.clone(), folder, run);
        Ok(Some([watch(&players[0], first)?, watch(&players[1], second)?]))
    }
}

impl fmt::Debug for Debugging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugging").field("folder", &self.folder).finish_non_exhaustive()
    }
}
