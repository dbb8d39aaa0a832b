//! `rps report`

use std::path::PathBuf;

use rps_lab::SavedResult;

use super::failure::{Finding, Outcome};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Files that `--save` wrote, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<true, true>,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(&self.files)?;
        match SavedResult::read(&self.files)? {
            SavedResult::Tournament(results) => self.output.show_in_any_format(&*results)?,
            SavedResult::Evaluation(results) => self.output.show_in_any_format(&*results)?,
        }
        Ok(Finding::Fine)
    }
}
