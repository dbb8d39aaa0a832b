//! `rps report`

use std::path::PathBuf;

use rps_lab::TournamentResult;

use super::failure::{Finding, Outcome};
use super::output::Output;
use super::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Files that `rps tournament --save` wrote, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<true, true>,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(&self.files)?;
        show(&TournamentResult::from_saved(&self.files)?, &self.output)
    }
}

pub fn show(results: &TournamentResult, output: &Output<true, true>) -> Outcome {
    // The other formats say so themselves.
    if let Some(missing) = results.missing.as_ref().filter(|_| output.is_csv()) {
        terminal::warning(&format!(
            "unfinished: {} matches are missing, and --format table names them",
            missing.matches
        ));
    }
    output.show_in_any_format(results).map(|()| Finding::Fine)
}
