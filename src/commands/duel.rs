//! A single match.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::debugging::{Debugging, Watched};
use super::transcript::Transcript;
use crate::conditions::Conditions;
use crate::engine::{Backend, Fault, Forfeit, Pairing, Played};
use crate::error::{Error, Result};
use crate::game::{Move, Round};
use crate::limits;
use crate::players::Player;
use crate::rules::Rules;
use crate::schedule::preflight;
use crate::settings::Settings;
use crate::text::printable;

/// The opening moves are always kept, for the page that shows them.
const MOVES_SHOWN: u64 = 2_000;

/// One match between two players.
///
/// ```
/// use rps_lab::{Match, Move, Player, Settings};
///
/// let played = Match::new(Player::parse("cycle")?, Player::parse("stick-or-switch")?)
///     .open(Move::Rock, Move::Paper)
///     .play(&Settings::new())?;
/// assert_eq!((played.wins, played.ties), ([998, 1], 1));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Match {
    players: [Player; 2],
    index: u64,
    open: Option<[Move; 2]>,
    keep_moves: bool,
    debugging: Debugging,
}

/// The result of a [`Match`], from the first player's side.
#[derive(Debug, Clone, Serialize)]
pub struct MatchResult {
    /// The two names.
    pub players: [String; 2],
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The match's number.
    pub index: u64,
    /// Rounds won less rounds lost, with any forfeit counted.
    pub score: i64,
    /// The rounds really played that each player won.
    pub wins: [u64; 2],
    /// The rounds really played that were tied.
    pub ties: u64,
    /// Under Kaggle's rules: 1 for a win, ½ for a draw and 0 for a loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The faults that ended it early, if any.
    pub forfeits: Vec<Forfeit>,
    /// Each player's moves as letters, if [`Match::keep_moves`] asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<[String; 2]>,
    /// The copies that [`Match::keep_files`] made of each player's files.
    #[serde(skip)]
    pub kept_files: [Vec<PathBuf>; 2],
    /// Pairs of a round and the score after it, from round 0.
    #[serde(skip)]
    pub(crate) running_score: Vec<(u64, i64)>,
    #[serde(skip)]
    pub(crate) first_rounds: Vec<Round>,
    #[serde(skip)]
    pub(crate) command: Option<String>,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub seed: u64,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub rounds: u64,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub rules: Rules,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub noise: f64,
}

impl Match {
    /// A match of `first` against `second`.
    pub fn new(first: Player, second: Player) -> Self {
        Self {
            players: [first, second],
            index: 0,
            open: None,
            keep_moves: false,
            debugging: Debugging::default(),
        }
    }

    /// Replays this match, from 0, of the pair's matches in a tournament with the same seed.
    pub fn index(self, index: u64) -> Self {
        Self { index, ..self }
    }

    /// Forces the first round. Both players must be finite-state.
    pub fn open(self, first: Move, second: Move) -> Self {
        Self { open: Some([first, second]), ..self }
    }

    /// Whether the result is to hold every move.
    pub fn keep_moves(self, keep_moves: bool) -> Self {
        Self { keep_moves, ..self }
    }

    /// Calls `listener` with the player, the round and the text of each line that a bot prints, on either stream.
    ///
    /// Control characters are spelt out. A flood is cut, and a line in square brackets says by how much.
    ///
    /// ```
    /// use rps_lab::{Match, Player, Settings};
    ///
    /// Match::new(Player::parse("examples/bots/kaggle_agent.py")?, Player::parse("rock")?)
    ///     .on_bot_output(|player, round, line| eprintln!("{player}, round {round}: {line}"))
    ///     .play(&Settings::new())?;
    /// # Ok::<(), rps_lab::Error>(())
    /// ```
    pub fn on_bot_output(mut self, listener: impl Fn(&str, u64, &str) + Send + Sync + 'static) -> Self {
        self.debugging.on_output = Some(Arc::new(listener));
        self
    }

    /// Copies the files that each bot writes in its private directory to a subfolder of `folder`, named after it.
    ///
    /// Nothing is overwritten: if such a subfolder holds anything, the match is refused.
    pub fn keep_files(mut self, folder: impl Into<PathBuf>) -> Self {
        self.debugging.folder = Some(folder.into());
        self
    }

    /// Plays it.
    pub fn play(mut self, settings: &Settings) -> Result<MatchResult> {
        let run = preflight::prepare(&mut [], &mut self.players, settings)?;
        let (seed, rounds) = (settings.seed_or_fresh(), settings.rounds);
        if self.keep_moves {
            limits::check("with `moves`, `rounds`", rounds, limits::RECORDED_ROUNDS)
                .map_err(|error| error.about("moves").about("rounds"))?;
        }
        let mut watched = self.debugging.watch(&self.players, &run)?;
        for (player, first) in self.players.iter_mut().zip(self.open.into_iter().flatten()) {
            let machine = player.machine().map_err(|_| {
                let name = printable(player.name());
                Error::input(format!(
                    "`open` needs finite-state players, and {name} chooses its own first move"
                ))
                .about("open")
            })?;
            *player = player.playing_as(machine.opening_with(first));
        }
        let names = self.players.each_ref().map(Player::name);
        let mut backends = [self.players[0].backend()?, self.players[1].backend()?];
        for (watched, player) in watched.iter_mut().flatten().zip(&self.players) {
            // Its opening may have been forced since.
            watched.player = player.clone();
        }
        for (side, watched) in watched.iter().flatten().enumerate() {
            backends[side] = watched as &dyn Backend;
        }
        let pairing = Pairing::new(backends, names, seed, &run);
        let pairing = if watched.is_some() { pairing.with_seats_as_they_are() } else { pairing };
        let mut transcript = Transcript::new(if self.keep_moves { rounds } else { MOVES_SHOWN }, settings);
        let played = transcript.fill(&pairing, self.index)?;
        let (score, Played { tally, faults }) = (played.score(rounds), played);
        let outcome = settings.rules.outcome(score, faults != [None, None]);
        let letters =
            |side: fn(&Round) -> Move| transcript.kept.iter().map(|round| side(round).letter()).collect();
        let forfeit =
            |(name, fault): (&str, Option<Fault>)| Some(Forfeit::new(name, tally.rounds() + 1, fault?));
        let conditions = Conditions::of(&self.players, seed, settings);
        Ok(MatchResult {
            players: names.map(String::from),
            conditions,
            seed,
            index: self.index,
            rounds,
            score,
            wins: [tally.won, tally.lost],
            ties: tally.tied,
            rules: settings.rules,
            noise: settings.noise,
            points: settings.rules.points(outcome.score() as f64),
            forfeits: names.into_iter().zip(faults).filter_map(forfeit).collect(),
            moves: self.keep_moves.then(|| [letters(|round| round.own), letters(|round| round.theirs)]),
            kept_files: watched
                .as_ref()
                .map_or_else(Default::default, |both| both.each_ref().map(Watched::kept_files)),
            first_rounds: transcript.kept.iter().take(MOVES_SHOWN as usize).copied().collect(),
            running_score: transcript.points,
            command: self.command(conditions),
        })
    }

    fn command(&self, conditions: Conditions) -> Option<String> {
        let words = ["match"].into_iter().chain(self.players.iter().map(Player::form));
        let mut command = conditions.command(words)?;
        command.extend((self.index > 0).then(|| format!(" --index {}", self.index)));
        command.extend(
            self.open.map(|[first, second]| format!(" --open {},{}", first.letter(), second.letter())),
        );
        Some(command)
    }
}
