//! A child's pipes, read and written under a deadline and in bounded memory.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::cleanup::Lifeline;
use super::confine::confine;
use super::exit::Exit;
use super::stopwatch::{Stopwatch, TICK};
use super::warden;
use super::watch::watch;
use crate::cancel::Cancel;
use crate::limits::SANDBOX_BYTES;
use crate::os::access::Watcher;
use crate::os::sandbox::Confinement;
use crate::text::printable;

const STDERR_BYTES_KEPT: usize = 2_000;
const STDERR_LINES_KEPT: usize = 12;
const LONGEST_LINE: usize = 2_000;
/// A child that stays stopped while we run may never be continued.
const LONGEST_STOP: Duration = Duration::from_secs(1);

/// The child's ends of a [`Process`].
pub struct ChildEnds {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
    pub lifeline: OwnedFd,
}

#[derive(Default)]
pub struct SpawnOptions<'a> {
    /// Read from this, rather than from [`Process::send`].
    pub stdin: Option<OwnedFd>,
    /// Whether its stderr goes where its stdout does.
    pub merges_stderr: bool,
    pub memory_bytes: Option<u64>,
    pub watcher: Option<Watcher>,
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

/// Dropping it ends the child and all its descendants.
pub struct Process {
    stdin: Option<OwnedFd>,
    stdout: Option<OwnedFd>,
    stderr: Option<OwnedFd>,
    lifeline: Lifeline,
    /// Set when the warden is our own child, which we must reap.
    warden: Option<Child>,
    /// What a child that does not read has left unsent.
    unsent: VecDeque<u8>,
    unread: Vec<u8>,
    stderr_tail: Vec<u8>,
    pid: Option<u32>,
    stopwatch: Stopwatch,
    cancel: Cancel,
}

impl Process {
    /// Pipes for a child that somebody else will start.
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
            stderr: Some(stderr),
            lifeline,
            warden: None,
            unsent: VecDeque::new(),
            unread: Vec::new(),
            stderr_tail: Vec::new(),
            pid: None,
            stopwatch: Stopwatch::default(),
            cancel: cancel.clone(),
        };
        let (stdin, stdout, stderr) = (childs_stdin.into(), childs_stdout.into(), childs_stderr.into());
        Ok((process, ChildEnds { stdin, stdout, stderr, lifeline: childs_lifeline.into() }))
    }

    /// Starts `command` under a warden.
    pub fn spawn(mut command: Command, options: SpawnOptions, cancel: &Cancel) -> io::Result<Self> {
        let SpawnOptions { stdin, merges_stderr, mut memory_bytes, mut watcher, confinement } = options;
        if let Some(Confinement { sandbox, folder, is_host }) = confinement {
            sandbox.set_environment(&mut command, folder);
            watcher.get_or_insert_with(|| Arc::new(drop));
            // A host sets the limit in each of its children.
            memory_bytes = memory_bytes.or((!is_host).then_some(SANDBOX_BYTES));
        }
        let (mut process, child) = Self::prepare(cancel)?;
        command
            .env("PYTHONHASHSEED", "0")
            .stdin(stdin.unwrap_or(child.stdin))
            .stderr(if merges_stderr { child.stdout.try_clone()? } else { child.stderr })
            .stdout(child.stdout);
        warden::guard(&mut command, child.lifeline.as_raw_fd(), memory_bytes);
        confinement.map_or(Ok(()), |confinement| confine(&mut command, confinement))?;
        // Below our child, the warden, comes the host, and below that its own wardens.
        let warden_depth = confinement.map(|confinement| if confinement.is_host { 2 } else { 0 });
        let _until_started = watcher.map(|watcher| watch(&mut command, watcher, warden_depth)).transpose()?;
        process.warden = Some(command.spawn()?);
        Ok(process)
    }

    /// The child's number, once it is known.
    pub fn pid(&mut self) -> Option<u32> {
        self.pid = self.pid.or_else(|| {
            let warden = self.warden.as_ref()?.id();
            let children = std::fs::read_to_string(format!("/proc/{warden}/task/{warden}/children")).ok()?;
            children.split(' ').next()?.parse().ok()
        });
        self.pid
    }

    /// For a child that somebody else has started.
    pub fn set_pid(&mut self, pid: u32) {
        self.pid = Some(pid);
    }

    /// The child's own time so child. Deadlines are on this clock.
    pub fn clock(&self) -> Duration {
        self.stopwatch.own_time()
    }

    /// For time that the child had while we did not wait on it.
    pub fn charge(&mut self, time: Duration) {
        self.stopwatch.add(time);
    }

    pub fn tell_warden(&self, message: &[u8]) -> io::Result<()> {
        self.lifeline.socket().write_all(message)
    }

    /// Never blocks or fails: whether a child that stops reading is at fault shows in what it writes.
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
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
        self.unsent.clear();
    }

    /// For a child that has no more to say, but is to live on.
    pub fn close_pipes(&mut self) {
        self.close_stdin();
        (self.stdout, self.stderr) = (None, None);
    }

    /// Output that has arrived and not been taken as a line.
    pub fn unread(&self) -> &[u8] {
        &self.unread
    }

    /// The next line, given to `take`. A last line needs no newline, and an endless one is cut.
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
        let mut events = [
            PollFd::new(stdout, PollFlags::IN),
            PollFd::new(self.stderr.as_ref().unwrap_or(stdout), PollFlags::IN),
            PollFd::new(stdin.unwrap_or(stdout), PollFlags::OUT),
        ];
        let watched = if stdin.is_some() { 3 } else { 2 };
        // A failed poll reports no events, and the deadline still holds.
        let _ = poll(&mut events[..watched], Timespec::try_from(timeout).ok().as_ref());
        let [has_output, has_errors, has_room] = events.map(|event| !event.revents().is_empty());
        if has_errors {
            self.read_stderr();
        }
        if has_room {
            self.flush();
        }
        has_output && read_into::<4_096>(&mut self.stdout, &mut self.unread)
    }

    /// Puts the time `since` the last tick on the clock.
    fn tick(&mut self, since: &mut Instant, deadline: Duration, has_answered: bool) {
        let now = Instant::now();
        self.stopwatch.add(now - std::mem::replace(since, now));
        if self.stopwatch.is_due_for_audit() || self.clock() >= deadline {
            let pid = self.pid();
            self.stopwatch.audit(pid, has_answered);
        }
    }

    fn read_stderr(&mut self) -> bool {
        let found = read_into::<65_536>(&mut self.stderr, &mut self.stderr_tail);
        self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_BYTES_KEPT));
        found
    }

    pub fn has_ended(&self) -> bool {
        self.lifeline.has_ended(Duration::ZERO)
    }

    /// Gives the child `grace` to exit, then ends it.
    pub fn end(&mut self, grace: Duration) -> Exit {
        /// A pipe holds at most this many reads, should anything have escaped to keep writing.
        const LAST_READS: usize = 16;
        let (deadline, mut since) = (self.clock() + grace, Instant::now());
        let mut exited = self.has_ended();
        while !exited
            && self.clock() < deadline
            && self.stopwatch.time_stopped() < LONGEST_STOP
            && !self.cancel.is_cancelled()
        {
            self.read_stderr();
            exited = self.lifeline.has_ended(Duration::from_millis(2));
            self.tick(&mut since, deadline, exited);
        }
        let status = self.lifeline.cut();
        (0..LAST_READS).find(|_| !self.read_stderr());
        match status {
            _ if !exited => Exit::StillRunning,
            Some(status) => Exit::Status(ExitStatus::from_raw(status)),
            None => Exit::WardenLost,
        }
    }

    /// The last lines of stderr, safe to show.
    pub fn stderr_tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.stderr_tail).replace('\t', "    ");
        let lines: Vec<String> = text.trim_end().lines().map(printable).collect();
        lines[lines.len().saturating_sub(STDERR_LINES_KEPT)..].join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.lifeline.cut();
        if let Some(mut warden) = self.warden.take() {
            // It is done by now, unless something has stopped it.
            let _ = warden.kill();
            let _ = warden.wait();
        }
    }
}

/// Whether anything was read. The pipe is dropped at its end.
fn read_into<const BYTES: usize>(pipe: &mut Option<OwnedFd>, kept: &mut Vec<u8>) -> bool {
    let Some(open) = pipe else { return false };
    let mut buffer = [0; BYTES];
    match rustix::io::read(open, &mut buffer) {
        Ok(length @ 1..) => {
            kept.extend_from_slice(&buffer[..length]);
            return true;
        }
        Err(Errno::AGAIN | Errno::INTR) => {}
        _ => *pipe = None,
    }
    false
}

/// Whether a failure to start lies with the program, rather than with this machine's resources.
pub fn is_programs_fault(error: &io::Error) -> bool {
    const CAUSES: [Errno; 6] =
        [Errno::NOENT, Errno::ACCESS, Errno::NOEXEC, Errno::NOTDIR, Errno::TXTBSY, Errno::TOOBIG];
    Errno::from_io_error(error).is_some_and(|errno| CAUSES.contains(&errno))
}
