//! A child's free-form output, such as its stderr. Only the end of it is kept.

use std::os::fd::OwnedFd;

use rps_lab_core::text::printable;
use rustix::io::Errno;

const BYTES_KEPT: usize = 2_000;
const LINES_KEPT: usize = 12;

#[derive(Default)]
pub struct Printed {
    pub pipe: Option<OwnedFd>,
    kept: Vec<u8>,
    has_lost_start: bool,
}

impl Printed {
    pub fn new(pipe: OwnedFd) -> Self {
        Self { pipe: Some(pipe), ..Self::default() }
    }

    /// Reads what has arrived and passes it to `hear`. Returns whether there was anything.
    pub fn read(&mut self, hear: impl FnOnce(&[u8])) -> bool {
        let known = self.kept.len();
        if !read_into::<65_536>(&mut self.pipe, &mut self.kept) {
            return false;
        }
        hear(&self.kept[known..]);
        self.has_lost_start |= self.kept.len() > BYTES_KEPT;
        self.kept.drain(..self.kept.len().saturating_sub(BYTES_KEPT));
        true
    }

    /// The last lines, safe to show.
    pub fn tail(&self) -> String {
        let text = String::from_utf8_lossy(&self.kept).replace('\t', "    ");
        let lines: Vec<String> = text.trim_end().lines().map(printable).collect();
        // Drop a partial first line. It may hold part of a temporary folder's random name, which could not be
        // recognised and removed later.
        let partial = usize::from(self.has_lost_start && lines.len() > 1);
        lines[lines.len().saturating_sub(LINES_KEPT).max(partial)..].join("\n")
    }
}

/// Appends available bytes to `kept`, and returns whether there were any. Closes the pipe at end of file.
pub fn read_into<const BYTES: usize>(pipe: &mut Option<OwnedFd>, kept: &mut Vec<u8>) -> bool {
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
