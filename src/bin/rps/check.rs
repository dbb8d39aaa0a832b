//! `rps check`

use super::failure::{Finding, Outcome};
use super::options::{self, BotFlags, Function, Game, Jobs, Seed};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Bots, notebooks, archives, strategy files or folders of them
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: BotFlags,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(&self.players)?;
        let settings = options::settings(&[&self.game, &self.seed, &self.jobs, &self.limits]);
        let checkups = rps_lab::check(self.function.players(&self.players)?, &settings)?;
        self.output.show(checkups.as_slice())?;
        Ok(Finding::fine_if(checkups.iter().all(|checkup| checkup.ok)))
    }
}
