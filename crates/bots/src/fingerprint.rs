//! A bot's fingerprint: a hash of the files that the bot names, stored in the header of a saved run.
//! `reads.rs` records the files that the bot actually reads.
//!
//! Saved runs hold these hashes, so how they are made can never change.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{short_hash, short_hex};
use rps_lab_files::{folder_entries, has_extension, is_executable, read_file};
use sha2::{Digest, Sha256};

use super::{BotKind, References};
use crate::os::CommandLine;

/// The extensions that mark a command's argument as a script. This list is part of the format of saved runs,
/// so it is kept separate from the table of languages.
pub const SCRIPT_EXTENSIONS: [&str; 15] =
    ["py", "js", "mjs", "ts", "rb", "pl", "php", "lua", "sh", "jar", "java", "r", "jl", "wasm", "cjs"];
/// The extensions used by the fingerprints in runs that releases 1.0 and 1.1 saved.
pub const EARLIER_EXTENSIONS: &[&str] = SCRIPT_EXTENSIONS.split_at(14).0;

impl BotKind {
    /// Hashes the files' contents and never their paths, so that shards may run from different folders.
    pub(super) fn hash_contents(&self, scripts: &[&str]) -> Result<String> {
        let (mut digest, mut files) = (Sha256::new(), BTreeSet::new());
        match self {
            BotKind::OpenSpiel(name) => digest.update(name),
            BotKind::Python(format, path) => {
                digest.update(format.prefix());
                add_with_imports(path, path.parent().unwrap_or(path), &mut files)?;
            }
            BotKind::Function(convention, name, path) => {
                digest.update(convention.kind(name));
                add_with_imports(path, path.parent().unwrap_or(path), &mut files)?;
            }
            BotKind::Command(command) => {
                let code = code_of(command, scripts)?;
                for argument in command.arguments.iter().filter(|word| !code.contains(&word.into())) {
                    digest.update([argument.as_encoded_bytes(), b"\0"].concat());
                }
                for path in &code {
                    add_with_imports(path, Path::new(".").join(path).parent().unwrap_or(path), &mut files)?;
                }
            }
        }
        for path in &files {
            add_contents(path, &mut digest).map_err(|cause| Error::file("read", path, cause))?;
        }
        Ok(short_hex(digest))
    }

    /// The modules and files beside it that the text of a Python bot names.
    pub(super) fn named_files(&self) -> Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        if let Some(main) = self.main_file() {
            add_with_imports(&main, Path::new(".").join(&main).parent().unwrap_or(&main), &mut files)?;
        }
        Ok(files)
    }

    /// The bot's own file that it starts from. A command such as `python3 -m bot` has none.
    pub(super) fn main_file(&self) -> Option<PathBuf> {
        let BotKind::Command(command) = self else { return self.files().into_iter().next() };
        let on_path = command.locate().ok().filter(|found| *found != command.program);
        code_of(command, &SCRIPT_EXTENSIONS).ok()?.into_iter().find(|file| Some(file) != on_path.as_ref())
    }
}

/// The fingerprint of a program that was built from `sources`, and from the code of ours that `wrapping` stands for.
pub fn hash_sources(sources: &[PathBuf], wrapping: &str) -> Result<String> {
    let mut hashes = vec![short_hash(wrapping)];
    for source in sources {
        hashes.push(short_hash(read_file(source, limits::SOURCE_BYTES)?));
    }
    // Sorted, so that the files' names and places play no part.
    hashes.order_by(Ord::cmp);
    Ok(short_hash(hashes.concat()))
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    let mut digest = Sha256::new();
    add_contents(path, &mut digest).map(|()| short_hex(digest))
}

/// The scripts that a command names, and its program unless that is just their interpreter on `PATH`.
///
/// Other files among the arguments are left out: they may be logs that the bot itself writes.
fn code_of(command: &CommandLine, scripts: &[&str]) -> Result<Vec<PathBuf>> {
    let arguments = command.arguments.iter().map(PathBuf::from);
    let mut code: Vec<PathBuf> = arguments
        .filter(|path| path.is_file() && (has_extension(path, scripts) || is_executable(path)))
        .collect();
    let program = command.locate()?;
    if code.is_empty() || program == command.program {
        code.push(program);
    }
    Ok(code)
}

/// Adds `path` to `files`. For a Python file, also adds the modules in `folder` that it imports, and the
/// files in `folder` that its string literals name.
fn add_with_imports(path: &Path, folder: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    if !files.insert(path.into()) || path.extension().is_none_or(|extension| extension != "py") {
        return Ok(());
    }
    let source = References::read(path)?;
    let named =
        source.strings.iter().filter(|name| Path::new(name).is_relative()).map(|name| folder.join(name));
    let mut used: Vec<PathBuf> = named.collect();
    for module in source.imports().into_iter().filter(|module| !module.is_empty()) {
        used.push(folder.join(format!("{module}.py")));
        if folder.join(module).is_dir() {
            used.extend(folder_entries(&folder.join(module))?);
        }
    }
    used.iter().filter(|path| path.is_file()).try_for_each(|path| add_with_imports(path, folder, files))
}

fn add_contents(path: &Path, digest: &mut Sha256) -> io::Result<()> {
    let (mut file, mut buffer) = (rps_lab_files::inputs::open(path)?, vec![0; 1 << 16]);
    digest.update(file.metadata()?.len().to_le_bytes());
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(()),
            length => digest.update(&buffer[..length]),
        }
    }
}
