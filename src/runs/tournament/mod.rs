//! Everyone against everyone.

mod ledger;
mod plan;
mod results;
mod saved;
mod standings;

use std::path::{Path, PathBuf};

pub use plan::Shard;
#[cfg(fuzzing)]
pub use results::fuzz_saved_run;
pub use results::{Missing, MissingPair, PairResult, TournamentResult};
pub use standings::Standing;

use super::preflight;
use crate::engine::Pairing;
use crate::engine::scheduler::{self, Job, Series};
use crate::error::{Error, Result};
use crate::limits;
use crate::players::Player;
use crate::settings::Settings;
use ledger::{Ledger, Segment};
use plan::Plan;
use saved::SavedRun;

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
    save: Option<PathBuf>,
    shard: Shard,
}

impl Tournament {
    /// A tournament of 20 matches a pair.
    pub fn new(players: Vec<Player>) -> Self {
        Self { players, matches: 20, save: None, shard: Shard::WHOLE }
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
    pub fn save(self, file: impl AsRef<Path>) -> Self {
        Self { save: Some(file.as_ref().into()), ..self }
    }

    /// Plays only this part of the schedule. [`TournamentResult::from_saved`] joins the parts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Plays it.
    pub fn play(mut self, settings: &Settings) -> Result<TournamentResult> {
        let settings = &settings.saving_to(self.save.clone());
        limits::check_setting("matches", self.matches, limits::MATCHES)?;
        let run = preflight::prepare(&mut [], &mut self.players, settings)?;
        let existing = self.save.as_deref().filter(|path| path.exists()).map(SavedRun::open).transpose()?;
        let seed = self.seed(settings, existing.as_ref().and_then(SavedRun::seed))?;
        let (players, left_out) = preflight::working(&[], self.players, &run)?;
        let plan = Plan::new(&players, seed, self.matches, self.shard, self.save.is_some(), settings)?;
        let plan = Plan { left_out, ..plan };
        let mut ledger = Ledger::new(&plan);
        let backends = players.iter().map(Player::backend).collect::<Result<Vec<_>>>()?;
        let opened = existing.map(Ok).or_else(|| self.save.as_deref().map(SavedRun::open)).transpose()?;
        let mut writer = opened.map(|file| file.resume(&plan, &backends, &run, &mut ledger)).transpose()?;

        let mut outstanding = ledger.outstanding(&plan);
        let total = outstanding.matches;
        let progress = settings.progress(total);
        let jobs = plan.pairs_in_tiles().filter_map(|(tag, [i, j])| {
            let matches = outstanding.take(tag, &plan)?;
            let pairing =
                Pairing::new([backends[i], backends[j]], [players[i].name(), players[j].name()], seed, &run);
            Some(Job { tag, series: Series::new(pairing), matches })
        });
        scheduler::run(jobs, total, &run, |pair, batch| {
            progress.advance(batch.scores.len() as u64);
            let segment = Segment::from(batch);
            if ledger.is_new(pair, &segment) {
                writer.as_mut().map_or(Ok(()), |writer| writer.add(pair, segment.clone()))?;
                ledger.add(pair, segment);
            }
            Ok(())
        })?;
        writer.map_or(Ok(()), saved::Writer::finish)?;
        Ok(TournamentResult::new(&plan, ledger))
    }

    fn seed(&self, settings: &Settings, saved: Option<u64>) -> Result<u64> {
        if self.shard != Shard::WHOLE && self.save.is_none() {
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
