//! Which of the user's files a bot uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rps_lab_core::engine::{Backend, INTERPRETER, RunContext};
use rps_lab_core::error::Result;
use rps_lab_files::real_path;

use super::external::ExternalBot;

impl ExternalBot {
    /// The files, besides its main one, that the bot or its child processes have read so far in `run`.
    ///
    /// The paths are absolute. Installed libraries are left out. Where the system cannot watch a bot, as on macOS,
    /// the result is empty.
    pub fn used_files(&self, run: &RunContext) -> Result<BTreeSet<PathBuf>> {
        let (home, main) = (real_path(&self.origin.home), real_path(&self.origin.main));
        let tree = self.origin.own_tree();
        let library = self.kind.interpreter()?.map_or(&[][..], |python| &python.library);
        // PYTHONPATH may name a folder that holds the bot too.
        let is_installed = |file: &Path| {
            !file.starts_with(&tree)
                && library.iter().any(|folder| file.starts_with(folder) && !home.starts_with(folder))
        };
        let names = self.dependencies(run)?.into_keys().filter(|name| name != INTERPRETER);
        let files = names.map(|name| real_path(&home.join(name)));
        Ok(files.filter(|file| file.is_file() && *file != main && !is_installed(file)).collect())
    }

    /// The files beside it that its code names. It may need these in a match that has not been played.
    pub fn named_files(&self) -> Result<BTreeSet<PathBuf>> {
        let (home, main) = (real_path(&self.origin.home), real_path(&self.origin.main));
        let files = self.kind.named_files()?.into_iter().map(|file| real_path(&file));
        Ok(files.filter(|file| file.starts_with(&home) && *file != main).collect())
    }

    /// Where a copy of the bot in another folder needs each of `files`, relative to that folder. A file in its
    /// package may have two places. There is none for a file that the bot does not find beside itself or by importing it.
    pub fn places_of(&self, files: BTreeSet<PathBuf>) -> BTreeMap<PathBuf, Vec<PathBuf>> {
        let (home, package) = (real_path(&self.origin.home), self.origin.package());
        let here = std::env::current_dir().ok().filter(|here| home.starts_with(here));
        let places = |file: &Path| {
            let beside = file.strip_prefix(&home).ok();
            let in_package = package.as_ref().filter(|package| file.starts_with(package));
            let imported = match in_package {
                Some(package) => package.parent(),
                None => here.as_deref().filter(|_| beside.is_none() && rps_lab_files::is_python(file)),
            };
            let imported = imported.and_then(|root| file.strip_prefix(root).ok());
            beside.into_iter().chain(imported).map(Path::to_owned).collect()
        };
        files.into_iter().map(|file| (file.clone(), places(&file))).collect()
    }
}
