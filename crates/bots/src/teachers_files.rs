//! The files that `--with` names, which are built with every entry.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::settings::Settings;
use rps_lab_files::{FileKind, Language, is_java, read_source};

use super::definitions::Definitions;

#[derive(Default)]
pub struct TeachersFiles {
    /// The sources and headers that concern one language.
    pub all: Vec<PathBuf>,
    /// The teacher's file that has a `main`, which then runs in place of the entry's own.
    pub driver: Option<PathBuf>,
}

impl TeachersFiles {
    /// Refuses a file that cannot be read or built.
    pub fn check(settings: &Settings) -> Result<()> {
        for file in &settings.with_files {
            read_source(file)?;
            let kind = FileKind::of(file);
            if !(is_java(file)
                || kind == FileKind::Header
                || kind.language().is_some_and(Language::is_c_or_cpp))
            {
                let message =
                    format!("`with_files` takes only C, C++ and Java files, not {}", file.display());
                return Err(Error::input(message).about("with_files"));
            }
        }
        Ok(())
    }

    /// The teacher's files for an entry in `language`. A file with a `main` is left out unless the entry is
    /// to run as a whole program.
    pub fn of(language: &'static Language, is_whole_program: bool, settings: &Settings) -> Result<Self> {
        let concerns = |file: &&PathBuf| match FileKind::of(file) {
            FileKind::Header => language.is_c_or_cpp(),
            kind => kind == FileKind::Source(language),
        };
        // A missing teacher's file is a system error, so that no student is blamed for it.
        let not_the_entrys = |error: Error| Error::new(ErrorKind::System, error.to_string());
        let mut found = Self::default();
        for file in settings.with_files.iter().filter(concerns) {
            let has_main = Definitions::read(file).map_err(not_the_entrys)?.main.is_some();
            let file = rps_lab_files::absolute(file)?;
            if has_main && !is_whole_program {
                continue;
            } else if has_main {
                found.driver.get_or_insert(file.clone());
            }
            found.all.push(file);
        }
        Ok(found)
    }

    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.all.iter().filter(|file| FileKind::of(file) != FileKind::Header)
    }

    /// Whether the teacher has a file of the same name, which is then used and not the student's copy.
    pub fn replaces(&self, file: &Path) -> bool {
        self.all.iter().any(|own| own.file_name() == file.file_name())
    }
}
