//! A single match.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rps_lab_core::conditions::Conditions;
use rps_lab_core::engine::{Backend, Fault, Forfeit, Pairing, Played};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Round};
use rps_lab_core::limits;
use rps_lab_core::machine::Machine;
use rps_lab_core::settings::{Listeners, OnOutput, Settings};
use rps_lab_core::text::printable;
use rps_lab_runs::players::Player;
use rps_lab_runs::schedule::reproduce::flags_of;
use rps_lab_runs::schedule::{preflight, reproduce};
use serde::{Deserialize, Serialize, Serializer};

use super::debugging::{self, DebuggedPlayer};
use super::transcript::Transcript;
use super::{Command, Entrant, Format, Output};

/// The moves of the first rounds, up to this many, are always kept so that the HTML report can step through
/// them.
const MOVES_SHOWN: u64 = 100_000;

/// Lines that the bots have printed, each with its player's name and its round.
type Prints = Vec<(String, u64, String)>;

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
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[must_use]
pub struct Match {
    /// The first player; the score is from its side
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(value_name = "A"))]
    pub first: Entrant,
    /// The second player
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(value_name = "B"))]
    pub second: Entrant,
    /// Set the two moves of the first round; for finite-state players only
    #[serde(skip_deserializing, serialize_with = "as_letters")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "R,P", value_parser = opening))]
    pub open: Option<[Move; 2]>,
    /// Replay match number K (counted from 0) of this pair in a tournament with the same seed
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t))]
    pub index: u64,
    /// Show every move
    #[cfg_attr(feature = "cli", arg(long))]
    pub moves: bool,
    /// Show what the bots print, on stderr, each line with its player and round
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub bot_output: bool,
    /// Keep the files that each bot writes, in a subfolder of this folder
    #[serde(skip_serializing)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub keep_files: Option<PathBuf>,
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(skip))]
    listeners: Listeners,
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
    /// Rounds won minus rounds lost, including the effect of any forfeit.
    pub score: i64,
    /// The number of rounds that each player won. Rounds skipped by a forfeit do not count.
    pub wins: [u64; 2],
    /// The number of tied rounds. Rounds skipped by a forfeit do not count.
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
    /// The table of each player that is finite-state.
    #[serde(skip)]
    pub(crate) machines: [Option<Machine>; 2],
    #[serde(skip)]
    pub(crate) prints: Prints,
    /// For a learner that the web page has watched, a sentence on each of its first moves.
    #[serde(skip)]
    pub(crate) reasons: [Option<Vec<String>>; 2],
    #[serde(skip)]
    pub(crate) command: Option<String>,
    /// The same as in `conditions`.
    #[serde(skip)]
    pub seed: u64,
}

impl MatchResult {
    /// Every round if the moves were kept, and otherwise the first rounds.
    pub(crate) fn known_rounds(&self) -> Vec<Round> {
        let Some([own, theirs]) = &self.moves else { return self.first_rounds.clone() };
        let [own, theirs] = [own, theirs].map(|letters| letters.chars().filter_map(Move::from_letter));
        own.zip(theirs).map(|(own, theirs)| Round::new(own, theirs)).collect()
    }
}

impl Match {
    /// A match of `first` against `second`.
    pub fn new(first: Player, second: Player) -> Self {
        Self { first: Entrant::from(first), second: Entrant::from(second), ..Self::default() }
    }

    /// Replays match number `index` (counted from 0) of this pair in a tournament with the same seed.
    pub fn index(self, index: u64) -> Self {
        Self { index, ..self }
    }

    /// Forces the first round. Both players must be finite-state.
    pub fn open(self, first: Move, second: Move) -> Self {
        Self { open: Some([first, second]), ..self }
    }

    /// Whether the result is to hold every move.
    pub fn keep_moves(self, keep_moves: bool) -> Self {
        Self { moves: keep_moves, ..self }
    }

    /// Calls `listener` with the player, the round and the text of each line that a bot prints, on either stream.
    ///
    /// Control characters are escaped. Excessive output is cut, and a line in square brackets says how much
    /// was left out.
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
        self.listeners.bot_output = Some(Arc::new(listener));
        self.bot_output = true;
        self
    }

    /// Copies the files that each bot writes in its private directory to a subfolder of `folder` named after
    /// the bot.
    ///
    /// Nothing is overwritten: if such a subfolder holds anything, the match is refused.
    pub fn keep_files(mut self, folder: impl Into<PathBuf>) -> Self {
        self.keep_files = Some(folder.into());
        self
    }

    /// Plays the match.
    pub fn play(self, settings: &Settings) -> Result<MatchResult> {
        self.run(&Output::default(), settings)
    }
}

impl Command for Match {
    type Result = MatchResult;

    fn run(self, output: &Output, settings: &Settings) -> Result<MatchResult> {
        let mut players = [self.first.player()?, self.second.player()?];
        output.check([])?;
        let run = preflight::prepare(&mut [], &mut players, settings)?;
        let (seed, rounds) = (settings.seed_or_fresh(), settings.match_length());
        let keeps_moves = self.moves || output.format == Format::Csv;
        if keeps_moves {
            let what = if self.moves { "with `moves`, `rounds`" } else { "with `format` csv, `rounds`" };
            limits::check(what, rounds, limits::RECORDED_ROUNDS)
                .map_err(|error| error.about("moves").about("format").about("rounds"))?;
        }
        let listener = self.listeners.bot_output.as_ref().or(settings.listeners.bot_output.as_ref());
        let listener = listener.filter(|_| self.bot_output);
        let reports_prints =
            output.format == Format::Html && rounds <= MOVES_SHOWN && players.iter().any(debugging::has_code);
        let prints = Arc::<Mutex<Prints>>::default();
        let listener =
            (reports_prints || listener.is_some()).then(|| keeping(prints.clone(), listener.cloned()));
        let mut watched = debugging::watch(&players, listener.as_ref(), self.keep_files.as_deref(), &run)?;
        for (player, first) in players.iter_mut().zip(self.open.into_iter().flatten()) {
            let machine = player.machine().map_err(|_| {
                let name = printable(player.name());
                Error::input(format!(
                    "`open` needs finite-state players, and {name} chooses its own first move"
                ))
                .about("open")
            })?;
            player.warn_if_unproven(settings);
            *player = player.playing_as(machine.opening_with(first));
        }
        let names = players.each_ref().map(Player::name);
        let mut backends = [players[0].backend()?, players[1].backend()?];
        for (watched, player) in watched.iter_mut().flatten().zip(&players) {
            // `open` may have changed the player's first move since it was wrapped.
            watched.player = player.clone();
        }
        for (side, watched) in watched.iter().flatten().enumerate() {
            backends[side] = watched as &dyn Backend;
        }
        let pairing = Pairing::new(backends, names, seed, &run);
        let pairing = if watched.is_some() { pairing.with_seats_as_they_are() } else { pairing };
        let mut transcript = Transcript::new(if keeps_moves { rounds } else { MOVES_SHOWN }, settings);
        let played = transcript.fill(&pairing, self.index)?;
        let (score, Played { tally, faults }) = (played.score(rounds), played);
        let outcome = settings.rules.outcome(score, faults != [None, None]);
        let letters =
            |side: fn(&Round) -> Move| transcript.kept.iter().map(|round| side(round).letter()).collect();
        let forfeit =
            |(name, fault): (&str, Option<Fault>)| Some(Forfeit::new(name, tally.rounds() + 1, fault?));
        let conditions = reproduce::conditions_of(&players, seed, settings);
        let kept_files = watched
            .as_ref()
            .map_or_else(Default::default, |both| both.each_ref().map(DebuggedPlayer::kept_files));
        self.keep_files
            .iter()
            .for_each(|folder| debugging::tell_what_was_kept(names, &kept_files, folder, settings));
        let words = ["match", players[0].form(), players[1].form()];
        Ok(MatchResult {
            players: names.map(String::from),
            conditions,
            seed,
            index: self.index,
            score,
            wins: [tally.won, tally.lost],
            ties: tally.tied,
            points: settings.rules.points(outcome.score() as f64),
            forfeits: names.into_iter().zip(faults).filter_map(forfeit).collect(),
            moves: keeps_moves.then(|| [letters(|round| round.own), letters(|round| round.theirs)]),
            kept_files,
            first_rounds: transcript.kept.iter().take(MOVES_SHOWN as usize).copied().collect(),
            machines: players.each_ref().map(|player| player.proven_machine().cloned()),
            reasons: [None, None],
            prints: std::mem::take(&mut prints.lock()),
            running_score: transcript.points,
            command: reproduce::command(conditions, words, &[flags_of(&self), flags_of(settings)].concat()),
        })
    }
}

/// A listener that keeps each line in `prints`, and passes it on to `next`.
fn keeping(prints: Arc<Mutex<Prints>>, next: Option<OnOutput>) -> OnOutput {
    Arc::new(move |player, round, line| {
        prints.lock().push((player.into(), round, line.into()));
        next.iter().for_each(|next| next(player, round, line));
    })
}

fn as_letters<S: Serializer>(
    open: &Option<[Move; 2]>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    open.map(|[first, second]| format!("{},{}", first.letter(), second.letter())).serialize(serializer)
}

#[cfg(feature = "cli")]
fn opening(text: &str) -> std::result::Result<[Move; 2], String> {
    let (first, second) =
        text.split_once(',').ok_or("expected two moves with a comma between them, such as R,P")?;
    let parse = |word: &str| word.trim().parse::<Move>().map_err(|error| error.to_string());
    Ok([parse(first)?, parse(second)?])
}
