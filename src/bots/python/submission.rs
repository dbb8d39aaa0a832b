//! A Python bot as it is handed in: a file, a notebook or a Kaggle archive.

use std::path::{Path, PathBuf};

use super::notebook::{self, WriteFile};
use super::source::Source;
use crate::archive::{self, Files};
use crate::error::{Error, Result};
use crate::os::has_extension;
use crate::{limits, text};

/// Where Kaggle unpacks an archive.
#[cfg(unix)]
pub const KAGGLE_FOLDER: &str = "/kaggle_simulations/agent";
const MAIN_FILES: [&str; 2] = ["main.py", "submission.py"];

pub struct Submission {
    files: Files,
    /// The one of `files` that plays.
    main: PathBuf,
}

impl Submission {
    /// Whether the name is that of a Python file, a notebook or an archive.
    pub fn is_one(path: &Path) -> bool {
        has_extension(path, &["py"]) || Self::is_bundle(path)
    }

    /// Whether it holds files of its own.
    pub fn is_bundle(path: &Path) -> bool {
        has_extension(path, &["ipynb"]) || Self::is_archive(path)
    }

    /// A zip with no `main.py` at the top is a class's download.
    pub fn is_archive(path: &Path) -> bool {
        archive::is_tar(path) || archive::is_zip(path) && archive::zip_holds(path, MAIN_FILES[0])
    }

    pub fn open(path: &Path) -> Result<Self> {
        let in_file = |error: Error| error.at(path.display());
        let files = if Self::is_archive(path) {
            without_outer_folders(archive::read_whole(path)?)
        } else if Self::is_bundle(path) {
            notebook::files(&text::decode(&text::read_file(path, limits::SOURCE_BYTES)?)).map_err(in_file)?
        } else {
            Files::from([(MAIN_FILES[0].into(), text::read_file(path, limits::SOURCE_BYTES)?)])
        };
        Ok(Self { main: main_file(&files).map_err(in_file)?, files })
    }

    /// The code of the file that plays, with each line in its place.
    pub fn code(&self) -> String {
        let text = text::decode(&self.files[&self.main]);
        match WriteFile::parse(&text) {
            Some(cell) => "\n".repeat(text[..text.len() - cell.body.len()].lines().count()) + cell.body,
            None => text.into_owned(),
        }
    }

    /// Writes its files into `folder`, and gives the path of the one that plays.
    ///
    /// Kaggle's folder becomes the working directory in their code, so that libraries in C find the data too.
    #[cfg(unix)]
    pub fn unpack(&self, folder: &Path) -> std::io::Result<PathBuf> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match std::str::from_utf8(contents) {
                Ok(code) if has_extension(name, &["py"]) => {
                    std::fs::write(path, code.replace(KAGGLE_FOLDER, "."))?
                }
                _ => std::fs::write(path, contents)?,
            }
        }
        Ok(folder.join(&self.main))
    }
}

/// For an archive of a folder, rather than of its contents.
fn without_outer_folders(files: Files) -> Files {
    let first = files.keys().next().cloned().unwrap_or_default();
    let holds_all = |folder: &&Path| files.keys().all(|name| name.starts_with(folder));
    let outer = first.ancestors().skip(1).find(holds_all).map_or(0, |folder| folder.iter().count());
    files.into_iter().map(|(name, contents)| (name.iter().skip(outer).collect(), contents)).collect()
}

/// By its name, or else the only Python file that no other imports.
fn main_file(files: &Files) -> Result<PathBuf> {
    if let Some(name) = MAIN_FILES.into_iter().find(|name| files.contains_key(Path::new(name))) {
        return Ok(name.into());
    }
    let python = || files.iter().filter(|(name, _)| has_extension(name, &["py"]) && name.iter().count() == 1);
    let sources: Vec<Source> = python().map(|(_, code)| Source::new(&text::decode(code))).collect();
    let imported: Vec<&str> = sources.iter().flat_map(Source::imports).collect();
    let is_imported =
        |name: &Path| imported.iter().any(|module| name.with_extension("") == Path::new(module));
    let candidates: Vec<&PathBuf> =
        python().map(|(name, _)| name).filter(|name| !is_imported(name)).collect();
    match candidates.as_slice() {
        [only] => Ok(only.into()),
        [] => Err(Error::input("it holds no main.py; put the agent in a file of that name, at the top")),
        several => {
            let names = Vec::from_iter(several.iter().map(|name| text::excerpt(&name.to_string_lossy())));
            Err(Error::input(format!(
                "it holds {}; call the one that is to play main.py",
                text::listed(&names)
            )))
        }
    }
}

/// For the fuzzer: the names of the files in a notebook or a plain tar, if it has one that plays.
#[cfg(fuzzing)]
pub fn fuzz_submission(bytes: &[u8]) -> Option<Vec<PathBuf>> {
    let files = match archive::fuzz_tar(bytes) {
        Some(files) => without_outer_folders(files),
        None => notebook::files(&text::decode(bytes)).ok()?,
    };
    let submission = Submission { main: main_file(&files).ok()?, files };
    std::hint::black_box(submission.code());
    Some(submission.files.into_keys().collect())
}
