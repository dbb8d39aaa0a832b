//! A Unix socket for passing file descriptors to a process that forks children for us.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, recv, sendmsg};

pub struct Channel(UnixStream);

impl Channel {
    /// Returns the channel, and the socket's other end.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = UnixStream::pair()?;
        Ok((Self(ours), theirs.into()))
    }

    pub fn send(&self, descriptor: &OwnedFd) -> io::Result<()> {
        send_descriptor(self.0.as_fd(), descriptor)
    }

    /// Takes a byte, if one has come.
    pub fn take_byte(&self) -> bool {
        recv(&self.0, &mut [0u8], RecvFlags::DONTWAIT).is_ok_and(|received| received.0 == 1)
    }
}

/// Sends one file descriptor in a message, which is all that Python 2 can receive. It does not allocate, so
/// it is safe between `fork` and `exec`.
pub fn send_descriptor(socket: BorrowedFd, descriptor: &OwnedFd) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let (mut attachment, descriptors) = (SendAncillaryBuffer::new(&mut space), [descriptor.as_fd()]);
    attachment.push(SendAncillaryMessage::ScmRights(&descriptors));
    rustix::io::retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(b".")], &mut attachment, SendFlags::empty())
    })?;
    Ok(())
}
