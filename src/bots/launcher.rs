//! Starts bots for matches, and keeps a bounded pool of warm Python hosts for the run.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::bot::Bot;
use super::program::{Program, WARM_HOSTS};
use super::python::host::{self, Host, Lease};
use super::python::{Interpreter, PythonFormat};
use super::reads::{Reads, Written};
use crate::engine::{Blame, Cause, Fault, RunContext, Seat};
use crate::error::{Error, Result};
use crate::game::{Move, Round};
use crate::os::{
    Access, CommandLine, Process, Scratch, SpawnOptions, descriptor_limit, is_privileged, is_programs_fault,
};

/// Only the hosts used last keep idle wardens.
const BUSY_HOSTS: usize = 8;

/// A host holds three, and the matches need as many again.
const DESCRIPTORS_A_HOST: usize = 6;

/// Locked while its host starts, so that two threads do not both pay for the imports.
type Slot = Arc<Mutex<Option<Arc<Host>>>>;
type Key = (&'static str, Option<PathBuf>);
/// The outer error is ours, and ends the run; the inner fault is the bot's, and is a result.
type Started = io::Result<std::result::Result<(Process, Option<Lease>), Fault>>;

const KAGGLE_SLOW_MOVE: (Duration, &str) = (
    Duration::from_secs(1),
    "A move took over 1 second. Kaggle allows a match only 60 seconds beyond that in all. Make it faster.",
);

#[derive(Default)]
pub struct Launcher {
    /// The most recently used comes last.
    hosts: Mutex<Vec<(Key, Slot)>>,
    scratch: Mutex<Option<Arc<Scratch>>>,
    /// By the bot's `Debug` form, which tells any two apart.
    reads: Mutex<HashMap<String, Arc<Reads>>>,
    written: Written,
    has_started: Mutex<HashSet<PathBuf>>,
}

impl Launcher {
    pub fn reads(&self, program: &Program) -> Arc<Reads> {
        let key =
            if matches!(program, Program::OpenSpiel(_)) { String::new() } else { format!("{program:?}") };
        let mut reads = self.reads.lock().unwrap_or_else(PoisonError::into_inner);
        reads
            .entry(key)
            .or_insert_with(|| Arc::new(Reads::new(&program.home(), self.written.clone())))
            .clone()
    }

    pub fn start(&self, program: &Program, seeds: &[u32], run: &RunContext) -> Result<Box<dyn Seat>> {
        let reads = self.reads(program);
        let began = reads.now();
        let started = match program {
            Program::Command(command) => self.spawn(command, seeds[0], &reads, run),
            Program::Python(format, file) => {
                self.fork(python(program)?, (format.prefix(), Some(file.clone())), "-", seeds, &reads, run)
            }
            Program::OpenSpiel(name) => {
                self.fork(python(program)?, ("openspiel", None), name, seeds, &reads, run)
            }
        };
        run.check_cancelled()?;
        let slow_move_note =
            matches!(program, Program::Python(PythonFormat::Kaggle, _)).then_some(KAGGLE_SLOW_MOVE);
        match (started, program) {
            (Err(cause), _) => Err(Error::system(format!(
                "cannot start a bot: {cause}; check that the temporary folder has room, or try fewer `jobs`"
            ))
            .about("jobs")),
            (Ok(Err(fault)), Program::OpenSpiel(_)) if fault.blame != Blame::Outside => {
                Err(Error::system(format!(
                    "OpenSpiel's bots need the Python package, and {} cannot load it ({}). \
                 Run `pip install open_spiel`, or name a Python that has it in RPS_PYTHON",
                    python(program)?.path.display(),
                    fault.detail.lines().last().unwrap_or("")
                )))
            }
            (Ok(Err(fault)), _) => Ok(Box::new(NeverStarted(fault))),
            (Ok(Ok((process, lease))), _) => {
                Ok(Box::new(Bot::new(process, lease, (reads, began), run).noting_slow_moves(slow_move_note)))
            }
        }
    }

    fn spawn(&self, line: &CommandLine, seed: u32, reads: &Arc<Reads>, run: &RunContext) -> Started {
        let mut command = line.command();
        command.env("RPS_ROUNDS", run.rounds().to_string()).env("RPS_SEED", seed.to_string());
        let mut watcher = Some(reads.watcher());
        if line.locate().is_ok_and(|program| is_privileged(&program)) {
            watcher.take().inspect(|watcher| watcher(Access::Unwatched));
        }
        let options =
            SpawnOptions { stdin: None, memory_bytes: run.settings.bot_limits().memory_bytes(), watcher };
        let spawned = Process::spawn(command, options, &run.settings.cancel);
        let mut has_started = self.has_started.lock().unwrap_or_else(PoisonError::into_inner);
        match spawned {
            Err(cause) if is_programs_fault(&cause) => {
                // One that has started before, or is no longer there, has been changed under us.
                let is_own = !has_started.contains(&line.program) && line.locate().is_ok();
                let what = format!("cannot be started: {cause}; if it is a script, check its #! line");
                Ok(Err(Fault::new(Cause::Crash, what).blaming(if is_own {
                    Blame::Unsure
                } else {
                    Blame::Outside
                })))
            }
            spawned => {
                has_started.insert(line.program.clone());
                Ok(Ok((spawned?, None)))
            }
        }
    }

    fn fork(
        &self,
        python: &Interpreter,
        key: Key,
        name: &str,
        seeds: &[u32],
        reads: &Arc<Reads>,
        run: &RunContext,
    ) -> Started {
        let slot = self.slot(key.clone());
        let mut warm = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let host = match warm.take().filter(|host| host.is_alive()) {
            Some(host) => host,
            None => {
                match Host::start(python, key.0, key.1.as_deref(), self.scratch()?, reads, &run.settings)? {
                    Ok(host) => Arc::new(host),
                    Err(fault) => return Ok(Err(fault)),
                }
            }
        };
        *warm = Some(host.clone());
        drop(warm);
        match host.fork(name, seeds, &run.settings) {
            Err(cause)
                if matches!(cause.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) =>
            {
                Ok(Err(Fault::new(Cause::Crash, "lost the Python that starts it").blaming(Blame::Outside)))
            }
            forked => forked.map(|(process, lease)| Ok((process, Some(lease)))),
        }
    }

    fn slot(&self, key: Key) -> Slot {
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = hosts
            .iter()
            .position(|entry| entry.0 == key)
            .map_or_else(Slot::default, |index| hosts.remove(index).1);
        hosts.push((key, slot.clone()));
        if let Some(Ok(warm)) = hosts.iter().nth_back(BUSY_HOSTS).map(|entry| entry.1.try_lock()) {
            warm.iter().for_each(|host| host.dismiss_idle_wardens());
        }
        let evicted =
            (hosts.len() > WARM_HOSTS.min(descriptor_limit() / DESCRIPTORS_A_HOST)).then(|| hosts.remove(0));
        // Ending a host takes a moment, which other threads need not wait for.
        drop(hosts);
        drop(evicted);
        slot
    }

    fn scratch(&self) -> io::Result<Arc<Scratch>> {
        let mut kept = self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let scratch = kept.take().map_or_else(|| host::unpack().map(Arc::new), Ok)?;
        Ok(kept.insert(scratch).clone())
    }
}

fn python(program: &Program) -> Result<&'static Interpreter> {
    program.interpreter()?.map_or_else(Interpreter::python3, Ok)
}

/// It fails in round 1, so that its opponent is asked for a move too.
struct NeverStarted(Fault);

impl Seat for NeverStarted {
    fn choose(&mut self, _: &mut [Move]) -> Result<Option<Fault>> {
        Ok(Some(self.0.clone()))
    }

    fn observe(&mut self, _: &[Round]) {}
}
