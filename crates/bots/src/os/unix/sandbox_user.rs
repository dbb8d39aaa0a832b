//! A weaker sandbox for a container without Landlock: root runs the program as a user who has no rights.
//!
//! The program can then read whatever everyone may read, and write wherever everyone may write.

use std::io;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rps_lab_files::Scratch;
use walkdir::WalkDir;

use crate::os::sandbox::Confinement;

const VARIABLE: &str = "RPS_SANDBOX_USER";

/// The number of the user, and of their group.
#[derive(Clone, Copy)]
pub struct SandboxUser(u32);

impl SandboxUser {
    pub fn chosen() -> io::Result<Option<Self>> {
        let Some(given) = std::env::var_os(VARIABLE).filter(|given| !given.is_empty()) else {
            return Ok(None);
        };
        match given.to_str().and_then(|digits| digits.parse().ok()) {
            Some(number @ 1..) if rustix::process::geteuid().is_root() => Ok(Some(Self(number))),
            Some(1..) => Err(io::Error::other(format!("{VARIABLE} works only for root"))),
            _ => Err(io::Error::other(format!("{VARIABLE} must be the number of a user other than root"))),
        }
    }

    pub fn confine(
        self,
        command: &mut Command,
        Confinement { sandbox, folder, .. }: Confinement,
    ) -> io::Result<()> {
        sandbox.readable.iter().try_for_each(|path| open_way_to(path))?;
        self.hand_over(folder)?;
        command.uid(self.0).gid(self.0);
        Ok(())
    }

    /// Lets the user write in `folder`, which is one of our temporary ones.
    pub fn hand_over(self, folder: &Path) -> io::Result<()> {
        open_way_to(folder)?;
        for entry in WalkDir::new(folder) {
            lchown(entry?.path(), Some(self.0), Some(self.0))?;
        }
        Ok(())
    }
}

/// Lets everyone pass through those of our temporary folders that `path` is in.
fn open_way_to(path: &Path) -> io::Result<()> {
    const READ_AND_ENTER: u32 = 0o055;
    for folder in path.ancestors().filter(|folder| Scratch::holds(folder) && folder.is_dir()) {
        let mode = folder.metadata()?.permissions().mode();
        std::fs::set_permissions(folder, PermissionsExt::from_mode(mode | READ_AND_ENTER))?;
    }
    Ok(())
}
