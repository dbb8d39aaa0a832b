//! Plays what a plan still lacks, and keeps its saved run and its list of matches up to date.

use std::path::PathBuf;

use super::ledger::{Ledger, Segment};
use super::per_match::{PerMatch, Sink};
use super::plan::Plan;
use super::saved::{SavedRun, Writer};
use crate::engine::scheduler::{self, Job, Series};
use crate::engine::{Pairing, RunContext};
use crate::error::Result;
use crate::limits;
use crate::players::{Player, seat_names};

/// What a run writes as it goes.
#[derive(Debug, Clone, Default)]
pub struct Outputs {
    pub save: Option<PathBuf>,
    pub per_match: Option<Sink>,
}

impl Outputs {
    /// The saved run, if there is one already.
    pub fn existing_run(&self) -> Result<Option<SavedRun>> {
        self.save.as_deref().filter(|path| path.exists()).map(SavedRun::open).transpose()
    }

    /// `players` are those of `plan`.
    pub fn play(
        self,
        plan: &mut Plan,
        players: &[Player],
        existing: Option<SavedRun>,
        run: &RunContext,
    ) -> Result<Ledger> {
        plan.lists_matches = self.per_match.is_some();
        let plan = &*plan;
        if self.save.is_some() && (plan.lists_matches || plan.is_evaluation()) {
            let matches = (plan.matches * plan.pair_count() as u64).div_ceil(plan.shard.of).max(1);
            limits::check("with `save`, the matches whose scores are kept", matches, limits::SAVED_SCORES)
                .map_err(|error| error.about("save"))?;
        }
        let mut ledger = Ledger::new(plan);
        let backends = players.iter().map(Player::backend).collect::<Result<Vec<_>>>()?;
        let opened = existing.map(Ok).or_else(|| self.save.as_deref().map(SavedRun::open)).transpose()?;
        let mut writer = opened.map(|file| file.resume(plan, &backends, run, &mut ledger)).transpose()?;
        let mut per_match = self.per_match.map(|sink| PerMatch::new(plan, sink)).transpose()?;
        if let Some(rows) = &mut per_match {
            for (pair, start, scores) in ledger.take_scores() {
                scores.map_or(Ok(()), |scores| rows.add(pair, start, *scores))?;
            }
        }

        let mut outstanding = ledger.outstanding(plan);
        let total = outstanding.matches;
        let progress = run.settings.progress(total);
        // Rows wait in memory for their turn, so the pairs of a list are played in its order.
        let pairs: Box<dyn Iterator<Item = _> + Send> = if plan.lists_matches || plan.is_evaluation() {
            Box::new(plan.pairs().enumerate())
        } else {
            Box::new(plan.pairs_in_tiles())
        };
        let jobs = pairs.filter_map(|(tag, [i, j])| {
            let matches = outstanding.take(tag, plan)?;
            let [first, second] = seat_names(&players[i], &players[j]);
            let pairing = Pairing::new([backends[i], backends[j]], [&first, &second], plan.seed, run);
            Some(Job { tag, series: Series::new(pairing), matches })
        });
        scheduler::run(jobs, total, run, |pair, batch| {
            progress.advance(batch.scores.len() as u64);
            let segment = Segment::new(batch, plan.rules);
            if let (Some(rows), Some(scores)) = (&mut per_match, &segment.each) {
                rows.add(pair, segment.start, Clone::clone(scores))?;
            }
            if ledger.is_new(pair, &segment) {
                writer.as_mut().map_or(Ok(()), |writer| writer.add(pair, &segment))?;
                ledger.add(pair, segment);
            }
            Ok(())
        })?;
        writer.map_or(Ok(()), Writer::finish)?;
        Ok(ledger)
    }
}
