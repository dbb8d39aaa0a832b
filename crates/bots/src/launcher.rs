//! Starts bots for matches, and keeps a bounded pool of running Python hosts (see `python/host.rs`).

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::engine::{Blame, Cause, Fault, OrFault, RunContext, Seat};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Round};
use rps_lab_files::Scratch;

use super::executable::CommandProgram;
use super::external::ExternalBot;
use super::kind::{BotKind, WARM_HOSTS};
use super::python::Interpreter;
use super::python::host::{Host, Hosted};
use super::python::host_files;
use super::reads::{Reads, Written};
use super::seat::{BotSeat, Outset, Workplace};
use super::workspaces::Workspaces;
use crate::os::{
    Access, AccessHook, ChildProcess, Confinement, Sandbox, SpawnOptions, descriptor_limit, is_privileged,
    is_programs_fault,
};

/// Only this many of the most recently used hosts keep their idle supervisors.
const BUSY_HOSTS: usize = 8;

/// File descriptors to allow for each host: three for the host itself, and three for its matches.
const DESCRIPTORS_A_HOST: usize = 6;

/// Locked while its host starts, so that two threads do not both pay for the imports.
type Slot = Arc<Mutex<Option<Arc<Host>>>>;
type Started = io::Result<OrFault<(ChildProcess, Workplace)>>;

const KAGGLE_SLOW_MOVE: (Duration, &str) = (
    Duration::from_secs(1),
    "A move took over 1 second. On Kaggle, the time beyond 1 second a move may add up to only 60 seconds \
     in a match. Make the bot faster.",
);

#[derive(Default)]
pub struct Launcher {
    /// The most recently used comes last.
    hosts: Mutex<Vec<(Hosted, Slot)>>,
    /// Each bot's state, keyed by the `Debug` text of its kind and overrides, which is unique to the bot.
    known: Mutex<HashMap<String, Arc<BotState>>>,
    written: Written,
    scratch: Mutex<Option<Arc<Scratch>>>,
}

/// What a run keeps of one bot from match to match.
struct BotState {
    reads: Arc<Reads>,
    own_tree: PathBuf,
    sandbox: OnceLock<Result<Option<Sandbox>>>,
    has_started: AtomicBool,
    /// Of a bot that is a program. A Python host has its own.
    workspaces: OnceLock<Arc<Workspaces>>,
}

/// One start of one bot.
struct Launch<'a> {
    seeds: &'a [u32],
    known: &'a BotState,
    is_shielded: bool,
    sandbox: Option<&'a Sandbox>,
    run: &'a RunContext,
}

impl Launcher {
    fn known(&self, bot: &ExternalBot, run: &RunContext) -> Arc<BotState> {
        // OpenSpiel's bots share one host.
        let key = if matches!(bot.kind, BotKind::OpenSpiel(_)) {
            String::new()
        } else {
            format!("{:?}", (&bot.kind, &bot.overrides))
        };
        let new = || {
            let own_tree = bot.origin.own_tree();
            let reads = Arc::new(Reads::new(
                &bot.origin.home,
                bot.origin.is_sandboxed(run).then(|| own_tree.clone()),
                run.settings.saved_run.is_some(),
                self.written.clone(),
            ));
            for saved_run in run.settings.saved_run.iter().flat_map(std::path::absolute) {
                reads.observe(Access::Write(saved_run));
            }
            Arc::new(BotState {
                reads,
                own_tree,
                sandbox: OnceLock::new(),
                has_started: AtomicBool::new(false),
                workspaces: OnceLock::new(),
            })
        };
        self.known.lock().entry(key).or_insert_with(new).clone()
    }

    pub fn reads(&self, bot: &ExternalBot, run: &RunContext) -> Arc<Reads> {
        self.known(bot, run).reads.clone()
    }

    pub fn start(&self, bot: &ExternalBot, seeds: &[u32], run: &RunContext) -> Result<OrFault<BotSeat>> {
        let (kind, known) = (&bot.kind, self.known(bot, run));
        let sandbox = known.sandbox.get_or_init(|| bot.sandbox(run)).as_ref().map_err(Error::clone)?.as_ref();
        let outset = Outset { time: known.reads.now(), is_shielded: known.reads.is_shielded() };
        let launch = Launch { seeds, known: &known, is_shielded: outset.is_shielded, sandbox, run };
        let hosted = |kind: &str, file: Option<&_>| Hosted {
            kind: kind.into(),
            file: file.cloned(),
            member: bot.member.clone(),
            overrides: bot.overrides.clone(),
            own_tree: known.own_tree.clone(),
        };
        let started = match (kind, &bot.executable) {
            (_, Some(executable)) => self.spawn(executable, launch),
            (BotKind::Python(format, file), _) => {
                self.fork(python(kind)?, hosted(format.prefix(), Some(file)), "-", launch)
            }
            (BotKind::Function(convention, name, file), _) => {
                self.fork(python(kind)?, hosted(&convention.kind(name), Some(file)), "-", launch)
            }
            (BotKind::OpenSpiel(name), _) => {
                self.fork(python(kind)?, hosted("openspiel", None), name, launch)
            }
            (BotKind::Command(_), None) => unreachable!("`ExternalBot` gives every command an executable"),
        };
        run.check_cancelled()?;
        // Under Kaggle's rules the clock itself says whether a slow move is too slow.
        let slow_move_note =
            (kind.is_kaggle_agent() && run.settings.rules.is_standard()).then_some(KAGGLE_SLOW_MOVE);
        match (started, kind) {
            (Err(cause), _) => Err(Error::system(format!(
                "cannot start a bot: {cause}; check that the temporary folder has room and allows programs, or try fewer `jobs`"
            ))
            .about("jobs")),
            (Ok(Err(fault)), BotKind::OpenSpiel(_)) if fault.blame != Blame::Outside => {
                Err(Error::system(format!(
                    "OpenSpiel's bots need the Python package, and {} cannot load it ({}). \
                 Run `pip install open_spiel`, or name a Python that has it in RPS_PYTHON",
                    python(kind)?.path.display(),
                    fault.detail.lines().last().unwrap_or("")
                )))
            }
            (Ok(Err(fault)), _) => Ok(Err(fault)),
            (Ok(Ok((process, workplace))), _) => {
                let bot = BotSeat::new(process, workplace, bot.clone(), (known.reads.clone(), outset), run);
                Ok(Ok(bot.noting_slow_moves(slow_move_note)))
            }
        }
    }

    fn spawn(
        &self,
        executable: &CommandProgram,
        Launch { seeds, known, is_shielded, sandbox, run }: Launch,
    ) -> Started {
        let line = &executable.command;
        let is_watchable = sandbox.is_some() || !line.locate().is_ok_and(|program| is_privileged(&program));
        let mut workspaces = None;
        if sandbox.is_some() || is_watchable && !executable.is_typed_command {
            let scratch = self.scratch()?;
            let new = || Workspaces::new(scratch.path(), executable.layout(sandbox));
            workspaces = Some(known.workspaces.get_or_init(new));
        }
        let workspace = workspaces.map(Workspaces::lend).transpose()?;
        let mut command = workspace.as_ref().map_or_else(|| line.command(), |own| executable.command_in(own));
        command.env("RPS_ROUNDS", run.rounds().to_string()).env("RPS_SEED", seeds[0].to_string());
        if run.debugger.is_some() && executable.built.is_some() {
            // The C harness then flushes the bot's output after each line.
            command.env("RPS_WATCHED", "1");
        }
        command.envs(run.is_audit().then_some(("RPS_AUDITED", "1")));
        let reads = known.reads.clone();
        let access_hook: AccessHook = match workspaces {
            Some(workspaces) => workspaces.access_hook(&reads),
            None => Arc::new(move |access| {
                reads.observe(access);
                None
            }),
        };
        if !is_watchable {
            known.reads.observe(Access::Unwatched);
        }
        let confinement = sandbox.zip(workspace.as_ref()).map(|(sandbox, own)| Confinement {
            sandbox,
            folder: own.top(),
            is_host: false,
        });
        let memory_bytes = run.settings.bot_limits().memory_bytes();
        let options = SpawnOptions {
            memory_bytes,
            access_hook: is_watchable.then_some(access_hook),
            watches_lookups: run.settings.saved_run.is_some()
                || workspaces.is_some_and(|all| all.need_lookups()),
            is_shielded,
            confinement,
            ..SpawnOptions::default()
        };
        let is_copy =
            workspace.as_ref().is_some_and(|own| Path::new(command.get_program()).starts_with(own.top()));
        match ChildProcess::spawn(command, options, &run.settings.cancel) {
            // The original may be run, so it is the temporary folder that does not allow programs.
            Err(cause)
                if cause.kind() == io::ErrorKind::PermissionDenied && is_copy && line.locate().is_ok() =>
            {
                Err(cause)
            }
            // A program that we have just built fails to start only if the temporary folder does not allow programs.
            Err(cause) if is_programs_fault(&cause) && executable.built.is_none() => {
                // If the program started earlier in this run, or is now missing, something else has changed
                // it, so the bot is not to blame.
                let is_own = !known.has_started.load(Ordering::Relaxed) && line.locate().is_ok();
                let blame = if is_own { Blame::Unsure } else { Blame::Outside };
                let what = format!("cannot be started: {cause}; if it is a script, check its #! line");
                Ok(Err(Fault::new(Cause::Crash, what).blaming(blame)))
            }
            spawned => {
                known.has_started.store(true, Ordering::Relaxed);
                Ok(Ok((spawned?, Workplace::Own(workspace))))
            }
        }
    }

    fn fork(
        &self,
        python: &Interpreter,
        key: Hosted,
        name: &str,
        Launch { seeds, known, is_shielded, sandbox, run }: Launch,
    ) -> Started {
        let slot = self.slot(key.clone());
        let mut warm = slot.lock();
        let host = match warm.take().filter(|host| host.is_alive()) {
            Some(host) => host,
            None => match Host::start(python, &key, self.scratch()?, &known.reads, sandbox, &run.settings)? {
                Ok(host) => Arc::new(host),
                Err(fault) => return Ok(Err(fault)),
            },
        };
        *warm = Some(host.clone());
        drop(warm);
        match host.fork(name, seeds, is_shielded, run) {
            Err(cause)
                if matches!(cause.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) =>
            {
                Ok(Err(Fault::new(Cause::Crash, "lost its Python host process").blaming(Blame::Outside)))
            }
            forked => forked.map(|(process, lease)| Ok((process, Workplace::Hosted(lease)))),
        }
    }

    fn slot(&self, key: Hosted) -> Slot {
        let mut hosts = self.hosts.lock();
        let slot = hosts
            .iter()
            .position(|entry| entry.0 == key)
            .map_or_else(Slot::default, |index| hosts.remove(index).1);
        hosts.push((key, slot.clone()));
        if let Some(warm) = hosts.iter().nth_back(BUSY_HOSTS).and_then(|entry| entry.1.try_lock()) {
            warm.iter().for_each(|host| host.dismiss_idle_supervisors());
        }
        let evicted =
            (hosts.len() > WARM_HOSTS.min(descriptor_limit() / DESCRIPTORS_A_HOST)).then(|| hosts.remove(0));
        // Ending a host takes a moment, which other threads need not wait for.
        drop(hosts);
        drop(evicted);
        slot
    }

    fn scratch(&self) -> io::Result<Arc<Scratch>> {
        let mut kept = self.scratch.lock();
        let scratch = kept.take().map_or_else(|| host_files::unpack().map(Arc::new), Ok)?;
        Ok(kept.insert(scratch).clone())
    }
}

fn python(kind: &BotKind) -> Result<&'static Interpreter> {
    kind.interpreter()?.map_or_else(Interpreter::python3, Ok)
}

/// The seat of a bot that could not be started. It reports the fault in round 1, so that the opponent is
/// still asked for a move and can fail too.
pub struct NeverStarted(pub Fault);

impl Seat for NeverStarted {
    fn choose(&mut self, _: &mut [Move]) -> Result<Option<Fault>> {
        Ok(Some(self.0.clone()))
    }

    fn observe(&mut self, _: &[Round]) {}
}
