//! The players in a folder, and the files there that are none.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::file::{self, Outlines};
use super::player::Player;
use crate::bots::{Source, Submission};
use crate::error::{Error, Result};
use crate::left_out::LeftOut;
use crate::os::{folder_entries, has_extension, is_executable};
use crate::text::printable;

const PROJECT_FILES: [&str; 7] =
    ["Cargo.toml", "pyproject.toml", "ruff.toml", "rustfmt.toml", "__init__.py", "setup.py", "conftest.py"];
/// Stems of files that nobody means as an entry.
const PAPERWORK: [&str; 6] = ["readme", "license", "makefile", "requirements", "cargo", "__pycache__"];
/// Copies from Windows drives mark every file as executable.
const NEVER_PROGRAMS: [&str; 14] =
    ["txt", "md", "csv", "json", "c", "cpp", "h", "rs", "java", "pdf", "html", "so", "pkl", "npy"];

enum Role {
    Player,
    /// A helper, a bot's data, a program's source, or paperwork.
    Support,
    /// Why, to follow its name.
    Unused(String),
}

/// The first of them carries the names of the files that are not used.
pub fn players(path: &Path) -> Result<Vec<Player>> {
    let files = folder_entries(path)?;
    let folder = Folder::new(&files);
    let (mut players, mut unused) = (Vec::new(), Vec::new());
    for entry in files.iter().chain(&other_entries(path)) {
        let name = entry.to_string_lossy();
        match folder.role(entry) {
            Role::Player => players.push(file::player(&name, entry, &folder.outlines)),
            Role::Support => {}
            Role::Unused(why) => unused.push(LeftOut { name: name.into(), reason: format!("it {why}") }),
        }
    }
    let Some(first) = players.first_mut() else {
        let line = |file: &LeftOut| format!("\n  {}: {}", printable(&file.name), printable(&file.reason));
        return Err(Error::input(format!(
            "{} holds no strategy file (.toml), Python bot (.py) or executable{}",
            path.display(),
            String::from_iter(unused.iter().map(line))
        )));
    };
    first.unused_neighbours = unused;
    Ok(players)
}

/// Subfolders and broken links that are not hidden, sorted.
fn other_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut others: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| !path.is_file()).collect();
    others.sort();
    others
}

struct Folder {
    outlines: Outlines,
    /// The modules that its Python files import.
    imported: HashSet<String>,
    /// Each part of each path that they may name.
    named: HashSet<String>,
    /// The stems of the files that may play without being named one by one.
    entered: HashSet<String>,
}

impl Folder {
    fn new(files: &[PathBuf]) -> Self {
        let python = || files.iter().map(PathBuf::as_path).filter(|path| has_extension(path, &["py"]));
        let sources: Vec<Source> = python().filter_map(|path| Source::read(path).ok()).collect();
        let strings = sources.iter().flat_map(|source| &source.strings);
        Self {
            outlines: Outlines::of(python()),
            imported: sources.iter().flat_map(Source::imports).map(String::from).collect(),
            named: strings.flat_map(|string| string.split('/')).map(String::from).collect(),
            entered: files.iter().filter(|path| is_entry(path)).map(|path| lossy(path.file_stem())).collect(),
        }
    }

    fn role(&self, path: &Path) -> Role {
        let (name, stem) = (lossy(path.file_name()), lossy(path.file_stem()));
        let is_source_of_entry =
            has_extension(path, &["c", "cc", "cpp", "rs", "go"]) && is_executable(&path.with_extension(""));
        let is_used = self.named.contains(&name) || path.is_dir() && self.imported.contains(&name);
        let is_paperwork = PAPERWORK.contains(&stem.to_lowercase().as_str()) || has_extension(path, &["run"]);
        if PROJECT_FILES.contains(&name.as_str()) {
            Role::Support
        } else if path.is_file() && has_extension(path, &["py"]) {
            self.role_of_python(path, &stem)
        } else if is_entry(path) {
            Role::Player
        } else if is_used || is_source_of_entry || is_paperwork {
            Role::Support
        } else if path.is_dir() {
            Role::Unused("is a subfolder; name it too, to enter the players in it".into())
        } else if !path.is_file() {
            Role::Unused("is a broken link, or no plain file; put the file itself there".into())
        } else if !Submission::is_bundle(path) {
            Role::Unused(file::why_no_player(path))
        } else if self.entered.is_empty() {
            Role::Player
        } else {
            Role::Unused("is a notebook or an archive among other players; name it too, to enter it".into())
        }
    }

    /// Any other file in no format counts as a broken player, since it was most likely meant as one.
    fn role_of_python(&self, path: &Path, stem: &str) -> Role {
        match self.outlines.get(path) {
            Ok(outline) if !outline.is_certain && self.imported.contains(stem) => Role::Support,
            Ok(outline) if outline.is_runner && outline.formats.is_empty() => Role::Unused(
                "is in no format, and looks like a script that runs bots; \
                 if it is a bot, `rps check` on it says what it lacks"
                    .into(),
            ),
            Ok(outline) if outline.is_runner && self.imports_neighbour(path) => Role::Unused(
                "only runs a bot that it imports from another file; name it too, to enter it".into(),
            ),
            _ => Role::Player,
        }
    }

    fn imports_neighbour(&self, path: &Path) -> bool {
        Source::read(path)
            .is_ok_and(|source| source.imports().iter().any(|module| self.entered.contains(*module)))
    }
}

fn is_entry(path: &Path) -> bool {
    let is_program =
        is_executable(path) && !has_extension(path, &NEVER_PROGRAMS) && !Submission::is_bundle(path);
    path.is_file() && has_extension(path, &["toml", "py"]) || is_program
}

fn lossy(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into()
}
