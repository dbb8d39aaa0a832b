//! Debugging a single match: what its bots print, and the files that they write.

mod files;
mod lines;
mod player;

use std::path::{Path, PathBuf};

pub use player::{DebuggedPlayer, has_code};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::Result;
use rps_lab_core::settings::{OnOutput, Settings};
use rps_lab_runs::players::Player;

/// Wraps both players for debugging. Returns `None` if neither their output nor their files were asked for.
pub fn watch(
    players: &[Player; 2],
    on_output: Option<&OnOutput>,
    folder: Option<&Path>,
    run: &RunContext,
) -> Result<Option<[DebuggedPlayer; 2]>> {
    let [first, second] = match folder {
        Some(folder) => files::prepare(folder, players.each_ref().map(Player::name))?.map(Some),
        None if on_output.is_some() => [None, None],
        None => return Ok(None),
    };
    let watch = |player, folder| DebuggedPlayer::new(player, on_output.cloned(), folder, run);
    Ok(Some([watch(&players[0], first)?, watch(&players[1], second)?]))
}

pub fn tell_what_was_kept(players: [&str; 2], kept: &[Vec<PathBuf>; 2], folder: &Path, settings: &Settings) {
    const MOST_NAMED: usize = 10;
    if kept.iter().all(Vec::is_empty) {
        settings.note(&format!("there were no files to keep in {}", folder.display()));
    }
    for (player, files) in players.iter().zip(kept).filter(|(_, files)| !files.is_empty()) {
        let mut names = Vec::from_iter(files.iter().take(MOST_NAMED).map(|file| file.display().to_string()));
        names.extend((files.len() > MOST_NAMED).then(|| format!("and {} more", files.len() - MOST_NAMED)));
        settings.note(&format!("kept what {player} wrote: {}", names.join(", ")));
    }
}
