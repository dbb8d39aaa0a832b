//! Stands in for `watch.rs` on systems without seccomp.

use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;

use crate::os::access::{Access, Watcher};

pub fn can_watch() -> bool {
    false
}

pub fn watch(_: &mut Command, watcher: Watcher, _: Option<usize>, _: bool) -> io::Result<Option<OwnedFd>> {
    watcher(Access::Unwatched);
    Ok(None)
}
