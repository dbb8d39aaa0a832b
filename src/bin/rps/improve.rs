//! `rps improve`

use std::path::PathBuf;

use rps_lab::report::{destination, strategy_file};
use rps_lab::{Improve, Player};

use super::failure::{Finding, Outcome};
use super::options::{self, Function, Play};
use super::output::{self, Output};
use super::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A strategy or function whose rules look at the last round only
    player: String,
    /// The opponents to do well against; learners and bots are sampled, and the rest solved exactly
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@classic")]
    against: Vec<String>,
    /// Write the best deterministic rules, as a strategy file
    #[arg(long, value_name = "FILE")]
    best: Option<PathBuf>,
    /// Matches against each learner or bot to rank a change, and as many again to measure it
    #[arg(long, value_name = "M", default_value = "20", value_parser = options::count)]
    matches: u64,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    play: Play,
}

impl Args {
    pub fn run(self) -> Outcome {
        let inputs = || self.against.iter().chain([&self.player]).map(PathBuf::from);
        self.output.prepare(inputs().chain(self.best.clone()))?;
        self.best.iter().try_for_each(|file| destination::check_writable(file, inputs()))?;
        let settings = options::settings(&[&self.play]);
        let search = Improve::new(Player::parse(&self.player)?, self.function.players(&self.against)?);
        let found = search.matches(self.matches).play(&settings)?;
        if let Some(file) = &self.best {
            output::save(file, &strategy_file::best(&found))?;
            terminal::note(&format!("wrote the best table to {}", file.display()));
        }
        self.output.show(&found).map(|()| Finding::Fine)
    }
}
