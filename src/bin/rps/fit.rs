//! `rps fit`

use std::path::PathBuf;

use rps_lab::Player;

use super::failure::{Finding, Outcome};
use super::options::{self, Jobs, Seed};
use super::output::Output;
use super::records::Layout;

#[derive(clap::Args)]
pub struct Args {
    /// Recorded games: tables, two lines of moves, or Kaggle replays
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The finite-state strategies that the players may follow
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_values = ["@classic", "random"])]
    candidates: Vec<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output<true, false>,
    #[command(flatten)]
    layout: Layout,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(self.candidates.iter().map(PathBuf::from).chain(self.files.clone()))?;
        let (candidates, settings) =
            (Player::parse_all(&self.candidates)?, options::settings(&[&self.seed, &self.jobs]));
        let found = rps_lab::fit(&self.layout.read(&self.files, &settings)?, candidates, &settings)?;
        self.output.show_or_csv(&found).map(|()| Finding::Fine)
    }
}
