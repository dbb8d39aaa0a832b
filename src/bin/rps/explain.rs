//! `rps explain`

use std::path::PathBuf;

use rps_lab::report::{destination, strategy_file};
use rps_lab::{Explain, Player};

use super::failure::{Failure, Finding, Outcome};
use super::options::{self, Function, Play};
use super::output::{self, Output};
use super::records::Layout;
use super::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The player to explain
    #[arg(required_unless_present = "games")]
    player: Option<String>,
    /// The opponents to play it against
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@builtin")]
    against: Vec<String>,
    /// Matches for each opponent
    #[arg(long, value_name = "M", default_value = "10", value_parser = options::count)]
    matches: u64,
    /// Explain each player in these recorded games: tables, two lines of moves, or Kaggle replays
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["player", "against", "matches", "rounds", "noise", "rules"])]
    games: Vec<PathBuf>,
    /// Write the pattern as a strategy file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output<true, true>,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    layout: Layout,
}

impl Args {
    pub fn run(self) -> Outcome {
        let inputs = || self.against.iter().chain(&self.player).map(PathBuf::from).chain(self.games.clone());
        self.output.prepare(inputs().chain(self.export.clone()))?;
        self.export.iter().try_for_each(|file| destination::check_writable(file, inputs()))?;
        match &self.player {
            Some(player) => self.explain_player(player)?,
            None => self.explain_games()?,
        }
        Ok(Finding::Fine)
    }

    fn explain_player(&self, player: &str) -> Result<(), Failure> {
        if self.output.is_csv() || self.layout.is_given() {
            return Err(Failure::Error(
                "--format csv, --columns and --codes are for recorded games; name those with --games".into(),
            ));
        }
        if [".csv", ".tsv", ".json", ".txt"].iter().any(|extension| player.ends_with(extension))
            && !player.contains(':')
        {
            return Err(Failure::Error(format!(
                "{player} is no player; for recorded games, write --games {player}"
            )));
        }
        let explain = Explain::new(Player::parse(player)?, self.function.players(&self.against)?);
        let found = explain.matches(self.matches).play(&options::settings(&[&self.play]))?;
        self.export(|| Ok(strategy_file::pattern(&found.account, &found.player)))?;
        self.output.show_or_html(&found)
    }

    fn explain_games(&self) -> Result<(), Failure> {
        let settings = options::settings(&[&self.play]);
        let records = self.layout.read(&self.games, &settings)?;
        if self.export.is_some() {
            strategy_file::only_record(&records)?;
        }
        let found = rps_lab::explain_games(&records, &settings)?;
        self.export(|| strategy_file::recorded_pattern(&found))?;
        self.output.show_in_any_format(found.as_slice())
    }

    fn export(&self, text: impl FnOnce() -> rps_lab::Result<String>) -> Result<(), Failure> {
        let Some(file) = &self.export else { return Ok(()) };
        output::save(file, &text()?)?;
        terminal::note(&format!("wrote the pattern to {}", file.display()));
        Ok(())
    }
}
