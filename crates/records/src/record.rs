//! One player's side of a recorded game.

use std::sync::Arc;

use rps_lab_core::game::{Move, Round};

/// What a file gives if it holds games, or else a sign that it holds something else. A folder may hold such files.
pub type IfGames<T> = std::result::Result<T, rps_lab_core::error::Error>;

/// The names that players get when a file gives them none.
const UNNAMED: [&str; 4] = ["", "player", "player 1", "player 2"];

/// One player's moves in one game, with the opponent's where they are known.
///
/// ```
/// use rps_lab::{Move, Record, Round};
///
/// let record = Record::new("final", "Ana", &[Round::new(Move::Rock, Move::Paper)]);
/// assert_eq!((record.player(), record.rounds()), ("Ana", 1));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    #[doc(hidden)]
    pub game: String,
    #[doc(hidden)]
    pub player: String,
    /// Whether `player` is a real name, which may stand for the same person in other games.
    pub(crate) is_named: bool,
    /// In order of their rounds, none of which comes twice.
    #[doc(hidden)]
    pub throws: Vec<Throw>,
    /// The group of each throw, if the table was read by a column of groups.
    #[doc(hidden)]
    pub groups: Vec<Arc<str>>,
    /// The number of rounds before the last throw whose rows were filtered out.
    pub(crate) filtered_out: u64,
}

/// One round. A move is `None` if it was missed, or not recorded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Throw {
    pub round: u32,
    pub own: Option<Move>,
    pub theirs: Option<Move>,
}

impl Throw {
    /// The rounds of a game in which nothing was missed.
    pub fn all(rounds: &[Round]) -> Vec<Self> {
        (1..)
            .zip(rounds)
            .map(|(round, both)| Self { round, own: Some(both.own), theirs: Some(both.theirs) })
            .collect()
    }

    pub fn both(self) -> Option<Round> {
        Some(Round::new(self.own?, self.theirs?))
    }
}

impl Record {
    /// The record of whoever threw the `own` moves of `rounds`.
    pub fn new(game: &str, player: &str, rounds: &[Round]) -> Self {
        Self {
            game: game.into(),
            player: player.into(),
            is_named: !UNNAMED.contains(&player),
            throws: Throw::all(rounds),
            groups: Vec::new(),
            filtered_out: 0,
        }
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The player's name.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// The rounds in which both moves are known, in order.
    pub fn known_rounds(&self) -> Vec<Round> {
        self.throws.iter().filter_map(|throw| throw.both()).collect()
    }

    /// The number of rounds in which the player made a move.
    pub fn rounds(&self) -> u64 {
        self.throws.len() as u64 - self.missed()
    }

    /// The number of rounds that are recorded with no move by the player.
    pub fn missed(&self) -> u64 {
        self.throws.iter().filter(|throw| throw.own.is_none()).count() as u64
    }

    /// The number of rounds that are missing from the record, up to its last round. Rounds that a filter
    /// left out are not missing.
    pub fn absent(&self) -> u64 {
        let counts_from_zero = self.throws.first().is_some_and(|first| first.round == 0);
        let length = self.throws.last().map_or(0, |last| u64::from(last.round) + u64::from(counts_from_zero));
        length - self.throws.len() as u64 - self.filtered_out
    }
}
