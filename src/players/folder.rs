//! The players in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file;
use super::player::Player;
use crate::bots::Source;
use crate::error::{Error, Result};
use crate::os::{folder_entries, has_extension, is_executable};

const PROJECT_FILES: [&str; 7] =
    ["Cargo.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "__init__.py", "setup.py", "conftest.py"];
/// Copies from Windows drives mark every file as executable.
const NEVER_PROGRAMS: [&str; 14] =
    ["txt", "md", "csv", "json", "c", "cpp", "h", "rs", "java", "pdf", "html", "so", "pkl", "npy"];

/// A Python file in no bot format is left out if another imports it. Otherwise it counts as a broken
/// player, so that nobody's entry goes missing unnoticed.
pub fn players(folder: &Path) -> Result<Vec<Player>> {
    let files = folder_entries(folder)?;
    let read = |path: &PathBuf| has_extension(path, &["py"]).then(|| Source::read(path).ok()).flatten();
    let sources: Vec<Option<Source>> = files.iter().map(read).collect();
    let imported: HashSet<&str> = sources.iter().flatten().flat_map(Source::imports).collect();
    let is_player = |path: &Path, source: &Option<Source>| {
        let is_imported =
            path.file_stem().and_then(|stem| stem.to_str()).is_some_and(|stem| imported.contains(stem));
        let is_helper = is_imported && source.as_ref().is_some_and(|source| source.formats().is_empty());
        let is_program = is_executable(path) && !has_extension(path, &NEVER_PROGRAMS);
        let is_candidate = has_extension(path, &["toml", "py"]) || is_program;
        is_candidate && !is_helper && !PROJECT_FILES.iter().any(|name| path.ends_with(name))
    };
    let chosen = files.iter().zip(&sources).filter(|(path, source)| is_player(path, source));
    let players: Vec<Player> = chosen.map(|(path, _)| file::player(&path.to_string_lossy(), path)).collect();
    if players.is_empty() {
        let folder = folder.display();
        return Err(Error::input(format!(
            "{folder} holds no strategy file (.toml), Python bot (.py) or executable"
        )));
    }
    Ok(players)
}
