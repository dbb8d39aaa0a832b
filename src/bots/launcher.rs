//! Starts bots for matches, and keeps a bounded pool of warm Python hosts for the run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::python::host::{self, Host};
use super::{Bot, Interpreter, Program};
use crate::engine::{Cause, Fault};
use crate::error::{Error, Result};
use crate::os::CommandLine;
use crate::os::Scratch;
use crate::os::{Process, is_programs_fault};
use crate::settings::Settings;

/// Hosts kept between matches. The one that has waited longest makes room.
pub const WARM_HOSTS: usize = 32;
/// Only the hosts used last keep idle wardens.
const BUSY_HOSTS: usize = 8;

/// Locked while its host starts, so that two threads do not both pay for the imports.
type Slot = Arc<Mutex<Option<Arc<Host>>>>;
type Key = (&'static str, Option<PathBuf>);
type Started<T> = io::Result<std::result::Result<T, Fault>>;

pub struct Launcher {
    settings: Settings,
    /// The most recently used comes last.
    hosts: Mutex<Vec<(Key, Slot)>>,
    scratch: Mutex<Option<Arc<Scratch>>>,
}

impl Launcher {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), hosts: Mutex::default(), scratch: Mutex::default() }
    }

    /// The outer error is ours, and ends the run; the inner fault is the bot's, and is a result.
    pub fn start(&self, program: &Program, seed: u32) -> Result<std::result::Result<Bot, Fault>> {
        let started = match program {
            Program::Command(command) => self.spawn(command, seed),
            Program::Python(format, file) => {
                self.fork(python(program)?, format.prefix(), Some(file), "-", seed)
            }
            Program::OpenSpiel(name) => self.fork(python(program)?, "openspiel", None, name, seed),
        };
        self.check_cancelled()?;
        match (started, program) {
            (Err(cause), _) => Err(Error::system(format!(
                "cannot start a bot: {cause}; check that the temporary folder has room, or try fewer --jobs"
            ))),
            (Ok(Err(fault)), Program::OpenSpiel(_)) => Err(Error::system(format!(
                "OpenSpiel's bots need the Python package, and {} cannot load it ({}). \
                 Run `pip install open_spiel`, or name a Python that has it in RPS_PYTHON",
                python(program)?.path.display(),
                fault.detail.lines().last().unwrap_or("")
            ))),
            (Ok(started), _) => Ok(started),
        }
    }

    pub fn cancel(&self) -> &crate::cancel::Cancel {
        &self.settings.cancel
    }

    pub fn check_cancelled(&self) -> Result<()> {
        self.settings.cancel.check_play()
    }

    fn spawn(&self, command: &CommandLine, seed: u32) -> Started<Bot> {
        let mut command = command.command();
        command.env("RPS_ROUNDS", self.settings.rounds.to_string()).env("RPS_SEED", seed.to_string());
        match Process::spawn(command, None, self.settings.bot_limits().memory_bytes(), &self.settings.cancel)
        {
            Err(cause) if is_programs_fault(&cause) => Ok(Err(Fault::new(
                Cause::Crash,
                &format!("cannot be started: {cause}; if it is a script, check its #! line"),
                "",
            ))),
            spawned => Ok(Ok(Bot::new(spawned?, None, self.settings.bot_limits()))),
        }
    }

    fn fork(
        &self,
        python: &Interpreter,
        format: &'static str,
        file: Option<&Path>,
        name: &str,
        seed: u32,
    ) -> Started<Bot> {
        let slot = self.slot((format, file.map(Path::to_owned)));
        let mut warm = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let host = match warm.take().filter(|host| host.is_alive()) {
            Some(host) => host,
            None => match Host::start(python, format, file, self.scratch()?, &self.settings)? {
                Ok(host) => Arc::new(host),
                Err(fault) => return Ok(Err(fault)),
            },
        };
        *warm = Some(host.clone());
        drop(warm);
        let (process, lease) = host.fork(name, seed, &self.settings)?;
        Ok(Ok(Bot::new(process, Some(lease), self.settings.bot_limits())))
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
        let evicted = (hosts.len() > WARM_HOSTS).then(|| hosts.remove(0));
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
