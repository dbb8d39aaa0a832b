//! Where a command's result is to go, and the other files that the command writes.

use std::path::{Path, PathBuf};

use crate::destination;
use crate::error::{Error, Result};
use crate::schedule::journal::Journal;
use crate::schedule::per_match::Sink;
use crate::settings::Settings;

/// A way to give a result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Sentences and tables, for a terminal.
    #[default]
    Table,
    /// JSON, which every result has.
    Json,
    /// Rows for a spreadsheet.
    Csv,
    /// One self-contained web page.
    Html,
    /// Gradescope's `results.json`, for one submission.
    Gradescope,
}

impl Format {
    /// The name of this format in `--format`.
    pub fn name(self) -> &'static str {
        ["table", "json", "csv", "html", "gradescope"][self as usize]
    }
}

/// Where the caller of a command will put the result. By default it goes to no file.
#[derive(Debug, Clone, Default)]
pub struct Output {
    /// The format that the caller will ask the result for.
    pub format: Format,
    /// The file that the caller will write.
    pub file: Option<PathBuf>,
}

impl Output {
    /// Fails if the result or the `extra` file would overwrite another file in use. Call it before the work
    /// starts.
    pub fn check(&self, inputs: &[PathBuf], extra: Option<&PathBuf>) -> Result<()> {
        self.file
            .iter()
            .try_for_each(|file| destination::check_writable(file, inputs.iter().chain(extra)))?;
        extra.map_or(Ok(()), |file| destination::check_writable(file, inputs))
    }

    /// Like [`Self::check`], for a run that saves its work in `save`. That file may exist already.
    pub(super) fn check_saving(&self, inputs: &[PathBuf], save: Option<&PathBuf>) -> Result<()> {
        self.check(&Vec::from_iter(inputs.iter().chain(save).cloned()), None)?;
        destination::check_journal(save.map(PathBuf::as_path), None, inputs)
    }

    /// Like [`Self::check`], for a journal's files. Returns the journal, ready to be written.
    pub(super) fn check_journal(&self, inputs: &[PathBuf], journal: Journal) -> Result<Journal> {
        let Journal { save, per_match, .. } = &journal;
        self.check(&Vec::from_iter(inputs.iter().chain(save).chain(per_match).cloned()), None)?;
        destination::check_journal(save.as_deref(), per_match.as_deref(), inputs)?;
        let rows = per_match.as_deref().map(|file| Sink::new(destination::stream(file)));
        Ok(Journal { rows: rows.or(journal.rows), ..journal })
    }
}

pub fn write(file: &Path, text: &str) -> Result<()> {
    destination::write(file, |out| out.write_all(text.as_bytes()))
        .map_err(|cause| Error::writing(file.display(), cause))
}

/// Writes `text` to `file`, if one was asked for, and tells the user `what` it holds.
pub fn write_extra(
    file: &Option<PathBuf>,
    what: &str,
    settings: &Settings,
    text: impl FnOnce() -> Result<String>,
) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    write(file, &text()?)?;
    settings.note(&format!("wrote {what} to {}", file.display()));
    Ok(())
}
