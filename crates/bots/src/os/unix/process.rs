//! A child's pipes, read and written under a deadline and in bounded memory.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rps_lab_core::cancel::Cancel;
use rps_lab_core::limits::SANDBOX_BYTES;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::cleanup::Lifeline;
use super::confine::confine;
use super::exit::Exit;
use super::family::state_and_parent;
use super::printed::{Printed, read_into};
use super::stopwatch::{Stopwatch, TICK};
use super::supervisor;
use super::watch::watch;
use crate::os::access::AccessHook;
use crate::os::sandbox::Confinement;

const LONGEST_LINE: usize = 2_000;
/// How long a child may stay stopped by a signal before we give up, since it may never be continued.
const LONGEST_STOP: Duration = Duration::from_secs(1);
const LONGEST_FLIGHT: Duration = Duration::from_secs(1);

/// The child's ends of a [`ChildProcess`].
pub struct ChildEnds {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
    pub lifeline: OwnedFd,
}

#[derive(Default)]
pub struct SpawnOptions<'a> {
    /// The child's stdin. If it is set, [`ChildProcess::send`] does not reach the child.
    pub stdin: Option<OwnedFd>,
    /// Whether its stderr goes where its stdout does.
    pub merges_stderr: bool,
    pub memory_bytes: Option<u64>,
    pub access_hook: Option<AccessHook>,
    /// Whether the access hook is also told of files that are only looked up, which slows the child a little.
    pub watches_lookups: bool,
    /// Whether the child ignores the catchable signals that end a process, such as `SIGTERM`.
    pub is_shielded: bool,
    pub confinement: Option<Confinement<'a>>,
}

/// Why a read gave nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadError {
    Closed,
    TimedOut,
    /// A signal has stopped the child, and nothing continues it.
    Stopped,
    Cancelled,
}

/// Receives a child's output as it arrives. Stream 0 is the pipe from [`ChildProcess::open_prints`], and
/// stream 1 is its stderr.
type Listener = Box<dyn Fn(usize, &[u8]) + Send>;

/// A running child process. Dropping this kills the child and all its descendants.
pub struct ChildProcess {
    stdin: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
    stderr: Printed,
    prints: Printed,
    listener: Option<Listener>,
    /// The time spent in `listener` since the last tick. It is not charged to the child.
    time_listening: Duration,
    lifeline: Lifeline,
    in_flight: Vec<OwnedFd>,
    /// The supervisor process, if it is our own child, which we must then reap.
    supervisor: Option<Child>,
    /// Input that is still to be written, because the child's pipe was full.
    unsent: VecDeque<u8>,
    is_input_complete: bool,
    unread: Vec<u8>,
    pid: Option<u32>,
    stopwatch: Stopwatch,
    cancel: Cancel,
}

impl ChildProcess {
    /// Creates the pipes for a child that another process, such as a Python host, will start.
    pub fn prepare(cancel: &Cancel) -> io::Result<(Self, ChildEnds)> {
        let ((childs_stdin, stdin), (stdout, childs_stdout), (stderr, childs_stderr)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        let [stdin, stdout, stderr]: [OwnedFd; 3] = [stdin.into(), stdout.into(), stderr.into()];
        for ours in [&stdin, &stdout, &stderr] {
            rustix::io::ioctl_fionbio(ours, true)?;
        }
        let (lifeline, childs_lifeline) = Lifeline::new()?;
        let process = Self {
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr: Printed::new(stderr),
            prints: Printed::default(),
            listener: None,
            time_listening: Duration::ZERO,
            lifeline,
            in_flight: Vec::new(),
            supervisor: None,
            unsent: VecDeque::new(),
            is_input_complete: false,
            unread: Vec::new(),
            pid: None,
            stopwatch: Stopwatch::default(),
            cancel: cancel.clone(),
        };
        let (stdin, stdout, stderr) = (childs_stdin.into(), childs_stdout.into(), childs_stderr.into());
        Ok((process, ChildEnds { stdin, stdout, stderr, lifeline: childs_lifeline.into() }))
    }

    /// Starts `command` under a supervisor process (see `supervisor.rs`).
    pub fn spawn(mut command: Command, options: SpawnOptions, cancel: &Cancel) -> io::Result<Self> {
        let SpawnOptions { stdin, merges_stderr, mut memory_bytes, mut access_hook, confinement, .. } =
            options;
        if let Some(Confinement { sandbox, folder, is_host }) = confinement {
            sandbox.set_environment(&mut command, folder);
            access_hook.get_or_insert_with(|| Arc::new(|_| None));
            // A host sets the limit in each of its children.
            memory_bytes = memory_bytes.or((!is_host).then_some(SANDBOX_BYTES));
        }
        let (mut process, child) = Self::prepare(cancel)?;
        command
            .env("PYTHONHASHSEED", "0")
            .stdin(stdin.unwrap_or(child.stdin))
            .stderr(if merges_stderr { child.stdout.try_clone()? } else { child.stderr })
            .stdout(child.stdout);
        supervisor::supervise(&mut command, child.lifeline.as_raw_fd(), memory_bytes);
        if options.is_shielded {
            supervisor::shield(&mut command);
        }
        confinement.map_or(Ok(()), |confinement| confine(&mut command, confinement))?;
        // Our child is the supervisor. A host is the supervisor's child, and the host's own supervisors, which
        // supervise its matches, are one level further down.
        let supervisor_depth = confinement.map(|confinement| if confinement.is_host { 2 } else { 0 });
        let _until_started = access_hook
            .map(|access_hook| watch(&mut command, access_hook, supervisor_depth, options.watches_lookups))
            .transpose()?;
        process.supervisor = Some(command.spawn()?);
        Ok(process)
    }

    /// Opens an extra pipe for what a bot prints, when its moves use a separate pipe. Returns the child's
    /// end.
    pub fn open_prints(&mut self) -> io::Result<OwnedFd> {
        let (ours, childs) = io::pipe()?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        self.prints = Printed::new(ours.into());
        Ok(childs.into())
    }

    /// Keeps our copies of sockets that are on their way to the child, until it answers.
    ///
    /// On macOS, a socket that is open only inside an undelivered message may be garbage-collected and
    /// emptied.
    pub fn hold_until_received(&mut self, sockets: Vec<OwnedFd>) {
        self.in_flight = sockets;
    }

    pub fn listen(&mut self, listener: Listener) {
        self.listener = Some(listener);
    }

    /// The child's process ID, once it is known.
    pub fn pid(&mut self) -> Option<u32> {
        self.pid = self.pid.or_else(|| {
            let supervisor = self.supervisor.as_ref()?.id();
            let children =
                std::fs::read_to_string(format!("/proc/{supervisor}/task/{supervisor}/children")).ok()?;
            children.split(' ').next()?.parse().ok()
        });
        self.pid
    }

    /// Records the process ID of a child that another process has started.
    pub fn set_pid(&mut self, pid: u32) {
        self.pid = Some(pid);
    }

    /// The time that the child has used so far. Deadlines are on this clock.
    pub fn clock(&self) -> Duration {
        self.stopwatch.own_time()
    }

    /// Adds to the child's clock some time that it ran while we were not waiting for it.
    pub fn charge(&mut self, time: Duration) {
        self.stopwatch.add(time);
    }

    /// Whether the child has written to its stdout or closed it. This is for a child that has answered in its
    /// mailbox.
    pub fn has_output(&mut self) -> bool {
        if self.stopwatch.is_due_for_audit() {
            let pid = self.pid();
            self.stopwatch.audit(pid, true);
        }
        !self.unread.is_empty() || self.poll(Duration::ZERO) || self.stdout.is_none()
    }

    pub fn tell_supervisor(&self, message: &[u8]) -> io::Result<()> {
        self.lifeline.socket().write_all(message)
    }

    /// Queues `bytes` for the child's stdin. It never blocks or fails: a child that stops reading is judged
    /// only by what it writes.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.flush();
    }

    fn flush(&mut self) {
        match self
            .stdin
            .as_ref()
            .map_or(Err(Errno::PIPE), |stdin| rustix::io::write(stdin, self.unsent.make_contiguous()))
        {
            Ok(written) => drop(self.unsent.drain(..written)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => self.unsent.clear(),
        }
        self.stdin.take_if(|_| self.is_input_complete && self.unsent.is_empty());
    }

    /// Closes stdin once the child has taken all the queued input, which may be more than a pipe holds.
    pub fn close_stdin_once_sent(&mut self) {
        self.is_input_complete = true;
        self.flush();
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }

    /// Closes stdin, stdout and stderr, and leaves the child running.
    pub fn close_pipes(&mut self) {
        self.close_stdin();
        (self.stdout, self.stderr.pipe) = (None, None);
    }

    /// Output that has arrived and not been taken as a line.
    pub fn unread(&self) -> &[u8] {
        &self.unread
    }

    /// Passes the next line to `take`. The last line needs no newline, and a line is cut at `LONGEST_LINE`
    /// bytes.
    pub fn read_line<T>(
        &mut self,
        deadline: Duration,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, ReadError> {
        let length = loop {
            match self.unread.iter().take(LONGEST_LINE).position(|&byte| byte == b'\n') {
                Some(newline) => break newline + 1,
                None if self.unread.len() >= LONGEST_LINE => break LONGEST_LINE,
                None => {}
            }
            match self.read_more(deadline) {
                Err(ReadError::Closed) if !self.unread.is_empty() => break self.unread.len(),
                other => other?,
            }
        };
        let taken = take(&self.unread[..length]);
        self.unread.drain(..length);
        Ok(taken)
    }

    /// Waits for more output, and meanwhile keeps stdin and stderr flowing.
    pub fn read_more(&mut self, deadline: Duration) -> Result<(), ReadError> {
        let mut since = Instant::now();
        while self.stdout.is_some() {
            let time_left = deadline.saturating_sub(self.clock());
            let has_output = self.poll(time_left.min(TICK));
            self.tick(&mut since, deadline, has_output);
            // Close our copies of the sockets, since they would hide that their receiver has died.
            if has_output || self.clock() > LONGEST_FLIGHT {
                self.in_flight.clear();
            }
            if has_output {
                return Ok(());
            }
            self.cancel.check_play().map_err(|_| ReadError::Cancelled)?;
            if self.stopwatch.time_stopped() > LONGEST_STOP {
                return Err(ReadError::Stopped);
            }
            if time_left.is_zero() && self.clock() >= deadline && self.stdout.is_some() {
                return Err(ReadError::TimedOut);
            }
        }
        Err(ReadError::Closed)
    }

    /// Whether any output came within `timeout`.
    fn poll(&mut self, timeout: Duration) -> bool {
        let Some(stdout) = &self.stdout else { return false };
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let pipes = [Some(stdout), self.stderr.pipe.as_ref(), self.prints.pipe.as_ref(), stdin];
        // macOS reports a descriptor that is listed twice only once, so the closed pipes are left out.
        let (mut events, mut count) = ([0; 4].map(|_| PollFd::new(stdout, PollFlags::IN)), 0);
        let places = [0, 1, 2, 3].map(|pipe| {
            events[count] = PollFd::new(pipes[pipe]?, if pipe == 3 { PollFlags::OUT } else { PollFlags::IN });
            count += 1;
            Some(count - 1)
        });
        // A failed poll reports no events, and the deadline still holds.
        let _ = poll(&mut events[..count], Timespec::try_from(timeout).ok().as_ref());
        let [has_output, has_errors, has_prints, has_room] =
            places.map(|place| place.is_some_and(|place| !events[place].revents().is_empty()));
        if has_errors || has_prints {
            self.read_printed();
        }
        if has_room {
            self.flush();
        }
        has_output && read_into::<4_096>(&mut self.stdout, &mut self.unread)
    }

    /// Adds the time since the last tick, `since`, to the child's clock.
    fn tick(&mut self, since: &mut Instant, deadline: Duration, has_answered: bool) {
        let now = Instant::now();
        let waited = now - std::mem::replace(since, now);
        self.stopwatch.add(waited.saturating_sub(std::mem::take(&mut self.time_listening)));
        if self.stopwatch.is_due_for_audit() || self.clock() >= deadline {
            let pid = self.pid();
            self.stopwatch.audit(pid, has_answered);
        }
    }

    /// Whether anything had arrived on stderr, or among its prints.
    fn read_printed(&mut self) -> bool {
        let mut found = false;
        for (stream, printed) in [&mut self.prints, &mut self.stderr].into_iter().enumerate() {
            found |= printed.read(|bytes| {
                if let Some(listener) = &self.listener {
                    let began = Instant::now();
                    listener(stream, bytes);
                    self.time_listening += began.elapsed();
                }
            });
        }
        found
    }

    fn read_all_printed(&mut self) {
        /// Enough reads to empty a full pipe. The limit matters if some process keeps writing.
        const MOST_READS: usize = 16;
        (0..MOST_READS).find(|_| !self.read_printed());
        self.time_listening = Duration::ZERO;
    }

    /// Reads the child's output until the child blocks, so that none of it is left over for its next turn.
    pub fn catch_up(&mut self) {
        const LONGEST_WAIT: Duration = Duration::from_millis(50);
        let began = Instant::now();
        while self.pid().is_some_and(is_running) && began.elapsed() < LONGEST_WAIT {
            self.read_printed();
            std::thread::sleep(Duration::from_micros(20));
        }
        self.read_all_printed();
    }

    pub fn has_ended(&self) -> bool {
        self.lifeline.has_ended(Duration::ZERO)
    }

    /// Gives the child `grace` to exit, then ends it.
    pub fn end(&mut self, grace: Duration) -> Exit {
        self.in_flight.clear();
        let (deadline, mut since) = (self.clock() + grace, Instant::now());
        let mut exited = self.has_ended();
        while !exited
            && self.clock() < deadline
            && self.stopwatch.time_stopped() < LONGEST_STOP
            && !self.cancel.is_cancelled()
        {
            self.read_printed();
            exited = self.lifeline.has_ended(Duration::from_millis(2));
            self.tick(&mut since, deadline, exited);
        }
        let status = self.lifeline.cut();
        self.read_all_printed();
        match status {
            _ if !exited => Exit::StillRunning,
            Some(status) => Exit::Status(ExitStatus::from_raw(status)),
            None => Exit::SupervisorLost,
        }
    }

    /// The last lines of stderr, safe to show.
    pub fn stderr_tail(&self) -> String {
        self.stderr.tail()
    }

    /// The last lines from the pipe of [`ChildProcess::open_prints`], safe to show.
    pub fn prints_tail(&self) -> String {
        self.prints.tail()
    }
}

/// Whether process `pid` is running or ready to run. Always false except on Linux.
fn is_running(pid: u32) -> bool {
    state_and_parent(pid).is_some_and(|(state, _)| state == 'R')
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        self.in_flight.clear();
        self.lifeline.cut();
        if let Some(mut supervisor) = self.supervisor.take() {
            // The supervisor has finished by now, unless a signal has stopped it.
            let _ = supervisor.kill();
            let _ = supervisor.wait();
        }
    }
}

/// Whether a failure to start lies with the program, rather than with this machine's resources.
pub fn is_programs_fault(error: &io::Error) -> bool {
    const CAUSES: [Errno; 6] =
        [Errno::NOENT, Errno::ACCESS, Errno::NOEXEC, Errno::NOTDIR, Errno::TXTBSY, Errno::TOOBIG];
    Errno::from_io_error(error).is_some_and(|errno| CAUSES.contains(&errno))
}
