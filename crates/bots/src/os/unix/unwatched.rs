//! Stands in for `watch.rs` on systems without seccomp.

use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;

use crate::os::access::{Access, AccessHook};

pub fn can_watch() -> bool {
    false
}

pub fn watch(
    _: &mut Command,
    access_hook: AccessHook,
    _: Option<usize>,
    _: bool,
) -> io::Result<Option<OwnedFd>> {
    access_hook(Access::Unwatched);
    Ok(None)
}
