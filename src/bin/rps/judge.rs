//! `rps judge`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use rps_lab::judge::{Game, Verdict};
use rps_lab::{ErrorKind, Tally};

use super::failure::{CommandError, CommandResult, Finding};
use super::{input, output, terminal};

/// Longer input cannot be in the exercise's format.
const STRICT_BYTES: u64 = 64;

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// Two lines of moves, one for each player [default: stdin]
    file: Option<PathBuf>,
    /// The exercise as set: three capitals a line, no newline after the verdict, exit status 0
    #[arg(long)]
    strict: bool,
    /// Show each round before the verdict
    #[arg(long)]
    explain: bool,
}

impl JudgeArgs {
    pub fn run(self) -> CommandResult {
        let file = self.file.as_deref().filter(|file| file.as_os_str() != "-");
        let name = file.map_or("stdin".into(), |file| file.display().to_string());
        let unreadable = |cause: io::Error| CommandError::Error(format!("cannot read {name}: {cause}"));
        let prompt = if self.strict { "" } else { "type each player's moves on a line, such as R P S" };
        let source: Box<dyn Read> = match file {
            Some(file) => Box::new(File::open(file).map_err(unreadable)?),
            None => input::stdin(prompt, |typed| {
                typed.lines().filter(|line| !line.trim().is_empty()).count() >= 2
            }),
        };
        if self.strict {
            let mut bytes = Vec::new();
            source.take(STRICT_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
            return self.announce(Game::parse_strict(&bytes).as_ref(), "").map(|()| Finding::Fine);
        }
        match Game::read(source) {
            Ok(game) => self.announce(Some(&game), "\n").map(|()| Finding::Fine),
            Err(error) if error.kind() == ErrorKind::Input => {
                self.announce(None, "\n")?;
                terminal::error(&format!("{name}, {error}"));
                Ok(Finding::Wrong)
            }
            Err(error) => Err(CommandError::Error(format!("{name}: {error}"))),
        }
    }

    fn announce(&self, game: Option<&Game>, ending: &str) -> Result<(), CommandError> {
        output::to_stdout(|out| {
            game.filter(|_| self.explain).map_or(Ok(()), |game| explain(game, out))?;
            write!(out, "{}{ending}", game.map_or(Verdict::Invalid, Game::verdict))
        })
    }
}

fn explain(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let mut tally = Tally::default();
    for (number, &round) in (1u64..).zip(game.rounds()) {
        tally.record(round);
        let point = match round.outcome() {
            rps_lab::Outcome::Win => "point to player 1",
            rps_lab::Outcome::Tie => "a tie",
            rps_lab::Outcome::Loss => "point to player 2",
        };
        writeln!(
            out,
            "Round {number}: {} v {}, {point} ({}-{})",
            round.own, round.theirs, tally.won, tally.lost
        )?;
    }
    Ok(())
}
