//! How a child ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::os::output::Crash;

/// The signals that people and job schedulers end a process with, other than `SIGKILL`.
pub const CATCHABLE_ENDINGS: [i32; 6] =
    [libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2];

#[derive(Debug, Clone, Copy)]
pub enum Exit {
    Status(ExitStatus),
    /// The child did not exit in time, so we killed it.
    StillRunning,
    /// The child's supervisor process was killed, so the child's exit status is unknown.
    SupervisorLost,
}

impl Exit {
    pub fn by_signal(signal: i32) -> Self {
        Exit::Status(ExitStatus::from_raw(signal & 0x7f))
    }

    /// Whether the child was killed by a signal that is sent on purpose, such as `SIGTERM`, and did not
    /// crash.
    pub fn is_termination(self) -> bool {
        matches!(self, Exit::Status(status) if status.signal().is_some_and(is_ending))
    }

    /// Whether its status is the one by which a shell or a runtime passes on such a signal: 128 plus its number.
    pub fn reports_termination(self) -> bool {
        matches!(self, Exit::Status(status) if status.code().is_some_and(|code| is_ending(code - 128)))
    }

    /// The kind of crash that this is, for a child that did not exit by itself.
    pub fn crash(self) -> Crash {
        match self {
            Exit::SupervisorLost => Crash::Killed,
            _ if self.is_termination() => Crash::Killed,
            Exit::Status(status) if matches!(status.signal(), Some(libc::SIGILL | libc::SIGTRAP)) => {
                Crash::Trapped
            }
            _ => Crash::Other,
        }
    }

    pub fn is_success(self) -> bool {
        matches!(self, Exit::Status(status) if status.success())
    }
}

fn is_ending(signal: i32) -> bool {
    signal == libc::SIGKILL || CATCHABLE_ENDINGS.contains(&signal)
}

/// "exited with status 3", "was killed by signal 11 (SIGSEGV)".
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Exit::Status(status) => match status.code() {
                Some(code) => write!(f, "exited with status {code}"),
                None => write!(
                    f,
                    "was killed by {}",
                    status.to_string().replace(':', "").replace(" (core dumped)", "")
                ),
            },
            Exit::StillRunning => f.write_str("closed its output"),
            Exit::SupervisorLost => f.write_str("was killed along with the process that watches it"),
        }
    }
}
