//! The one interface behind every kind of player.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::context::RunContext;
use super::fault::Fault;
use crate::error::Result;
use crate::game::{Move, Round};
use crate::machine::Machine;
use crate::rng::{PairSeed, Stream};

/// The name of a backend's interpreter among its dependencies.
pub const INTERPRETER: &str = "(interpreter)";

/// A player, before any match has started. Unlike a [`Strategy`](crate::strategies::Strategy), it may fail, and may play
/// several matches at once. `Player::from_backend` makes a player from it.
///
/// ```
/// use rps_lab::{Backend, Fault, MatchSeed, Move, Player, Result, Round, RunContext, Seat, Settings, Tournament};
///
/// /// Beats their last move, in up to 64 matches at once.
/// struct BeatLast;
/// struct NextMoves(Vec<Move>);
///
/// impl Backend for BeatLast {
///     fn start(&self, matches: &[MatchSeed], _: &RunContext) -> Result<Box<dyn Seat>> {
///         Ok(Box::new(NextMoves(vec![Move::Rock; matches.len()])))
///     }
///
///     fn width(&self) -> usize {
///         64
///     }
///
///     fn fingerprint(&self) -> Result<String> {
///         Ok("beat-last, version 1".into())
///     }
/// }
///
/// impl Seat for NextMoves {
///     fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>> {
///         moves.copy_from_slice(&self.0);
///         Ok(None)
///     }
///
///     fn observe(&mut self, rounds: &[Round]) {
///         self.0 = rounds.iter().map(|round| round.theirs.up()).collect();
///     }
/// }
///
/// let players = vec![Player::from_backend("mine", BeatLast), Player::parse("rock")?];
/// assert_eq!(Tournament::new(players).play(&Settings::new())?.pairs[0].mean, 999.0);
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub trait Backend: Send + Sync {
    /// Starts a fresh player for each of `matches`. Its play in one match must not depend on the other
    /// matches.
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>>;

    /// Text that changes whenever the player's moves could change, so that a saved run never mixes two
    /// versions of the player.
    fn fingerprint(&self) -> Result<String>;

    /// The fingerprint that an earlier release gave this player, if that differs, so that runs saved by that
    /// release are still recognised.
    #[doc(hidden)]
    fn earlier_fingerprint(&self) -> Option<String> {
        None
    }

    /// How many matches the player prefers to play at once.
    fn width(&self) -> usize {
        1
    }

    /// The most matches that the player can play at once, if its opponent prefers more.
    fn max_width(&self) -> usize {
        usize::MAX
    }

    /// The player's finite-state machine, if it is one. A machine can use the fast kernel and exact analysis.
    fn machine(&self) -> Option<&Machine> {
        None
    }

    /// Whether the player may answer with a [`Fault`]. Such a player is tested before a run begins.
    fn can_forfeit(&self) -> bool {
        false
    }

    /// The player's own files, which a command must not overwrite.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What the player has depended on so far in `run`, such as the files that it has read. The map gives the
    /// version of each dependency.
    fn dependencies(&self, _run: &RunContext) -> Result<BTreeMap<String, String>> {
        Ok(BTreeMap::new())
    }

    /// The current version of one of the `dependencies` that an earlier run recorded, or `None` if it is
    /// unknown.
    fn version_of(&self, _dependency: &str, _run: &RunContext) -> Option<String> {
        None
    }

    /// The description of the player that `check` reports.
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(if self.machine().is_some() { "finite-state" } else { "learner" }))
    }
}

/// One player in several matches, a round at a time. Each slice has an entry for each match.
pub trait Seat {
    /// Fills in its move for the coming round of each match.
    ///
    /// A fault forfeits a match that is played alone. If matches are played together, a fault makes each of
    /// them be played again alone, to find the match that caused it. An error ends the whole run.
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>>;

    /// The round just played in each match, from this player's side.
    fn observe(&mut self, rounds: &[Round]);

    /// Whether the player runs elsewhere, such as in another process, and answers quickly. If both seats do,
    /// [`ask`](Self::ask) is called on both before [`choose`](Self::choose) is called on either.
    fn is_prompt(&self) -> bool {
        false
    }

    /// Tells the player to start choosing its next move, without waiting for the answer.
    fn ask(&mut self) {}

    /// Called when the matches are over, whether or not all their rounds were played.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Warnings about anything that the player has done which its own platform, such as Kaggle, would not
    /// allow.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The seed of one player in one match, derived from the run's seed.
#[derive(Debug, Clone, Copy)]
pub struct MatchSeed {
    pair: PairSeed,
    index: u64,
}

impl MatchSeed {
    #[doc(hidden)]
    pub fn new(pair: PairSeed, index: u64) -> Self {
        Self { pair, index }
    }

    /// The random number generator that a [`Strategy`](crate::strategies::Strategy) would be given.
    pub fn stream(&self) -> Stream {
        self.pair.stream(self.index)
    }

    #[doc(hidden)]
    pub fn slips(&self) -> Stream {
        self.pair.for_slips().stream(self.index)
    }

    /// A seed below 2³¹, for a player that has its own random number generator.
    pub fn number(&self) -> u32 {
        self.pair.bot_seed(self.index)
    }
}

/// What kind of player a [`Backend`] is.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Description {
    /// Such as `Kaggle`, `line protocol` or `finite-state`.
    pub format: String,
    /// The interpreter that runs it, if any.
    pub interpreter: Option<String>,
    /// In a notebook or an archive, the file that plays.
    pub file: Option<String>,
    /// Why it may not play here as its author expects.
    pub caveats: Vec<String>,
}

impl Description {
    /// A description with only its format set.
    pub fn new(format: impl Into<String>) -> Self {
        Self { format: format.into(), interpreter: None, file: None, caveats: Vec::new() }
    }
}
