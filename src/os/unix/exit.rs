//! How a child ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// The signals that people, job schedulers and the kernel's out-of-memory killer end a process with.
const TERMINATING: [i32; 7] =
    [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2];

#[derive(Debug, Clone, Copy)]
pub enum Exit {
    Status(ExitStatus),
    /// We had to end it.
    StillRunning,
    /// Its supervisor was killed, so nobody saw how.
    SupervisorLost,
}

impl Exit {
    /// Whether it looks like someone's decision to end it, rather than a crash.
    pub fn is_termination(self) -> bool {
        matches!(self, Exit::Status(status) if status.signal().is_some_and(|signal| TERMINATING.contains(&signal)))
    }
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
