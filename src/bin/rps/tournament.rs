//! `rps tournament`

use rps_lab::{Shard, Tournament};

use super::failure::{Finding, Outcome};
use super::journal::Journal;
use super::options::{self, Function, Play};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Strategies, files, functions, folders, classes or groups; `rps list` shows the forms
    #[arg(value_name = "PLAYER", default_value = "@builtin")]
    players: Vec<String>,
    /// Matches for each pair
    #[arg(long, value_name = "M", default_value = "20", value_parser = options::count)]
    matches: u64,
    #[command(flatten)]
    journal: Journal,
    /// Play only part I of N; `rps report` joins the saved parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output<true, true>,
    #[command(flatten)]
    play: Play,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.journal.prepare(&self.players, &self.output)?;
        let tournament = Tournament::new(self.function.players(&self.players)?).matches(self.matches);
        let tournament = self.journal.save.iter().fold(tournament, Tournament::save);
        let tournament = self.journal.per_match().into_iter().fold(tournament, Tournament::per_match);
        let tournament = self.shard.into_iter().fold(tournament, Tournament::shard);
        self.output.show_in_any_format(&tournament.play(&options::settings(&[&self.play]))?)?;
        Ok(Finding::Fine)
    }
}
