//! The sandbox on Linux: Landlock for files and signals, seccomp for the rest, and resource limits.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

use super::kernel_guards::{landlock_version, missing_listener};
use super::sandbox_user::SandboxUser;
use super::syscall_filter;
use crate::os::sandbox::Confinement;

/// The first version of Landlock that can block signals to processes outside the sandbox (Linux 6.12).
const SCOPES: ABI = ABI::V6;
/// The first version of Landlock that controls the truncation of files (Linux 6.2).
const TRUNCATION: ABI = ABI::V3;
/// The environment variable that gives a Python host the seccomp filters for its matches, as text. The other
/// side is `rps_host/sandbox.py`.
const MATCH_FILTER: &str = "RPS_SIGNAL_FILTER";
const MOST_FILE_BYTES: u64 = 256 << 20;
/// The stack is not counted as data, so it needs a ceiling of its own.
const MOST_STACK_BYTES: u64 = 256 << 20;

/// Makes `command` start in its sandbox, or not at all.
pub fn confine(command: &mut Command, confinement: Confinement) -> io::Result<()> {
    if let Some(user) = SandboxUser::chosen()? {
        return user.confine(command, confinement);
    }
    let version = landlock_version()?;
    let ruleset = ruleset(confinement, version).map_err(unavailable)?;
    let mut filters = syscall_filter::filters().map_err(unavailable)?.to_vec();
    if version < TRUNCATION {
        filters.push(syscall_filter::against_truncation().map_err(unavailable)?);
    }
    let mut signal_filters =
        if version < SCOPES { syscall_filter::against_signals().map_err(unavailable)? } else { Vec::new() };
    if confinement.is_host && version < SCOPES {
        // A host's supervisors must be able to kill their matches, so the host does not get these filters.
        // Each match installs them for itself.
        let steps = |filter: BpfProgram| {
            filter.into_iter().map(|step| format!("{},{},{},{}", step.code, step.jt, step.jf, step.k))
        };
        command.env(
            MATCH_FILTER,
            Vec::from_iter(signal_filters.drain(..).map(|filter| Vec::from_iter(steps(filter)).join(" ")))
                .join(";"),
        );
    }
    let enter = move || {
        let ruleset = ruleset.as_ref().ok_or(Errno::NOSYS)?;
        allow_own_proc(ruleset);
        lower_limit(Resource::Fsize, MOST_FILE_BYTES)?;
        lower_limit(Resource::Stack, MOST_STACK_BYTES)?;
        // Drop all capabilities. With `no_new_privs` set, even root cannot regain them.
        let none = CapabilitySet::empty();
        set_no_new_privs(true)?;
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        // SAFETY: the call takes no pointer.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        for step in signal_filters.iter_mut().flatten().filter(|step| step.k == syscall_filter::OWN_PID) {
            step.k = rustix::process::getpid().as_raw_pid() as u32;
        }
        filters
            .iter()
            .chain(&signal_filters)
            .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(|_| Errno::NOSYS.into()))
    };
    // SAFETY: `enter` makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn unavailable(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, cause.to_string())
}

/// What this system's sandbox cannot guard, and why, if it has a gap.
pub fn missing_guard() -> Option<String> {
    let cause = missing_listener()?;
    Some(format!(
        "the sandbox cannot limit how many processes an entry starts, because {cause}. The rest of the \
         sandbox still works"
    ))
}

/// A ruleset that forbids the `handled` accesses wherever no rule allows them. It also blocks signals to
/// processes outside the sandbox, if this version of Landlock can.
fn new_ruleset(handled: BitFlags<AccessFs>, version: ABI) -> Result<RulesetCreated, RulesetError> {
    let ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(handled)?;
    if version < SCOPES { ruleset } else { ruleset.scope(Scope::from_all(version))? }.create()
}

/// The sandbox's Landlock rules. The network needs none, since the seccomp filter refuses to create sockets.
fn ruleset(
    Confinement { sandbox, folder, .. }: Confinement,
    version: ABI,
) -> Result<Option<OwnedFd>, RulesetError> {
    let everything = AccessFs::from_all(version);
    let ruleset = new_ruleset(everything, version)?
        .add_rules(path_beneath_rules(&sandbox.readable, AccessFs::from_read(version)))?
        .add_rules(path_beneath_rules(&sandbox.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules([folder, Path::new("/dev/null")], everything))?;
    Ok(ruleset.into())
}

/// Extra rules for a child of a sandboxed host to apply to itself. The child can then write only in `folder`,
/// and signal only its own descendants. There are none where a user's permissions stand in for Landlock.
pub fn narrower_rules(folder: &Path) -> io::Result<Option<OwnedFd>> {
    if let Some(user) = SandboxUser::chosen()? {
        return user.hand_over(folder).map(|()| None);
    }
    let version = landlock_version()?;
    let writing = AccessFs::from_write(version);
    let rules = path_beneath_rules([folder, Path::new("/dev/null")], writing);
    let ruleset = new_ruleset(writing, version).and_then(|ruleset| ruleset.add_rules(rules));
    Option::from(ruleset.map_err(unavailable)?).map(Some).ok_or_else(|| unavailable("no rules were made"))
}

/// Allows reading `/proc/self`, which language runtimes need. The rest of `/proc` stays hidden, because it
/// shows rps's command line, which may include the seed.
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
