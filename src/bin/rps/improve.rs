//! `rps improve`

use std::path::PathBuf;

use rps_lab::Player;
use rps_lab::report::printable;

use crate::failure::{Finding, Outcome};
use crate::options::{self, Jobs, Rounds};
use crate::output::{self, Output};
use crate::{destination, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A strategy whose rules look at the last round only
    player: String,
    /// The finite-state opponents to do well against
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@classic")]
    against: Vec<String>,
    /// Write the best deterministic rules, as a strategy file
    #[arg(long, value_name = "FILE")]
    best: Option<PathBuf>,
    #[command(flatten)]
    rounds: Rounds,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(self) -> Outcome {
        let inputs = || self.against.iter().chain([&self.player]).map(PathBuf::from);
        self.output.prepare(inputs().chain(self.best.clone()))?;
        self.best.iter().try_for_each(|file| destination::check_writable(file, inputs()))?;
        let settings = options::settings(&[&self.rounds, &self.jobs]);
        let found =
            rps_lab::improve(Player::parse(&self.player)?, Player::parse_all(&self.against)?, &settings)?;
        if let Some(file) = &self.best {
            let opponents = printable(&found.opponents.join(", "));
            output::save(
                file,
                &format!(
                    "# The best deterministic rules against {opponents}.\n{}",
                    found.best.machine.to_toml()
                ),
            )?;
            terminal::note(&format!("wrote the best table to {}", file.display()));
        }
        self.output.show(&found).map(|()| Finding::Fine)
    }
}
