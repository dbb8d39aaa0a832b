//! Opening a saved run to go on with it, and appending to it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rps_lab_core::engine::{Backend, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_files::open_locked;

use super::dependencies::{Dependencies, Dependency};
use super::format;
use super::join::add_up;
use crate::schedule::plan::{Plan, Shard};
use crate::schedule::played::{PlayedMatches, Segment, Segments};

/// Results that arrive within this time of the last write are held back and merged into fewer lines.
const WRITE_INTERVAL: Duration = Duration::from_millis(50);
const REMEDY: &str = ". Run it as before, or save to another file";
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A locked file that has not been changed yet.
pub struct SavedRun {
    pub(super) file: File,
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// The original plan, and one more for each time that the run gained players or matches.
    pub(super) plans: Vec<Plan>,
}

impl SavedRun {
    pub fn open(path: &Path) -> Result<Self> {
        let refusal = |error: Error| error.at(format_args!("cannot save to {}", path.display()));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refusal(Error::input("it is not a regular file")));
        }
        let busy =
            || refusal(Error::input("another run is writing it; wait for that run, or choose another file"));
        let file = open_locked(path).map_err(|cause| Error::file("open", path, cause))?.ok_or_else(busy)?;
        let bytes = format::read(&file).map_err(refusal)?;
        // We append UTF-8, so the file must not be UTF-16. In UTF-16, the title contains zero bytes.
        if bytes.iter().take(4).any(|&byte| byte == 0) {
            return Err(refusal(Error::input(
                "it has been saved as UTF-16; convert it back to UTF-8 to resume",
            )));
        }
        let mut plans = Vec::new();
        let found = format::each_plan(&rps_lab_files::decode_own(&bytes), |plan, _| {
            plans.push(plan);
            Ok(())
        });
        found.map_err(refusal)?;
        Ok(Self { file, path: path.into(), bytes, plans })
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
            file: self.file,
            path: self.path,
            plan,
            backends,
            run,
            dependencies,
            unwritten_dependencies: Vec::new(),
            unwritten: BTreeMap::new(),
            written: Instant::now(),
            synced: Instant::now(),
            first_failure: None,
        };
        if kept < self.bytes.len() {
            writer.file.set_len(kept as u64).map_err(|cause| writer.failure(cause))?;
        }
        writer.append(&opening)?;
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
    file: File,
    path: PathBuf,
    plan: &'a Plan,
    backends: Vec<&'a dyn Backend>,
    run: &'a RunContext,
    dependencies: Dependencies,
    unwritten_dependencies: Vec<Dependency>,
    unwritten: BTreeMap<usize, Segments>,
    written: Instant,
    synced: Instant,
    first_failure: Option<Error>,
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
            return self.append(&line);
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
        self.file.sync_data().map_err(|cause| self.failure(cause))
    }

    fn flush(&mut self) -> Result<()> {
        let mut lines = String::new();
        for (pair, segments) in std::mem::take(&mut self.unwritten) {
            lines.extend(segments.0.into_iter().map(|segment| self.line(pair, segment)));
        }
        self.written = Instant::now();
        self.append(&lines)
    }

    fn append(&mut self, lines: &str) -> Result<()> {
        if let Some(failure) = &self.first_failure {
            // The failed write may have left half a line. That is harmless at the end of the file, but would
            // count as damage if more lines followed.
            return Err(failure.clone());
        }
        let mut written = self.file.write_all(lines.as_bytes());
        if self.synced.elapsed() > SYNC_INTERVAL {
            written = written.and_then(|()| self.file.sync_data());
            self.synced = Instant::now();
        }
        self.first_failure = written.err().map(|cause| self.failure(cause));
        self.first_failure.clone().map_or(Ok(()), Err)
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::file(
            "write",
            &self.path,
            format_args!(
                "{cause}. What is saved is safe; free some disk space, and the same command resumes"
            ),
        )
    }
}

impl Drop for RunWriter<'_> {
    fn drop(&mut self) {
        // The error that ended the run is the one to report.
        let _ = self.flush();
    }
}
