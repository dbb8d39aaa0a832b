//! The race between the candidates.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::scheduler::{self, Job, Series};
use crate::engine::{ForfeitSummary, Pairing, RunContext, Totals};
use crate::error::Result;
use crate::players::Player;
use crate::settings::Progress;
use crate::stats::{Average, Estimate, Sample, is_clearly_behind, next_stage};

/// Chooses the dice in place of any candidate's name. A comparison has another label, and so fresh dice.
const LABEL: &str = "(tuned)";

/// A candidate, and its matches so far.
pub struct Runner<'a> {
    pub player: &'a Player,
    pub is_dropped: bool,
    /// For each match, its scores against all the opponents added up.
    totals: Vec<i64>,
    records: Vec<Record<'a>>,
}

/// A candidate against one opponent.
struct Record<'a> {
    opponent: &'a Player,
    series: Arc<Series<'a>>,
    played: Totals,
}

/// Plays up to `most` matches for each candidate and opponent. The best comes first, and the dropped last.
pub fn race<'a>(
    candidates: &'a [Player],
    pool: &'a [Player],
    most: u64,
    seed: u64,
    run: &'a RunContext,
) -> Result<Vec<Runner<'a>>> {
    let mut runners: Vec<Runner> =
        candidates.iter().map(|player| Runner::new(player, pool, seed, run)).collect::<Result<_>>()?;
    let progress = run.settings.progress(most * (candidates.len() * pool.len()) as u64);
    let mut matches = 0;
    loop {
        let next = next_stage(matches, most);
        let mut running: Vec<&mut Runner> = runners.iter_mut().filter(|runner| !runner.is_dropped).collect();
        play_stage(&mut running, matches..next, run, &progress)?;
        matches = next;
        if matches == most {
            break;
        }
        let leader = running.iter().max_by_key(|runner| runner.total());
        let leader = leader.map(|runner| runner.totals.clone()).unwrap_or_default();
        for runner in running.into_iter().filter(|runner| is_clearly_behind(&runner.totals, &leader)) {
            runner.is_dropped = true;
            progress.advance((most - matches) * pool.len() as u64);
        }
    }
    runners.sort_by(|a, b| a.is_dropped.cmp(&b.is_dropped).then(b.mean().total_cmp(&a.mean())));
    Ok(runners)
}

fn play_stage(
    running: &mut [&mut Runner],
    matches: Range<u64>,
    run: &RunContext,
    progress: &Progress,
) -> Result<()> {
    let records = running.iter().flat_map(|runner| &runner.records);
    let jobs: Vec<Job> =
        records.enumerate().map(|(tag, one)| Job::new(tag, one.series.clone(), matches.clone())).collect();
    let (opponents, total) = (jobs.len() / running.len(), (matches.end - matches.start) * jobs.len() as u64);
    running.iter_mut().for_each(|runner| runner.totals.resize(matches.end as usize, 0));
    scheduler::run(jobs.into_iter(), total, run, |tag, batch| {
        progress.advance(batch.scores.len() as u64);
        let runner = &mut running[tag / opponents];
        for (total, score) in runner.totals[batch.matches.start as usize..].iter_mut().zip(&batch.scores) {
            *total += score;
        }
        runner.records[tag % opponents].played.add(batch);
        Ok(())
    })
}

impl<'a> Runner<'a> {
    fn new(player: &'a Player, pool: &'a [Player], seed: u64, run: &'a RunContext) -> Result<Self> {
        let mut records = Vec::new();
        for opponent in pool {
            let backends = [player.backend()?, opponent.backend()?];
            let series = Series::new(Pairing::new(backends, [LABEL, opponent.name()], seed, run));
            records.push(Record { opponent, series, played: Totals::default() });
        }
        Ok(Self { player, is_dropped: false, totals: Vec::new(), records })
    }

    /// Against each opponent.
    pub fn matches(&self) -> u64 {
        self.totals.len() as u64
    }

    pub fn has_scores_of(&self, other: &Self) -> bool {
        self.totals == other.totals
    }

    fn total(&self) -> i128 {
        self.totals.iter().copied().map(i128::from).sum()
    }

    fn mean(&self) -> f64 {
        self.total() as f64 / (self.totals.len() * self.records.len()) as f64
    }

    pub fn estimate(&self, rounds: u64) -> Estimate {
        let samples: Vec<Sample> = self.records.iter().map(|one| one.played.sample(rounds)).collect();
        Average::of(&samples).map_or(Estimate::around(self.mean(), None), Average::estimate)
    }

    pub fn own_forfeits(&self) -> u64 {
        self.records.iter().map(|one| one.played.forfeits.count(0)).sum()
    }

    /// On either side.
    pub fn forfeits(&self) -> impl Iterator<Item = ForfeitSummary> {
        self.records
            .iter()
            .flat_map(|one| one.played.forfeits.summaries([self.player.name(), one.opponent.name()]))
    }
}
