//! Ends processes and removes temporary folders when a match ends or the run is interrupted.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::cancel::check_interrupt;

/// How long a supervisor gets to end its processes. It normally needs under a millisecond.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(5);

static LIVE: Mutex<Live> = Mutex::new(Live { lifelines: Vec::new(), folders: Vec::new() });

struct Live {
    lifelines: Vec<Weak<UnixStream>>,
    folders: Vec<PathBuf>,
}

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child, and removes every scratch folder.
pub fn clean_up_everything() {
    let lifelines: Vec<_> = live().lifelines.iter().filter_map(Weak::upgrade).collect();
    lifelines.iter().for_each(|socket| drop(socket.shutdown(Shutdown::Write)));
    for socket in &lifelines {
        has_event(socket, PollFlags::IN, CLEANUP_TIMEOUT);
    }
    for folder in &live().folders {
        // Another thread may still be adding to it.
        (0..3).find(|_| std::fs::remove_dir_all(folder).is_ok());
    }
}

fn has_event(socket: &UnixStream, event: PollFlags, within: Duration) -> bool {
    let timeout = Timespec::try_from(within).ok();
    let polled = rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(socket, event)], timeout.as_ref()));
    polled.is_ok_and(|ready| ready > 0)
}

/// Our end of the socket to a supervisor process. When it closes for any reason, the supervisor kills its
/// bot.
///
/// The supervisor writes only one message, the bot's wait status, when all of the bot's processes are gone.
pub struct Lifeline(Arc<UnixStream>);

impl Lifeline {
    /// Returns the lifeline, and the supervisor's end of the socket.
    pub fn new() -> io::Result<(Self, UnixStream)> {
        let (ours, theirs) = UnixStream::pair()?;
        let ours = Arc::new(ours);
        let mut live = live();
        check_interrupt().map_err(io::Error::other)?;
        live.lifelines.retain(|lifeline| lifeline.strong_count() > 0);
        live.lifelines.push(Arc::downgrade(&ours));
        Ok((Self(ours), theirs))
    }

    pub fn socket(&self) -> &UnixStream {
        &self.0
    }

    pub fn has_ended(&self, within: Duration) -> bool {
        has_event(&self.0, PollFlags::IN, within)
    }

    /// Ends the bot if it still runs. The first call gives its wait status.
    pub fn cut(&self) -> Option<i32> {
        let _ = self.0.shutdown(Shutdown::Write);
        let mut status = [0; 4];
        (self.has_ended(CLEANUP_TIMEOUT) && (&*self.0).read_exact(&mut status).is_ok())
            .then(|| i32::from_ne_bytes(status))
    }
}

/// A temporary folder that an interrupt removes too.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut live = live();
        check_interrupt().map_err(io::Error::other)?;
        let folder = tempfile::Builder::new().prefix("rps-").tempdir()?;
        let path = folder.path().canonicalize()?;
        live.folders.push(path.clone());
        Ok(Self { path, _folder: folder })
    }

    /// Whether `path` is inside any of this process's `Scratch` folders.
    pub fn holds(path: &Path) -> bool {
        live().folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        live().folders.retain(|folder| *folder != self.path);
    }
}
