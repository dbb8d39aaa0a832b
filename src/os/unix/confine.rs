//! The sandbox on Linux: Landlock for files and signals, seccomp for the rest, and resource limits.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::syscall_filter;
use crate::os::sandbox::Confinement;

/// The first that can keep signals in. It came with Linux 6.12.
const LANDLOCK: ABI = ABI::V6;
const MOST_FILE_BYTES: u64 = 256 << 20;
/// The stack is not counted as data, so it needs a ceiling of its own.
const MOST_STACK_BYTES: u64 = 256 << 20;

/// Makes `command` start in its sandbox, or not at all.
pub fn confine(command: &mut Command, confinement: Confinement) -> io::Result<()> {
    let ruleset = ruleset(confinement).map_err(unavailable)?;
    let filters = syscall_filter::filters().map_err(unavailable)?;
    let enter = move || {
        let ruleset = ruleset.as_ref().ok_or(Errno::NOSYS)?;
        allow_own_proc(ruleset);
        lower_limit(Resource::Fsize, MOST_FILE_BYTES)?;
        lower_limit(Resource::Stack, MOST_STACK_BYTES)?;
        // Even for root, with no new privileges these never come back.
        let none = CapabilitySet::empty();
        set_no_new_privs(true)?;
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        // SAFETY: the call takes no pointer.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        filters
            .iter()
            .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(|_| Errno::NOSYS.into()))
    };
    // SAFETY: `enter` makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn unavailable(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, cause.to_string())
}

fn ruleset(Confinement { sandbox, folder, .. }: Confinement) -> Result<Option<OwnedFd>, RulesetError> {
    let everything = AccessFs::from_all(LANDLOCK);
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(everything)?
        .handle_access(AccessNet::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(&sandbox.readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(&sandbox.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules([folder, Path::new("/dev/null")], everything))?;
    Ok(ruleset.into())
}

/// For a child of a sandboxed host to add: it writes in `folder` alone, and signals only its own descendants.
pub fn narrower_rules(folder: &Path) -> io::Result<OwnedFd> {
    let writing = AccessFs::from_write(LANDLOCK);
    let ruleset = || -> Result<Option<OwnedFd>, RulesetError> {
        let handled =
            Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(writing)?;
        let created = handled.scope(Scope::from_all(LANDLOCK))?.create()?;
        Ok(created.add_rules(path_beneath_rules([folder, Path::new("/dev/null")], writing))?.into())
    };
    ruleset().map_err(unavailable)?.ok_or_else(|| unavailable("no rules were made"))
}

/// Runtimes read their own `/proc/self`. The rest of `/proc` shows our command line, and so the seed.
fn allow_own_proc(ruleset: &OwnedFd) {
    const RULE_PATH_BENEATH: libc::c_int = 1;
    #[repr(C, packed)]
    struct PathBeneath {
        allowed: u64,
        folder: libc::c_int,
    }
    // SAFETY: the pointers are to a C string and to a live local of the kernel's layout.
    unsafe {
        let folder = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
        let rule = PathBeneath { allowed: (AccessFs::ReadFile | AccessFs::ReadDir).bits(), folder };
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset.as_raw_fd(),
            RULE_PATH_BENEATH,
            &raw const rule,
            0,
        );
    }
}

fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let lowered = |limit: Option<u64>| Some(limit.map_or(most, |limit| limit.min(most)));
    Ok(setrlimit(resource, Rlimit { current: lowered(current), maximum: lowered(maximum) })?)
}
