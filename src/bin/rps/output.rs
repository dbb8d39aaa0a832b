//! Results go to stdout, or to a file that appears whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rps_lab::report::{Style, ToCsv, ToHtml, ToTable, write_json};
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::terminal;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Table,
    Json,
    Csv,
    Html,
}

/// `--format` and `--output`. Every command offers tables and JSON.
#[derive(clap::Args)]
pub struct Output<const CSV: bool = false, const HTML: bool = false> {
    /// How to give the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = formats(CSV, HTML))]
    format: Format,
    /// Write the result to this file, not to stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn formats(csv: bool, html: bool) -> impl TypedValueParser<Value = Format> {
    let names = [("table", true), ("json", true), ("csv", csv), ("html", html)];
    PossibleValuesParser::new(names.into_iter().filter(|name| name.1).map(|name| name.0)).map(|name| {
        match name.to_lowercase().as_str() {
            "json" => Format::Json,
            "csv" => Format::Csv,
            "html" => Format::Html,
            _ => Format::Table,
        }
    })
}

impl<const CSV: bool, const HTML: bool> Output<CSV, HTML> {
    /// Fails before the work rather than after it. `others` are the files that the command reads or keeps.
    pub fn prepare(&self, others: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
        self.output.as_deref().map_or(Ok(()), |path| check_writable(path, others))
    }

    pub fn is_csv(&self) -> bool {
        self.format == Format::Csv
    }

    pub fn show<T: Serialize + ToTable + ?Sized>(&self, result: &T) -> Result<(), Failure> {
        match self.format {
            Format::Json => self.write(|out| write_json(result, out)),
            _ => self.text(&result.to_table(if self.output.is_some() {
                Style::new()
            } else {
                terminal::stdout_style()
            })),
        }
    }

    pub fn show_or_csv<T: Serialize + ToTable + ToCsv + ?Sized>(&self, result: &T) -> Result<(), Failure> {
        if !self.is_csv() {
            return self.show(result);
        }
        result.csv_warnings().iter().for_each(|warning| terminal::warning(warning));
        self.text(&result.to_csv())
    }

    pub fn show_or_html<T: Serialize + ToTable + ToHtml>(&self, result: &T) -> Result<(), Failure> {
        if self.format == Format::Html { self.text(&result.to_html()) } else { self.show(result) }
    }

    pub fn show_in_any_format<T: Serialize + ToTable + ToCsv + ToHtml>(
        &self,
        result: &T,
    ) -> Result<(), Failure> {
        if self.is_csv() { self.show_or_csv(result) } else { self.show_or_html(result) }
    }

    fn text(&self, text: &str) -> Result<(), Failure> {
        self.write(|out| out.write_all(text.as_bytes()))
    }

    fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        terminal::clear_progress();
        match &self.output {
            Some(path) => replace(path, contents).map_err(|cause| Failure::writing(path.display(), cause)),
            None => to_stdout(contents),
        }
    }
}

pub fn to_stdout(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    contents(&mut out).and_then(|()| out.flush()).map_err(|cause| Failure::writing("to stdout", cause))
}

pub fn print(text: &str) -> Result<(), Failure> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}

pub fn save(path: &Path, text: &str) -> Result<(), Failure> {
    replace(path, |out| out.write_all(text.as_bytes()))
        .map_err(|cause| Failure::writing(path.display(), cause))
}

pub fn check_writable(
    path: &Path,
    others: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Failure> {
    let target = resolved(path);
    if others.into_iter().any(|other| resolved(other.as_ref()) == target) {
        return Err(Failure::Error(format!(
            "writing {} would overwrite a file that this command uses; choose another name",
            path.display()
        )));
    }
    let writable = match path.metadata() {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => draft_beside(&target).map(drop),
    };
    writable.map_err(|cause| Failure::writing(path.display(), cause))
}

/// With links followed, whether or not the file exists yet.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder =
        || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path.into())
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made by hand so that it gets the usual permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(".rps-").make_in(folder, |draft| File::create_new(draft))
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device cannot be replaced, only written to.
        return contents(&mut File::options().write(true).open(path)?);
    }
    let target = resolved(path);
    let mut draft = draft_beside(&target)?;
    contents(draft.as_file_mut())?;
    existing.map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}
