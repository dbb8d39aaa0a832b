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

/// A player before any match. Unlike a [`Strategy`](crate::Strategy), it may fail, and may play
/// several matches at once. [`Player::from_backend`](crate::Player::from_backend) enters one.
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
    /// A fresh player for each of `matches`. How it plays one must not depend on the others.
    fn start(&self, matches: &[MatchSeed], run: &RunContext) -> Result<Box<dyn Seat>>;

    /// Text that changes whenever its moves may, so that a saved run never mixes two versions.
    fn fingerprint(&self) -> Result<String>;

    /// The fingerprint that an earlier release gave the very same player, if that differs.
    #[doc(hidden)]
    fn earlier_fingerprint(&self) -> Option<String> {
        None
    }

    /// How many matches it likes to play at once.
    fn width(&self) -> usize {
        1
    }

    /// How many it can play at once, if its opponent likes more.
    fn max_width(&self) -> usize {
        usize::MAX
    }

    /// Its table of states, if it has one. That opens the fast kernel and the exact analysis.
    fn machine(&self) -> Option<&Machine> {
        None
    }

    /// Whether it may answer with a [`Fault`]. Such a player is tried out before a run begins.
    fn can_forfeit(&self) -> bool {
        false
    }

    /// The files that it is made of, which a command must not overwrite.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What it has turned out to depend on so far in `run`, such as the files that it has read, each with its version.
    fn dependencies(&self, _run: &RunContext) -> Result<BTreeMap<String, String>> {
        Ok(BTreeMap::new())
    }

    /// The present version of something that an earlier run gave among its `dependencies`, if it can tell.
    fn version_of(&self, _dependency: &str, _run: &RunContext) -> Option<String> {
        None
    }

    /// What [`check`](crate::check) says of it.
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(if self.machine().is_some() { "finite-state" } else { "learner" }))
    }
}

/// One player in several matches, a round at a time. Each slice has an entry for each match.
pub trait Seat {
    /// Fills in its move for the coming round of each match.
    ///
    /// A fault forfeits a match that is played alone. Matches played together are first played again,
    /// one by one, to find the one at fault. An error ends the whole run.
    fn choose(&mut self, moves: &mut [Move]) -> Result<Option<Fault>>;

    /// The round just played in each match, from this player's side.
    fn observe(&mut self, rounds: &[Round]);

    /// Whether it thinks elsewhere and answers at once. Two such seats are both asked before either chooses.
    fn is_prompt(&self) -> bool {
        false
    }

    /// Starts it thinking about the coming round, without waiting for the answer.
    fn ask(&mut self) {}

    /// The matches are over, whether or not all their rounds were played.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// What it has done so far that its home platform would object to.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// One player's share of the run's seed, for one match.
#[derive(Debug, Clone, Copy)]
pub struct MatchSeed {
    pair: PairSeed,
    index: u64,
}

impl MatchSeed {
    pub(crate) fn new(pair: PairSeed, index: u64) -> Self {
        Self { pair, index }
    }

    /// The random number generator that a [`Strategy`](crate::Strategy) would be given.
    pub fn stream(&self) -> Stream {
        self.pair.stream(self.index)
    }

    pub(crate) fn slips(&self) -> Stream {
        self.pair.for_slips().stream(self.index)
    }

    /// A seed below 2³¹, for a generator of the player's own.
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
    /// With nothing but its format.
    pub fn new(format: impl Into<String>) -> Self {
        Self { format: format.into(), interpreter: None, file: None, caveats: Vec::new() }
    }
}
