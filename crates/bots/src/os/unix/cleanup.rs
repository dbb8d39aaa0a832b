//! Ends processes when a match ends or the run is interrupted.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use rps_lab_core::cancel::check_interrupt;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// How long a supervisor gets to end its processes. It normally needs under a millisecond.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(5);

static LIFELINES: Mutex<Vec<Weak<UnixStream>>> = Mutex::new(Vec::new());

pub fn end_every_child() {
    let sockets: Vec<_> = LIFELINES.lock().iter().filter_map(Weak::upgrade).collect();
    sockets.iter().for_each(|socket| drop(socket.shutdown(Shutdown::Write)));
    for socket in &sockets {
        has_event(socket, PollFlags::IN, CLEANUP_TIMEOUT);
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
        let mut live = LIFELINES.lock();
        check_interrupt().map_err(io::Error::other)?;
        live.retain(|lifeline| lifeline.strong_count() > 0);
        live.push(Arc::downgrade(&ours));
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
