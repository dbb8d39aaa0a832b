//! `rps tournament`

use std::path::PathBuf;

use rps_lab::report::destination;
use rps_lab::{Shard, Tournament};

use super::failure::Outcome;
use super::options::{self, Function, Play};
use super::output::Output;
use super::report;

#[derive(clap::Args)]
pub struct Args {
    /// Strategies, files, functions, folders, classes or groups; `rps list` shows the forms
    #[arg(value_name = "PLAYER", default_value = "@builtin")]
    players: Vec<String>,
    /// Matches for each pair
    #[arg(long, value_name = "M", default_value = "20", value_parser = options::count)]
    matches: u64,
    /// Record results in this file as they finish; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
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
        self.output.prepare(self.players.iter().map(PathBuf::from).chain(self.save.clone()))?;
        self.save.iter().try_for_each(|file| destination::check_saved_run(file, &self.players))?;
        let tournament = Tournament::new(self.function.players(&self.players)?).matches(self.matches);
        let tournament = self.save.iter().fold(tournament, Tournament::save);
        let tournament = self.shard.into_iter().fold(tournament, Tournament::shard);
        report::show(&tournament.play(&options::settings(&[&self.play]))?, &self.output)
    }
}
