//! Opening a saved run to go on with it, and appending to it.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::dependencies::{Dependencies, Dependency};
use super::format::{self, Lines};
use crate::engine::{Backend, RunContext};
use crate::error::{Error, Result};
use crate::runs::tournament::ledger::{Ledger, Segment, Segments};
use crate::runs::tournament::plan::Plan;

/// Results wait, and merge into fewer lines, if they come within this time of the last write.
const WRITE_INTERVAL: Duration = Duration::from_millis(50);
const REMEDY: &str = ". Run it as before, or save to another file";
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A locked file that has not been changed yet.
pub struct SavedRun {
    file: File,
    path: PathBuf,
    bytes: Vec<u8>,
    plan: Option<Plan>,
}

impl SavedRun {
    pub fn open(path: &Path) -> Result<Self> {
        let refusal = |error: Error| error.at(format_args!("cannot save to {}", path.display()));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refusal(Error::input("it is not a regular file")));
        }
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
            .map_err(|cause| Error::file("open", path, cause))?;
        // Some network file systems cannot lock at all, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal(Error::input(
                "another run is writing it; wait for that run, or choose another file",
            )));
        }
        let bytes = format::read(&file).map_err(refusal)?;
        if encoding_rs::Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| !encoding.is_ascii_compatible())
        {
            return Err(refusal(Error::input(
                "it has been saved as UTF-16; convert it back to UTF-8 to resume",
            )));
        }
        let plan = Lines::new(&format::decode(&bytes)).and_then(|mut lines| lines.plan()).map_err(refusal)?;
        Ok(Self { file, path: path.into(), bytes, plan })
    }

    pub fn seed(&self) -> Option<u64> {
        self.plan.as_ref().map(|plan| plan.seed)
    }

    /// Reads what was played into `ledger`. The file is touched only once it is known to fit `plan`.
    pub fn resume<'a>(
        self,
        plan: &'a Plan,
        backends: &'a [&'a dyn Backend],
        run: &'a RunContext,
        ledger: &mut Ledger,
    ) -> Result<Writer<'a>> {
        let mut dependencies = Dependencies::default();
        let (kept, opening) = match &self.plan {
            None => (0, format::heading(plan)),
            Some(saved) => {
                let kept = self
                    .load(saved, plan, &mut dependencies, ledger)
                    .and_then(|kept| check_versions(&mut dependencies, plan, backends, run).map(|()| kept))
                    .map_err(|error| error.at(format_args!("cannot resume {}", self.path.display())))?;
                (kept, if self.bytes[..kept].ends_with(b"\n") { String::new() } else { "\n".into() })
            }
        };
        let mut writer = Writer {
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

    /// The length of the file without any torn last line.
    fn load(
        &self,
        saved: &Plan,
        plan: &Plan,
        dependencies: &mut Dependencies,
        ledger: &mut Ledger,
    ) -> Result<usize> {
        let mut fits = saved.check_same(plan);
        if fits.is_ok() && saved.shard != plan.shard {
            fits = Err(Error::input(format!("it holds shard {}, not {}", saved.shard, plan.shard)));
        }
        fits.map_err(|error| error.followed_by(REMEDY))?;
        let decoded = format::decode(&self.bytes);
        let mut lines = Lines::new(&decoded)?;
        lines.plan()?;
        lines.records(plan, dependencies, |pair, segment| ledger.add(pair, segment))?;
        if lines.next_run() {
            return Err(Error::input(
                "it holds several runs, joined; `rps report` reads that, but each resumes from its own file",
            ));
        }
        let last_line = || {
            self.bytes
                .trim_ascii_end()
                .iter()
                .rposition(|byte| b"\r\n".contains(byte))
                .map_or(0, |end| end + 1)
        };
        Ok(if lines.is_torn { last_line() } else { self.bytes.len() })
    }
}

/// An error unless all that the saved matches depended on is as it was.
fn check_versions(
    saved: &mut Dependencies,
    plan: &Plan,
    backends: &[&dyn Backend],
    run: &RunContext,
) -> Result<()> {
    for (player, name) in saved.names() {
        if let Some(version) = backends[player].version_of(&name, run) {
            saved
                .add(&Dependency { player, name, version }, plan)
                .map_err(|error| error.followed_by(REMEDY))?;
        }
    }
    Ok(())
}

pub struct Writer<'a> {
    file: File,
    path: PathBuf,
    plan: &'a Plan,
    backends: &'a [&'a dyn Backend],
    run: &'a RunContext,
    dependencies: Dependencies,
    unwritten_dependencies: Vec<Dependency>,
    unwritten: BTreeMap<usize, Segments>,
    written: Instant,
    synced: Instant,
    first_failure: Option<Error>,
}

impl Writer<'_> {
    pub fn add(&mut self, pair: usize, segment: Segment) -> Result<()> {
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
            // Writing on after half a line would bury the tear where it counts as damage.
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
            format_args!("{cause}. What is saved is safe; make room, and the same command resumes"),
        )
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        // The error that ended the run is the one to report.
        let _ = self.flush();
    }
}
