//! `rps evaluate`

use rps_lab::{Evaluate, Player};

use super::failure::{Finding, Outcome};
use super::journal::Journal;
use super::options::{self, Function, Play};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The player to score
    player: String,
    /// The pool of opponents; @rrps is the benchmark's
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@builtin")]
    against: Vec<String>,
    /// Matches for each opponent
    #[arg(long, value_name = "M", default_value = "50", value_parser = options::count)]
    matches: u64,
    #[command(flatten)]
    journal: Journal,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output<true, true>,
    #[command(flatten)]
    play: Play,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.journal.prepare(self.against.iter().chain([&self.player]), &self.output)?;
        let evaluate = Evaluate::new(Player::parse(&self.player)?, self.function.players(&self.against)?);
        let evaluate = self.journal.save.iter().fold(evaluate, Evaluate::save);
        let evaluate = self.journal.per_match().into_iter().fold(evaluate, Evaluate::per_match);
        self.output
            .show_in_any_format(&evaluate.matches(self.matches).play(&options::settings(&[&self.play]))?)?;
        Ok(Finding::Fine)
    }
}
