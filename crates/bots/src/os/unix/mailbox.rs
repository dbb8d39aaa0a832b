//! One byte of memory that we share with a child. Passing a move through it needs no system call.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::atomic::{AtomicU8, Ordering};

/// Only the first byte is used, but a whole page is mapped, since that is the least that can be shared.
pub struct Mailbox(&'static [AtomicU8]);

impl Mailbox {
    /// Returns the mailbox, and the file that the child is to map.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        #[cfg(target_os = "linux")]
        let file = File::from(rustix::fs::memfd_create("rps", rustix::fs::MemfdFlags::CLOEXEC)?);
        #[cfg(not(target_os = "linux"))]
        let file: File = tempfile::tempfile()?;
        // SAFETY: the mapping is as long as the file, is reached only through atomics, and lasts until `drop`.
        unsafe {
            let (length, access) =
                (libc::sysconf(libc::_SC_PAGESIZE) as usize, libc::PROT_READ | libc::PROT_WRITE);
            file.set_len(length as u64)?;
            match libc::mmap(std::ptr::null_mut(), length, access, libc::MAP_SHARED, file.as_raw_fd(), 0) {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                page => Ok((Self(std::slice::from_raw_parts(page.cast(), length)), file.into())),
            }
        }
    }

    pub fn get(&self) -> u8 {
        self.0[0].load(Ordering::Acquire)
    }

    pub fn set(&self, byte: u8) {
        self.0[0].store(byte, Ordering::Release);
    }

    /// Clears all of the page, so that one match can leave nothing in it for the next.
    pub fn clear(&self) {
        self.0.iter().for_each(|byte| byte.store(0, Ordering::Relaxed));
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        // SAFETY: `new` mapped just this, and no reference to it has left this file.
        unsafe { libc::munmap(self.0.as_ptr().cast_mut().cast(), self.0.len()) };
    }
}
