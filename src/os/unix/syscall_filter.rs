//! The system calls that a sandboxed program is refused: those that reach past Landlock.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Numbers that are the same on every processor, and too new for the `libc` crate.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, local sockets included, and the ring that could open one unseen.
    SYS_socket, SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_perf_event_open, SYS_bpf,
    SYS_setpriority, SYS_ioprio_set, SYS_inotify_add_watch, SYS_fanotify_init,
    // Memory and messages that outlive a process, or that no limit counts.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget, SYS_semop,
    SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_memfd_create, SYS_add_key, SYS_request_key,
    SYS_keyctl, SYS_userfaultfd,
    // New namespaces.
    SYS_unshare, SYS_setns,
    // Attributes of files that it can only read.
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR,
];

/// Landlock does not guard a file's mode, owner or times. Linkers and `touch` set them, so these only pretend to.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_utime,
    #[cfg(target_arch = "x86_64")] SYS_utimes,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
];

/// A filter cannot see `clone3`'s flags. Told that it is not there, libc falls back on `clone`.
const ABSENT: &[c_long] = &[SYS_clone3];

/// Allowed on the calling process only, which they name as 0.
const ONLY_ON_ITSELF: &[c_long] =
    &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];

pub fn filters() -> Result<&'static [BpfProgram], &'static BackendError> {
    static BUILT: OnceLock<Result<Vec<BpfProgram>, BackendError>> = OnceLock::new();
    BUILT.get_or_init(build).as_deref()
}

fn build() -> Result<Vec<BpfProgram>, BackendError> {
    let always = |calls: &[c_long]| BTreeMap::from_iter(calls.iter().map(|&call| (call, Vec::new())));
    let when = |argument, comparison, value: c_int| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            comparison,
            value as u64,
        )?])
    };
    let has_flags = |argument, flags: c_int| when(argument, SeccompCmpOp::MaskedEq(flags as u64), flags);
    let mut refused = always(REFUSED);
    for &call in ONLY_ON_ITSELF {
        refused.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // A datagram socket could send to any named one. Raw is another name for it.
    let of_type = |kind| when(1, SeccompCmpOp::MaskedEq(0xf), kind);
    refused.insert(SYS_socketpair, vec![of_type(SOCK_DGRAM)?, of_type(SOCK_RAW)?]);
    // The limit on data does not count these.
    refused.insert(SYS_mmap, vec![has_flags(3, MAP_SHARED | MAP_ANONYMOUS)?, has_flags(3, MAP_GROWSDOWN)?]);
    refused.insert(SYS_clone, vec![has_flags(0, CLONE_NEWUSER)?]);
    let mut filters = vec![native_calls_only()];
    for (calls, error) in [(refused, EPERM), (always(IGNORED), 0), (always(ABSENT), ENOSYS)] {
        let processor = std::env::consts::ARCH.try_into()?;
        filters.push(
            SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(error as u32), processor)?
                .try_into()?,
        );
    }
    Ok(filters)
}

/// On x86-64, the x32 interface offers every call again under a higher number.
fn native_calls_only() -> BpfProgram {
    const X32: u32 = 0x4000_0000;
    let step = |code: u32, jf, k| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, 1, X32),
        step(BPF_RET, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
        step(BPF_RET, 0, SECCOMP_RET_ALLOW),
    ]
}
