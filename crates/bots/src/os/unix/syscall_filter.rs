//! Seccomp filters that refuse the system calls which would let a sandboxed program get around Landlock.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// System call numbers that are the same on every architecture, and too new for the `libc` crate.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, including Unix sockets, and io_uring, which could open a socket unseen by this filter.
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
    // Extended attributes and flags, which a program could otherwise change on files that it may only read.
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR,
];

/// Landlock does not protect a file's mode, owner or times. Linkers and `touch` set them and must not fail,
/// so these calls report success and do nothing.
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

/// A filter cannot inspect the flags of `clone3`. The call fails with `ENOSYS`, so libc falls back on
/// `clone`.
const ABSENT: &[c_long] = &[SYS_clone3];

/// These calls are allowed only with a process ID of 0, which means the calling process.
const ONLY_ON_ITSELF: &[c_long] =
    &[SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];

pub fn filters() -> Result<&'static [BpfProgram], &'static BackendError> {
    static BUILT: OnceLock<Result<Vec<BpfProgram>, BackendError>> = OnceLock::new();
    BUILT.get_or_init(build).as_deref()
}

/// A placeholder in a filter for the process's own ID, which is filled in after the fork.
pub const OWN_PID: u32 = 0x7654_3210;

fn always(calls: &[c_long]) -> BTreeMap<c_long, Vec<SeccompRule>> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn condition(argument: u8, comparison: SeccompCmpOp, value: c_int) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value as u64)
}

fn when(argument: u8, comparison: SeccompCmpOp, value: c_int) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![condition(argument, comparison, value)?])
}

/// Each of `calls` fails with `error` if any of its rules holds, or if it has none. An error of 0 looks like success.
fn failing(calls: BTreeMap<c_long, Vec<SeccompRule>>, error: c_int) -> Result<BpfProgram, BackendError> {
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(error as u32), processor)?.try_into()
}

/// A filter for versions of Landlock that do not control truncation. With it, a file can be emptied only by
/// opening it for writing, which Landlock does control.
pub fn against_truncation() -> Result<BpfProgram, BackendError> {
    let mut refused = always(&[SYS_truncate, SYS_openat2]);
    for (call, flags) in [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ] {
        let with_mode =
            |mode| when(flags, SeccompCmpOp::MaskedEq((O_TRUNC | O_ACCMODE) as u64), O_TRUNC | mode);
        // Linux takes both bits of the mode together to mean neither reading nor writing.
        refused.insert(call, vec![with_mode(O_RDONLY)?, with_mode(O_ACCMODE)?]);
    }
    failing(refused, EPERM)
}

/// Filters for versions of Landlock that cannot restrict signals. An entry may then signal only its first
/// process, or its whole process group.
///
/// None of its processes can leave that group, so ending the group ends them all.
pub fn against_signals() -> Result<Vec<BpfProgram>, BackendError> {
    const F_SETOWN_EX: c_int = 15;
    const SET_OWNER_OF_SOCKET: [c_int; 2] = [0x8901, 0x8902];
    let is_not = |pid| condition(0, SeccompCmpOp::Ne, pid);
    let mut refused = always(&[SYS_pidfd_send_signal]);
    refused.insert(SYS_kill, vec![SeccompRule::new(vec![is_not(0)?, is_not(OWN_PID as c_int)?])?]);
    for call in [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
        refused.insert(call, vec![SeccompRule::new(vec![is_not(OWN_PID as c_int)?])?]);
    }
    // These requests could make the kernel send SIGIO to any process.
    for (call, requests) in [(SYS_fcntl, [F_SETOWN, F_SETOWN_EX]), (SYS_ioctl, SET_OWNER_OF_SOCKET)] {
        refused.insert(
            call,
            requests
                .map(|request| when(1, SeccompCmpOp::Eq, request))
                .into_iter()
                .collect::<Result<_, _>>()?,
        );
    }
    Ok(vec![failing(refused, EPERM)?, failing(always(&[SYS_setsid, SYS_setpgid]), 0)?])
}

fn build() -> Result<Vec<BpfProgram>, BackendError> {
    let has_flags = |argument, flags: c_int| when(argument, SeccompCmpOp::MaskedEq(flags as u64), flags);
    let mut refused = always(REFUSED);
    for &call in ONLY_ON_ITSELF {
        refused.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // A datagram socket could send to any named Unix socket. For Unix sockets, `SOCK_RAW` means datagram too.
    let of_type = |kind| when(1, SeccompCmpOp::MaskedEq(0xf), kind);
    refused.insert(SYS_socketpair, vec![of_type(SOCK_DGRAM)?, of_type(SOCK_RAW)?]);
    // `RLIMIT_DATA` does not count these kinds of mapping, so they would escape the memory limit.
    refused.insert(SYS_mmap, vec![has_flags(3, MAP_SHARED | MAP_ANONYMOUS)?, has_flags(3, MAP_GROWSDOWN)?]);
    refused.insert(SYS_clone, vec![has_flags(0, CLONE_NEWUSER)?]);
    Ok(vec![
        native_calls_only(),
        failing(refused, EPERM)?,
        failing(always(IGNORED), 0)?,
        failing(always(ABSENT), ENOSYS)?,
    ])
}

/// Refuses the x32 interface of x86-64, which offers every system call again under a higher number.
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
