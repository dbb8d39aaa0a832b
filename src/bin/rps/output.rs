//! Results go to stdout, or to a file that appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rps_lab::report::{Style, ToCsv, ToHtml, ToTable, destination, write_json};
use serde::Serialize;

use super::failure::Failure;
use super::terminal;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Table,
    Json,
    Csv,
    Html,
    Gradescope,
}

/// `--format` and `--output`. Every command offers tables and JSON.
#[derive(clap::Args)]
pub struct Output<const CSV: bool = false, const HTML: bool = false, const GRADESCOPE: bool = false> {
    /// How to give the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = formats(CSV, HTML, GRADESCOPE))]
    format: Format,
    /// Write the result to this file, not to stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn formats(csv: bool, html: bool, gradescope: bool) -> impl TypedValueParser<Value = Format> {
    let names = [("table", true), ("json", true), ("csv", csv), ("html", html), ("gradescope", gradescope)];
    PossibleValuesParser::new(names.into_iter().filter(|name| name.1).map(|name| name.0)).map(|name| {
        match name.to_lowercase().as_str() {
            "json" => Format::Json,
            "csv" => Format::Csv,
            "html" => Format::Html,
            "gradescope" => Format::Gradescope,
            _ => Format::Table,
        }
    })
}

impl<const CSV: bool, const HTML: bool, const GRADESCOPE: bool> Output<CSV, HTML, GRADESCOPE> {
    /// Fails before the work rather than after it. `others` are the players and files that the command uses.
    pub fn prepare(&self, others: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
        Ok(self.output.as_deref().map_or(Ok(()), |path| destination::check_writable(path, others))?)
    }

    pub fn is_csv(&self) -> bool {
        self.format == Format::Csv
    }

    pub fn is_gradescope(&self) -> bool {
        self.format == Format::Gradescope
    }

    pub fn json<T: Serialize + ?Sized>(&self, result: &T) -> Result<(), Failure> {
        self.write(|out| write_json(result, out))
    }

    pub fn show<T: Serialize + ToTable + ?Sized>(&self, result: &T) -> Result<(), Failure> {
        match self.format {
            Format::Json => self.json(result),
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

    pub fn show_or_html<T: Serialize + ToTable + ToHtml + ?Sized>(&self, result: &T) -> Result<(), Failure> {
        if self.format == Format::Html { self.text(&result.to_html()) } else { self.show(result) }
    }

    pub fn show_in_any_format<T: Serialize + ToTable + ToCsv + ToHtml + ?Sized>(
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
            Some(path) => {
                destination::write(path, contents).map_err(|cause| Failure::writing(path.display(), cause))
            }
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
    destination::write(path, |out| out.write_all(text.as_bytes()))
        .map_err(|cause| Failure::writing(path.display(), cause))
}
