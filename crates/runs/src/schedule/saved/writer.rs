//! Opening a saved run to go on with it, and appending to it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use rps_lab_core::engine::{Backend, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_files::log::Log;

use super::dependencies::{Dependencies, Dependency};
use super::format;
use super::join::add_up;
use crate::schedule::plan::{Plan, Shard};
use crate::schedule::played::{PlayedMatches, Segment, Segments};

/// Results that arrive within this time of the last write are held back and merged into fewer lines.
const WRITE_INTERVAL: Duration = Duration::from_millis(50);
const REMEDY: &str = ". Run it as before, or save to another file";

/// A locked file that has not been changed yet.
pub struct SavedRun {
    pub(super) log: Log,
    pub(super) bytes: Vec<u8>,
    /// The original plan, and one more for each time that the run gained players or matches.
    pub(super) plans: Vec<Plan>,
}

impl SavedRun {
    pub fn open(path: &Path) -> Result<Self> {
        let (log, bytes) = Log::open(path, format::check_start)?;
        let mut plans = Vec::new();
        let found = format::each_plan(&rps_lab_files::decode_own(&bytes), |plan, _| {
            plans.push(plan);
            Ok(())
        });
        found.map_err(|error| error.at(format_args!("cannot save to {}", path.display())))?;
        Ok(Self { log, bytes, plans })
    }

    pub fn seed(&self) -> Option<u64> {
        self.plans.first().map(|plan| plan.seed)
    }

    /// Reads what was played into `ledger`. The file is touched only once it is known to fit `plan`.
    ///
    /// A run that gains players or matches also only appends to the file, so a crash cannot lose what the
    /// file held.
    pub fn resume<'a>(
        self,
        plan: &'a Plan,
        backends: Vec<&'a dyn Backend>,
        run: &'a RunContext,
        ledger: &mut PlayedMatches,
    ) -> Result<RunWriter<'a>> {
        let mut dependencies = Dependencies::default();
        let (mut kept, mut opening) = (0, format::heading(plan));
        if let Some(latest) = self.plans.last() {
            let source = self.source();
            self.check_fit(&self.plans, plan).map_err(|error| {
                let has_only_changed = self.fit_despite_changes(plan).is_ok();
                if has_only_changed { offering_replay(error) } else { error }.at(&source.label)
            })?;
            let ending;
            (*ledger, ending) = add_up(std::slice::from_ref(&source), plan, &mut dependencies)?;
            let has_only_sums = |segments: &Segments| segments.0.iter().any(|segment| segment.each.is_none());
            if plan.lists_matches && ledger.pairs.iter().any(has_only_sums) {
                let error = Error::input(format!(
                    "it holds only the sums of matches that were played without `per_match`{REMEDY}"
                ));
                return Err(error.about("per_match").at(&source.label));
            }
            check_versions(&mut dependencies, plan, &backends, run)
                .map_err(|error| error.at(&source.label))?;
            kept = if ending.is_torn { self.start_of_last_line() } else { self.bytes.len() };
            if ending.has_plan && latest.is_written_as(plan) {
                opening.clear();
            }
            if !self.bytes[..kept].ends_with(b"\n") {
                opening.insert(0, '\n');
            }
        }
        let mut writer = RunWriter {
            log: self.log,
            plan,
            backends,
            run,
            dependencies,
            unwritten_dependencies: Vec::new(),
            unwritten: BTreeMap::new(),
            written: Instant::now(),
        };
        if kept < self.bytes.len() {
            writer.log.truncate(kept)?;
        }
        writer.log.append(&opening)?;
        Ok(writer)
    }

    pub(super) fn check_fit(&self, plans: &[Plan], plan: &Plan) -> Result<()> {
        let Some(latest) = plans.last() else { return Ok(()) };
        let fits = plans.iter().try_for_each(|saved| saved.check_within(plan));
        fits.map_err(|error| error.followed_by(REMEDY))?;
        let is_joined = plans.iter().any(|saved| saved.shard != latest.shard);
        if !is_joined && latest.shard != plan.shard {
            return Err(Error::input(format!("it holds shard {}, not {}{REMEDY}", latest.shard, plan.shard)));
        }
        if plan.shard == Shard::WHOLE {
            return Ok(());
        }
        if is_joined {
            return Err(Error::input(
                "it holds several runs, joined; go on without `shard`, or resume each from its own file",
            )
            .about("shard"));
        }
        latest.check_same(plan).map_err(|error| {
            let remedy = ". A shard cannot grow, since every match would be dealt out anew. Join the shards' \
                          files with `cat`, and grow that file without `shard`";
            error.followed_by(remedy).about("shard")
        })
    }

    fn start_of_last_line(&self) -> usize {
        self.bytes.trim_ascii_end().iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |end| end + 1)
    }
}

/// Checks that no file or interpreter that the saved matches depended on has changed.
fn check_versions(
    saved: &mut Dependencies,
    plan: &Plan,
    backends: &[&dyn Backend],
    run: &RunContext,
) -> Result<()> {
    for Dependency { player, name, .. } in saved.all() {
        if let Some(version) = backends[player].version_of(&name, run) {
            saved
                .add(&Dependency { player, name, version }, plan)
                .map_err(|error| offering_replay(error.followed_by(REMEDY)))?;
        }
    }
    Ok(())
}

fn offering_replay(error: Error) -> Error {
    error.followed_by(", or add `replay_changed` to play that player's matches again").about("replay_changed")
}

pub struct RunWriter<'a> {
    log: Log,
    plan: &'a Plan,
    backends: Vec<&'a dyn Backend>,
    run: &'a RunContext,
    dependencies: Dependencies,
    unwritten_dependencies: Vec<Dependency>,
    unwritten: BTreeMap<usize, Segments>,
    written: Instant,
}

impl RunWriter<'_> {
    pub fn add(&mut self, pair: usize, segment: &Segment) -> Result<()> {
        let mut segment = segment.clone();
        segment.each.take_if(|_| !self.plan.lists_matches && !self.plan.is_evaluation());
        self.plan.pair(pair).into_iter().try_for_each(|player| self.note_dependencies(player))?;
        // The match that decides a walkover must stay a record of its own.
        if segment.walkover().is_some() {
            self.unwritten.remove(&pair);
            let line = self.line(pair, segment);
            return self.log.append(&line);
        }
        self.unwritten.entry(pair).or_default().insert(segment);
        if self.written.elapsed() < WRITE_INTERVAL { Ok(()) } else { self.flush() }
    }

    fn note_dependencies(&mut self, player: usize) -> Result<()> {
        for (name, version) in self.backends[player].dependencies(self.run)? {
            let dependency = Dependency { player, name, version };
            if self.dependencies.add(&dependency, self.plan)? {
                self.unwritten_dependencies.push(dependency);
            }
        }
        Ok(())
    }

    fn line(&mut self, pair: usize, segment: Segment) -> String {
        format::record(self.plan.pair(pair), segment, std::mem::take(&mut self.unwritten_dependencies))
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.log.sync()
    }

    fn flush(&mut self) -> Result<()> {
        let mut lines = String::new();
        for (pair, segments) in std::mem::take(&mut self.unwritten) {
            lines.extend(segments.0.into_iter().map(|segment| self.line(pair, segment)));
        }
        self.written = Instant::now();
        self.log.append(&lines)
    }
}

impl Drop for RunWriter<'_> {
    fn drop(&mut self) {
        // The error that ended the run is the one to report.
        let _ = self.flush();
    }
}
