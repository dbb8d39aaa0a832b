//! `rps play`

mod keys;

use std::path::PathBuf;

use console::style;
use keys::{Input, Keys};
use rps_lab::commands::Output;
use rps_lab::judge::Game;
use rps_lab::report::{ToTable, printable};
use rps_lab::{Move, Opponent, Player, Record, Round, Settings, Tally};

use super::failure::{CommandError, CommandResult, Finding};
use super::{output, terminal};

const DEFAULT_ROUNDS: u64 = 1_000;
/// Ties are replayed, so a best-of game may need more rounds than its number.
const BEST_OF_ROOM: u64 = 10;
const MOST_BEST_OF: u64 = 99_999;
const ROOM_FOR_WORDS: usize = 40;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// Your opponent
    #[arg(default_value = "champion")]
    player: String,
    /// Play until one side has won most of N rounds; ties do not count
    #[arg(long, value_name = "N", conflicts_with = "rounds", value_parser = clap::value_parser!(u64).range(1..=MOST_BEST_OF))]
    best_of: Option<u64>,
    /// Write the game to this file, in the form that `rps judge` reads; you are player 1
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// At the end, show every detail of your habits
    #[arg(long)]
    all: bool,
}

struct Scoreboard {
    name: String,
    most_rounds: u64,
    wins_needed: Option<u64>,
    rounds: Vec<Round>,
    tally: Tally,
    forfeit: Option<rps_lab::Forfeit>,
}

impl PlayArgs {
    pub fn run(self, settings: &Settings) -> CommandResult {
        let files = Output::default();
        let player = Player::parse(&self.player)?;
        files.check(&self.record)?;
        let mut board = Scoreboard {
            name: printable(player.name()),
            most_rounds: settings
                .rounds
                .unwrap_or(DEFAULT_ROUNDS.max(self.best_of.unwrap_or(0) * BEST_OF_ROOM)),
            wins_needed: self.best_of.map(|rounds| rounds / 2 + 1),
            rounds: Vec::new(),
            tally: Tally::default(),
            forfeit: None,
        };
        let opponent = Opponent::start(player, &settings.clone().rounds(board.most_rounds))?;
        let played = board.play(opponent, settings.rounds.is_some());
        // However it ended, what was played is not lost.
        match &self.record {
            Some(file) if board.rounds.is_empty() => {
                terminal::note(&format!("no round was played, so {} is not written", file.display()))
            }
            Some(file) => files.write(file, |out| write!(out, "{}", Game::new(board.rounds.clone())))?,
            None => {}
        }
        played?;
        let record = Record::new("", "you", &board.rounds);
        let account = rps_lab::explain_games(&[record], &Settings::new())?[0]
            .to_table(terminal::stdout_style().all(self.all));
        output::print(&format!("\n{}\n\n{account}", board.verdict()))?;
        Ok(Finding::Fine)
    }
}

impl Scoreboard {
    fn play(&mut self, mut opponent: Opponent, has_set_length: bool) -> Result<(), CommandError> {
        let length = match self.wins_needed {
            Some(wins) => format!(", first to {wins}"),
            None if has_set_length => format!(", to round {}", self.most_rounds),
            None => String::new(),
        };
        // The keyboard is taken first, so that no key pressed on seeing the prompt is echoed.
        let keys = Keys::listen()?;
        keys.print(&format!(
            "You v {}{length}\nSeed {}\n{}\n\n",
            self.name,
            opponent.seed(),
            keys.instructions()
        ))?;
        while !self.is_over() {
            let theirs = match opponent.commit()? {
                Ok(theirs) => theirs,
                Err(forfeit) => {
                    self.forfeit = Some(forfeit);
                    break;
                }
            };
            match keys.next() {
                Input::Throw(meant) => {
                    let own = opponent.slip(meant);
                    if own != meant {
                        keys.print("     Your hand slips.\n")?;
                    }
                    opponent.reveal(own);
                    keys.print(&self.record(own, theirs))?;
                }
                Input::Quit => break,
                Input::Interrupt => return Err(CommandError::Interrupted),
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.tally.rounds() == self.most_rounds
            || self.wins_needed == Some(self.tally.won.max(self.tally.lost))
    }

    /// Gives the line that shows the round: in letters, if words would not fit.
    fn record(&mut self, own: Move, theirs: Move) -> String {
        let round = Round::new(own, theirs);
        self.rounds.push(round);
        self.tally.record(round);
        let result = match round.outcome() {
            rps_lab::Outcome::Win => style("win ").green(),
            rps_lab::Outcome::Tie => style("tie ").dim(),
            rps_lab::Outcome::Loss => style("loss").red(),
        };
        let (result, Tally { won, lost, .. }) =
            (result.force_styling(terminal::has_colour(&std::io::stdout())), self.tally);
        let throws = match terminal::stdout_width() {
            Some(columns) if columns < ROOM_FOR_WORDS => {
                format!("{} v {}", own.letter(), theirs.letter())
            }
            _ => format!("{own:>8} v {theirs:<8}"),
        };
        format!("{:>3}  {throws}  {result}  {won}-{lost}\n", self.rounds.len())
    }

    fn verdict(&self) -> String {
        let (name, Tally { won, lost, tied }) = (&self.name, self.tally);
        if let Some(forfeit) = &self.forfeit {
            let detail = forfeit.detail.replace('\n', "\n    ");
            return format!(
                "{name} forfeits in round {} ({}):\n    {detail}\nYou win by forfeit, at {won}-{lost}.",
                forfeit.round, forfeit.cause
            );
        }
        match won.cmp(&lost) {
            std::cmp::Ordering::Greater => format!("You win, {won}-{lost} with {tied} tied."),
            std::cmp::Ordering::Less => format!("{name} wins, {lost}-{won} with {tied} tied."),
            std::cmp::Ordering::Equal => format!("It is a draw, {won}-{lost} with {tied} tied."),
        }
    }
}
