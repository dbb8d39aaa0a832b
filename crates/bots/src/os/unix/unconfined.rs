//! Stands in for `confine.rs` on systems without Landlock.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;

use crate::os::sandbox::Confinement;

pub fn confine(_: &mut Command, confinement: Confinement) -> io::Result<()> {
    narrower_rules(confinement.folder).map(drop)
}

pub fn narrower_rules(_: &Path) -> io::Result<Option<OwnedFd>> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "it is not Linux"))
}

pub fn missing_guard() -> Option<String> {
    None
}
