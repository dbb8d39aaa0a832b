//! `rps analyze`

use std::path::PathBuf;

use rps_lab::report::{destination, strategy_file};

use super::failure::{Finding, Outcome};
use super::options::{self, BotFlags, Function, Jobs, Noise, Rounds};
use super::output::{self, Output};
use super::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Finite-state strategies: built-ins, strategy files, functions, folders, classes or groups
    #[arg(value_name = "PLAYER", default_value = "@classic")]
    players: Vec<String>,
    /// With one player: write the opponent that is best in the long run, as a strategy file
    #[arg(long, value_name = "FILE")]
    counter: Option<PathBuf>,
    #[command(flatten)]
    rounds: Rounds,
    #[command(flatten)]
    noise: Noise,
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
        self.output.prepare(self.players.iter().map(PathBuf::from).chain(self.counter.clone()))?;
        let players = self.function.players(&self.players)?;
        if let Some(file) = &self.counter {
            strategy_file::only_player(&players)?;
            destination::check_writable(file, &self.players)?;
        }
        let analysis = rps_lab::analyze(
            players.clone(),
            &options::settings(&[&self.rounds, &self.noise, &self.jobs, &self.limits]),
        )?;
        if let Some(file) = &self.counter {
            output::save(file, &strategy_file::counter(&players[0], &analysis)?)?;
            terminal::note(&format!("wrote the counter to {}", file.display()));
        }
        self.output.show(&analysis).map(|()| Finding::Fine)
    }
}
