//! `rps match`

use std::path::{Path, PathBuf};

use rps_lab::{Match, MatchResult, Move, Player};

use super::failure::{Failure, Finding, Outcome};
use super::options::{self, BotFlags, Game, Seed};
use super::output::Output;
use super::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The first player; the score is from its side
    #[arg(value_name = "A")]
    first: String,
    /// The second player
    #[arg(value_name = "B")]
    second: String,
    /// Force the first round; for finite-state players only
    #[arg(long, value_name = "R,P", value_parser = opening)]
    open: Option<[Move; 2]>,
    /// Replay this match, from 0, of the pair in a tournament with the same seed
    #[arg(long, value_name = "K", default_value_t = 0)]
    index: u64,
    /// Give every move
    #[arg(long)]
    moves: bool,
    /// Show what the bots print, on stderr, each line with its player and round
    #[arg(long)]
    bot_output: bool,
    /// Keep the files that each bot writes, in a subfolder of this folder
    #[arg(long, value_name = "DIR")]
    keep_files: Option<PathBuf>,
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    output: Output<true, true>,
    #[command(flatten)]
    limits: BotFlags,
}

fn opening(text: &str) -> Result<[Move; 2], String> {
    let (first, second) =
        text.split_once(',').ok_or("expected two moves with a comma between them, such as R,P")?;
    let parse = |word: &str| word.trim().parse::<Move>().map_err(|error| error.to_string());
    Ok([parse(first)?, parse(second)?])
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare([&self.first, &self.second])?;
        let mut duel = Match::new(Player::parse(&self.first)?, Player::parse(&self.second)?);
        if let Some([first, second]) = self.open {
            duel = duel.open(first, second);
        }
        if self.bot_output {
            duel = duel.on_bot_output(terminal::bot_output);
        }
        if let Some(folder) = &self.keep_files {
            duel = duel.keep_files(folder);
        }
        let settings = options::settings(&[&self.game, &self.seed, &self.limits]);
        let played = duel.index(self.index).keep_moves(self.moves || self.output.is_csv()).play(&settings);
        let played = played.map_err(|error| match Failure::from(error) {
            // The limit on the moves that are kept holds for a recorded game too.
            Failure::Error(message) if !self.moves => {
                Failure::Error(message.replace("with --moves,", "with --format csv,"))
            }
            failure => failure,
        })?;
        if let Some(folder) = &self.keep_files {
            tell_what_was_kept(&played, folder);
        }
        self.output.show_in_any_format(&played)?;
        Ok(Finding::Fine)
    }
}

fn tell_what_was_kept(played: &MatchResult, folder: &Path) {
    const MOST_NAMED: usize = 10;
    if played.kept_files.iter().all(Vec::is_empty) {
        terminal::note(&format!("there were no files to keep in {}", folder.display()));
    }
    for (player, files) in
        played.players.iter().zip(&played.kept_files).filter(|(_, files)| !files.is_empty())
    {
        let mut names = Vec::from_iter(files.iter().take(MOST_NAMED).map(|file| file.display().to_string()));
        names.extend((files.len() > MOST_NAMED).then(|| format!("and {} more", files.len() - MOST_NAMED)));
        terminal::note(&format!("kept what {player} wrote: {}", names.join(", ")));
    }
}
