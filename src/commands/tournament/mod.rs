//! Everyone against everyone.

mod results;
pub(super) mod standings;

use std::io::Write;
use std::path::Path;

pub use results::{Missing, MissingPair, PairResult, TournamentResult};
pub use standings::Standing;

use crate::error::{Error, Result};
use crate::limits;
use crate::players::Player;
use crate::schedule::per_match::Sink;
use crate::schedule::plan::{Plan, Shard};
use crate::schedule::play::Outputs;
use crate::schedule::preflight;
use crate::schedule::saved::SavedRun;
use crate::settings::Settings;

/// A round robin: every pair of players meets in the same number of matches.
///
/// ```
/// use rps_lab::{Player, Settings, Tournament};
///
/// let results = Tournament::new(Player::parse_all(["@classic"])?).matches(50).play(&Settings::new())?;
/// assert_eq!((results.standings[0].name.as_str(), results.standings[0].won), ("cycle", 100));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Tournament {
    players: Vec<Player>,
    matches: u64,
    outputs: Outputs,
    shard: Shard,
}

impl Tournament {
    /// A tournament of 20 matches a pair.
    pub fn new(players: Vec<Player>) -> Self {
        Self { players, matches: 20, outputs: Outputs::default(), shard: Shard::WHOLE }
    }

    /// Matches for each pair.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// Records results in this file as they finish, and resumes from it if it exists.
    ///
    /// With more players or matches than the file has, only the new matches are played.
    ///
    /// A [`Strategy`](crate::Strategy) of your own is known to the file by name only: rename it when you change it.
    pub fn save(mut self, file: impl AsRef<Path>) -> Self {
        self.outputs.save = Some(file.as_ref().into());
        self
    }

    /// Writes CSV to `out` as the run goes on: `player,opponent,index,score,forfeit`, a row a match, pair by pair.
    pub fn per_match(mut self, out: impl Write + Send + 'static) -> Self {
        self.outputs.per_match = Some(Sink::new(out));
        self
    }

    /// Plays only this part of the schedule. [`TournamentResult::from_saved`] joins the parts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Plays it.
    pub fn play(mut self, settings: &Settings) -> Result<TournamentResult> {
        let settings = &settings.saving_to(self.outputs.save.clone());
        limits::check_setting("matches", self.matches, limits::MATCHES)?;
        let run = preflight::prepare(&mut [], &mut self.players, settings)?;
        let existing = self.outputs.existing_run()?;
        let seed = self.seed(settings, existing.as_ref().and_then(SavedRun::seed))?;
        let (players, left_out) = preflight::working(&[], self.players, &run)?;
        let plan = Plan::new(&players, seed, self.matches, self.shard, settings)?;
        let mut plan = Plan { left_out, ..plan };
        let ledger = self.outputs.play(&mut plan, &players, existing, &run)?;
        Ok(TournamentResult::new(&plan, ledger))
    }

    fn seed(&self, settings: &Settings, saved: Option<u64>) -> Result<u64> {
        if self.shard != Shard::WHOLE && self.outputs.save.is_none() {
            settings.warn("unless it is saved, this shard's results cannot be joined to the others'");
        }
        match settings.seed.or(saved) {
            None if self.shard != Shard::WHOLE => {
                Err(Error::input("every shard needs the same seed; add one, such as `seed` 1").about("seed"))
            }
            seed => Ok(seed.unwrap_or_else(|| settings.seed_or_fresh())),
        }
    }
}
