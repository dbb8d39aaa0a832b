//! The Python host: a long-lived process that does one bot's imports once, so that each match starts quickly.
//!
//! The host forks supervisors. Each supervisor forks a fresh copy of the bot for each
//! match, and kills the bot's processes afterwards.
//!
//! The other side is `rps_host/server.py`.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::engine::{Blame, Cause, Fault, OrFault, RunContext};
use rps_lab_core::limits::SANDBOX_BYTES;
use rps_lab_core::settings::Settings;
use rps_lab_files::Scratch;

use super::interpreter::Interpreter;
use super::staged::Staged;
use crate::os::{
    Access, Channel, ChildProcess, Confinement, Mailbox, OwnedFd, PrivatePaths, ReadError, Sandbox,
    SpawnOptions, ignore_interrupts, narrower_rules,
};
use crate::reads::Reads;
use crate::workspace::{Copying, Layout, Workspace};
use crate::workspaces::{LentWorkspace, Workspaces};

const BOOTSTRAP: &str = "import sys; sys.path[:] = [sys.argv.pop(1)] + [p for p in sys.path if p]; \
                         from rps_host import server; del sys.path[0]; server.serve(*sys.argv[1:])";

/// These default to 1, because a library's worker threads do not survive a fork, and the matches already use
/// every core.
const THREAD_POOLS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];

/// Many OpenSpiel bots play at once, each with large tables, and they are faster on huge pages. glibc
/// requests huge pages only when its heap grows by at least one such page, so these settings keep the tables
/// in the heap and make it grow 4 MB at a time.
const HUGE_PAGES: &str =
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:glibc.malloc.top_pad=4194304";

/// How many idle supervisors a host keeps for later matches. Forking a supervisor costs as much as forking the bot.
const IDLE_SUPERVISORS: usize = 2;

/// The bot that a host plays. Bots that differ in any of these fields get separate hosts.
#[derive(Clone, PartialEq, Eq)]
pub struct Hosted {
    /// A prefix such as `kaggle`.
    pub kind: String,
    /// The bot's file. OpenSpiel's bots have none.
    pub file: Option<PathBuf>,
    /// For a notebook, the file in it that the user chose to play, if any.
    pub member: Option<PathBuf>,
    pub overrides: Vec<String>,
    /// The folder that holds all of the bot.
    pub own_tree: PathBuf,
}

pub struct Host {
    process: Mutex<ChildProcess>,
    requests: Channel,
    bot: Option<Staged>,
    workspaces: Arc<Workspaces>,
    idle_supervisors: Mutex<Vec<Supervisor>>,
    is_sandboxed: bool,
    /// Holds the staged bot and each match's directory. A sandboxed host can write nowhere else.
    _folder: tempfile::TempDir,
    _scratch: Arc<Scratch>,
}

/// A supervisor process forked by the host. It runs one match at a time, and each match inherits its mailbox.
struct Supervisor {
    orders: Channel,
    mailbox: Mailbox,
}

/// Reserves a supervisor and a working directory for one match, and keeps their host alive.
pub struct Lease {
    supervisor: Option<Supervisor>,
    workspace: LentWorkspace,
    host: Arc<Host>,
}

impl Host {
    pub fn start(
        interpreter: &Interpreter,
        Hosted { kind, file, member, overrides, own_tree }: &Hosted,
        scratch: Arc<Scratch>,
        reads: &Arc<Reads>,
        sandbox: Option<&Sandbox>,
        settings: &Settings,
    ) -> io::Result<OrFault<Self>> {
        // rps reads the file for the bot, so the access hook would not see that read unless it is told.
        file.iter().for_each(|file| reads.observe(Access::Read(file.into())));
        let began = reads.now();
        let folder = tempfile::tempdir_in(scratch.path())?;
        let bot =
            file.as_ref().map(|file| Staged::new(file, member.as_deref(), folder.path())).transpose()?;
        let mut command = Command::new(&interpreter.path);
        command
            .args(["-B", "-c", BOOTSTRAP])
            .arg(scratch.path())
            .arg(kind)
            .args(bot.iter().flat_map(|bot| [&bot.file, &bot.decoded]))
            .args(overrides);
        command.envs(THREAD_POOLS.map(|name| (name, std::env::var_os(name).unwrap_or("1".into()))));
        command.env("PYTHONIOENCODING", "utf-8:backslashreplace").env_remove("PYTHONUNBUFFERED");
        // On macOS, a process that was forked after a library has started a thread would otherwise abort.
        command.env("OBJC_DISABLE_INITIALIZE_FORK_SAFETY", "YES");
        if kind == "openspiel" && std::env::var_os("GLIBC_TUNABLES").is_none() {
            command.env("GLIBC_TUNABLES", HUGE_PAGES);
        }
        // Python would turn an interrupt into an exception while it starts, and that would look like a crash.
        // The host gives the signal its usual effect once it runs.
        ignore_interrupts(&mut command);
        let (requests, hosts_end) = Channel::new()?;
        let mut sandbox = sandbox.cloned();
        if let Some(sandbox) = &mut sandbox {
            sandbox.allow(&scratch.path().join("rps_host"), &PrivatePaths::default());
            sandbox.allow_listing(scratch.path());
            sandbox.allow(folder.path(), &PrivatePaths::default());
            command.current_dir(folder.path());
        }
        let layout = match &bot {
            Some(bot) => bot.layout(own_tree, Copying::suited_to(sandbox.as_ref())),
            None => Layout {
                place: "/".into(),
                originals: Vec::new(),
                others: Vec::new(),
                copying: Copying::Never,
            },
        };
        let workspaces = Workspaces::new(folder.path(), layout);
        let confinement =
            sandbox.as_ref().map(|sandbox| Confinement { sandbox, folder: folder.path(), is_host: true });
        let options = SpawnOptions {
            stdin: Some(hosts_end),
            access_hook: Some(workspaces.access_hook(reads)),
            watches_lookups: settings.saved_run.is_some() || workspaces.need_lookups(),
            confinement,
            ..SpawnOptions::default()
        };
        let mut process = ChildProcess::spawn(command, options, &settings.cancel)?;
        let limits = settings.bot_limits();
        let deadline = limits.start_time;
        // Skip other lines: Python's site customisations may print before the host redirects its stdout.
        let failure = loop {
            match process.read_line(deadline, |line| line.ends_with(b"rps-host-ready\n")) {
                Ok(true) => break None,
                Ok(false) if process.clock() < deadline => {}
                other => break Some(other.err().unwrap_or(ReadError::TimedOut)),
            }
        };
        if let Some(failure) = failure {
            let exit = process.end(Duration::from_secs((failure == ReadError::Closed).into()));
            let (cause, what, blame) = match failure {
                ReadError::Closed => {
                    (Cause::Crash, "Python ended during its imports".into(), reads.blame_for(exit, began))
                }
                ReadError::Stopped => {
                    (Cause::Timeout, "was stopped by a signal".into(), reads.blame_for_signal(began))
                }
                ReadError::TimedOut | ReadError::Cancelled => {
                    let what = format!("its imports took over {:?}; raise --start-time", limits.start_time);
                    (Cause::Timeout, what, Blame::Player)
                }
            };
            return Ok(Err(Fault::new(cause, format!("{what}\n{}", process.stderr_tail())).blaming(blame)));
        }
        process.close_pipes();
        Ok(Ok(Self {
            process: Mutex::new(process),
            requests,
            bot,
            workspaces,
            idle_supervisors: Mutex::default(),
            is_sandboxed: sandbox.is_some(),
            _folder: folder,
            _scratch: scratch,
        }))
    }

    pub fn is_alive(&self) -> bool {
        !self.process.lock().has_ended()
    }

    pub fn dismiss_idle_supervisors(&self) {
        self.idle_supervisors.lock().clear();
    }

    /// Forks a player for a match with each of `seeds`. `name` picks among OpenSpiel's bots.
    pub fn fork(
        self: Arc<Self>,
        name: &str,
        seeds: &[u32],
        is_shielded: bool,
        run: &RunContext,
    ) -> io::Result<(ChildProcess, Lease)> {
        let settings = &run.settings;
        let workspace = self.workspaces.lend()?;
        let (mut process, child) = ChildProcess::prepare(&settings.cancel)?;
        let memory =
            settings.bot_limits().memory_bytes().unwrap_or(if self.is_sandboxed { SANDBOX_BYTES } else { 0 });
        let rules = self.is_sandboxed.then(|| narrower_rules(workspace.top())).transpose()?.flatten();
        let seeds = Vec::from_iter(seeds.iter().map(u32::to_string)).join(",");
        let modes = [
            ("sandboxed", rules.is_some()),
            ("watched", run.debugger.is_some()),
            ("audited", run.is_audit()),
            ("shielded", is_shielded),
        ];
        let modes =
            Vec::from_iter(modes.into_iter().filter_map(|(mode, is_on)| is_on.then_some(mode))).join(",");
        let request = format!("{name} {seeds} {} {memory} {modes} ", settings.match_length());
        process.tell_supervisor(
            &[request.as_bytes(), workspace.path().as_os_str().as_encoded_bytes()].concat(),
        )?;
        let ends = [child.lifeline, child.stdin, child.stdout, process.open_prints()?, child.stderr];
        let send_pipes = |supervisor: Supervisor| {
            supervisor.mailbox.clear();
            ends.iter().chain(&rules).try_for_each(|end| supervisor.orders.send(end)).map(|()| supervisor)
        };
        let idle = self.idle_supervisors.lock().pop();
        let mut sockets = Vec::new();
        let supervisor = match idle.and_then(|idle| send_pipes(idle).ok()) {
            Some(supervisor) => supervisor,
            None => send_pipes(self.new_supervisor(&mut sockets)?)?,
        };
        let [lifeline, ..] = ends;
        sockets.push(lifeline);
        process.hold_until_received(sockets);
        Ok((process, Lease { supervisor: Some(supervisor), workspace, host: self }))
    }

    /// Asks the host to fork a supervisor. The socket that is sent to the host for it is added to `sent`.
    fn new_supervisor(&self, sent: &mut Vec<OwnedFd>) -> io::Result<Supervisor> {
        let ((orders, supervisors_end), (mailbox, file)) = (Channel::new()?, Mailbox::new()?);
        orders.send(&file)?;
        self.requests.send(&supervisors_end)?;
        sent.push(supervisors_end);
        Ok(Supervisor { orders, mailbox })
    }
}

impl Lease {
    pub fn mailbox(&self) -> Option<&Mailbox> {
        self.supervisor.as_ref().map(|supervisor| &supervisor.mailbox)
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Removes the working directory's random name from `text`, so that a repeated run gives an identical
    /// report.
    pub fn anonymise(&self, text: &str) -> String {
        let text = self.host.bot.as_ref().map_or(text.into(), |bot| bot.anonymise(text));
        self.workspace.anonymise(&text)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // A supervisor sends one byte once it has cleaned up. Without that byte it may have been killed or
        // stopped, so it is not reused.
        let mut idle = self.host.idle_supervisors.lock();
        if idle.len() < IDLE_SUPERVISORS {
            idle.extend(self.supervisor.take().filter(|supervisor| supervisor.orders.take_byte()));
        }
    }
}
