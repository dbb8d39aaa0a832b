//! `rps match`

use rps_lab::{Match, Move, Player};

use super::failure::{Finding, Outcome};
use super::options::{self, BotFlags, Game, Seed};
use super::output::Output;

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
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    output: Output<false, true>,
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
        let settings = options::settings(&[&self.game, &self.seed, &self.limits]);
        self.output.show_or_html(&duel.index(self.index).keep_moves(self.moves).play(&settings)?)?;
        Ok(Finding::Fine)
    }
}
