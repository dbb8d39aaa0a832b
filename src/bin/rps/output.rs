//! Results go to stdout, or to a file that appears whole or not at all.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rps_lab::commands::{Command, Output};
use rps_lab::report::{Format, Report, Style};
use rps_lab::{Error, Settings};

use super::failure::{CommandError, CommandResult, Finding};
use super::terminal;

/// A command of the library: its own options, and where its result goes.
#[derive(clap::Args)]
pub struct Run<Options: Command<Result: Report> + clap::Args> {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Show<Options::Result>,
}

impl<Options: Command<Result: Report> + clap::Args> Run<Options> {
    pub fn run(self, settings: &Settings) -> CommandResult {
        let output = self.output.output();
        let result = self.options.run(&output, settings)?;
        let shown = show(&result, &output, self.output.all);
        let is_fine = Options::conclude(&result)?;
        shown.map(|()| Finding::fine_if(is_fine))
    }
}

/// `--format`, `--output` and `--all`, for a result of type `R`.
#[derive(clap::Args)]
pub struct Show<R: Report> {
    /// How to give the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = formats(R::other_formats()))]
    format: Format,
    /// Write the result to this file, and not to the terminal
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show every detail, and not only the main results
    #[arg(long)]
    all: bool,
    #[arg(skip)]
    result: PhantomData<R>,
}

fn formats(others: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let all = [&[Format::Table, Format::Json], others].concat();
    PossibleValuesParser::new(all.iter().map(|format| format.name())).map(move |name| {
        all.iter().copied().find(|format| name.eq_ignore_ascii_case(format.name())).unwrap_or_default()
    })
}

impl<R: Report> Show<R> {
    fn output(&self) -> Output {
        Output::new(self.format, self.output.clone())
    }

    /// For a command with no options of its own.
    pub fn run(&self, find: impl FnOnce() -> rps_lab::Result<R>) -> CommandResult {
        let output = self.output();
        output.check([])?;
        show(&find()?, &output, self.all).map(|()| Finding::Fine)
    }
}

fn show(result: &dyn Report, output: &Output, all: bool) -> Result<(), CommandError> {
    let Output { format, file, .. } = output;
    terminal::clear_progress();
    let writers = result.writers();
    if *format == Format::Csv {
        writers.csv_warnings.iter().for_each(|warning| terminal::warning(warning));
    }
    match file {
        Some(file) => Ok(output.write(file, |out| writers.write(*format, Style::new().all(all), out))?),
        None => to_stdout(|out| writers.write(*format, terminal::stdout_style().all(all), out)),
    }
}

pub fn to_stdout(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), CommandError> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    contents(&mut out).and_then(|()| out.flush()).map_err(|cause| Error::writing("to stdout", cause).into())
}

pub fn print(text: &str) -> Result<(), CommandError> {
    to_stdout(|out| out.write_all(text.as_bytes()))
}
