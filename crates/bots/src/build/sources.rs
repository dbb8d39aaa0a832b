//! Which files a compiler is given, and the copies of them that are made for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rps_lab_core::limits;
use rps_lab_files::{FileKind, HEADERS, decode, name_of, read_file, to_utf8};

use super::{Build, RENAMED_MAIN};
use crate::{Definitions, diagnostics};

impl Build<'_> {
    /// The source files next to the main file that match a header it includes: `rules.cpp` for `rules.h`.
    pub(super) fn companions(&self, code: &str) -> Vec<PathBuf> {
        let neighbours = rps_lab_files::folder_entries(self.beside()).unwrap_or_default();
        let is_included = |file: &Path| code.contains(&format!("\"{}\"", name_of(file)));
        let is_companion = |path: &PathBuf| {
            let has_header = HEADERS.iter().any(|extension| is_included(&path.with_extension(extension)));
            let is_same_language = FileKind::of(path) == FileKind::Source(self.language);
            *path != self.main && is_same_language && has_header && !is_included(path) && !path.is_symlink()
        };
        neighbours
            .into_iter()
            .filter(|path| is_companion(path) && self.origin.may_use(path, self.run))
            .collect()
    }

    pub(super) fn copy_of(&self, file: &Path) -> PathBuf {
        self.folder.path().join(file.file_name().unwrap_or_default())
    }

    /// Copies the sources into the build folder as UTF-8, which compilers expect, and returns the originals'
    /// paths. If one file needs converting, all are copied, so that the copies include each other.
    ///
    /// If no file needs converting, nothing is copied. The files are then built in place, where a reference
    /// such as Rust's `mod rules;` still finds its file.
    pub(super) fn copy_as_utf8(&self, companions: &[PathBuf]) -> std::io::Result<Vec<PathBuf>> {
        let mut files = BTreeSet::from_iter(companions.iter().chain([&self.main]).cloned());
        if self.language.is_c_or_cpp() {
            let beside = self.beside().canonicalize()?;
            // Copy only headers, which the sandbox would let the compiler read anyway. A source file in the
            // same folder may belong to another player.
            let is_own = |header: &PathBuf| {
                header.parent() == Some(&beside) && FileKind::of(header) == FileKind::Header
            };
            let headers =
                files.iter().flat_map(|file| Definitions::read(file)).flat_map(|found| found.headers);
            files.extend(Vec::from_iter(headers.filter(is_own)));
        }
        let read = |file: &PathBuf| read_file(file, limits::SOURCE_BYTES).unwrap_or_default();
        if files.iter().map(read).all(|bytes| to_utf8(&bytes).as_bytes() == bytes) {
            return Ok(Vec::new());
        }
        files.iter().try_for_each(|file| std::fs::write(self.copy_of(file), &*decode(&read(file))))?;
        Ok(files.into_iter().collect())
    }

    /// Writes a file that includes `source`, if C or C++ of ours goes around it. Returns the file to compile.
    pub(super) fn wrap(&self, source: PathBuf, leaves_out_main: bool) -> std::io::Result<PathBuf> {
        if !leaves_out_main || !self.language.is_c_or_cpp() {
            return Ok(source);
        }
        let [before, after] = self.recipe.around.clone().unwrap_or_default();
        let wrapping = self.folder.path().join(diagnostics::WRAPPER_FILE);
        // A copy is in the same folder as this file, so it is found first.
        let mut name = name_of(&source);
        // `#include` cannot escape these characters, so a copy with a safe name is included.
        if name.contains(['"', '\n', '\r', '\u{fffd}']) {
            name = name.replace(['"', '\n', '\r', '\u{fffd}'], "_");
            std::fs::copy(&source, self.folder.path().join(&name))?;
        }
        std::fs::write(
            &wrapping,
            format!("{before}#define main {RENAMED_MAIN}\n#include \"{name}\"\n{after}"),
        )?;
        Ok(wrapping)
    }
}
