//! Tells us of each file that a child or its descendants open, whatever language they are written in.
//!
//! A seccomp filter pauses those system calls until we have looked at them (`seccomp_unotify(2)`). In a
//! sandbox it also pauses each `fork`, so that the number of processes can be limited without root.

use std::ffi::{CStr, OsStr};
use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use libc::{c_long, seccomp_notif, sock_filter};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

use super::channel::send_descriptor;
use super::exit::CATCHABLE_ENDINGS;
use super::family::{line_of_descent, threads_below};
use super::kernel_guards::missing_listener;
use crate::os::access::{Access, Watcher};

/// The limits for one match or test case in a sandbox.
const MOST_PROCESSES: usize = 16;
const MOST_THREADS: usize = 256;

const FORKS: &[c_long] = &[
    libc::SYS_clone,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
];

/// Which arguments of a call hold the folder that a path is relative to, if any, and the path.
type PathArguments = (Option<usize>, usize);

#[derive(Clone, Copy)]
enum Syscall {
    /// With the argument that holds the flags.
    Open(PathArguments, usize),
    Execute(PathArguments),
    Change(PathArguments),
    LookUp(PathArguments),
    /// With the argument that holds the signal.
    Signal(usize),
}

const CALLS: &[(c_long, Syscall)] = &[
    (libc::SYS_openat, Syscall::Open((Some(0), 1), 2)),
    (libc::SYS_execve, Syscall::Execute((None, 0))),
    (libc::SYS_renameat2, Syscall::Change((Some(2), 3))),
    (libc::SYS_unlinkat, Syscall::Change((Some(0), 1))),
    (libc::SYS_kill, Syscall::Signal(1)),
    (libc::SYS_tkill, Syscall::Signal(1)),
    (libc::SYS_tgkill, Syscall::Signal(2)),
    (libc::SYS_newfstatat, Syscall::LookUp((Some(0), 1))),
    (libc::SYS_statx, Syscall::LookUp((Some(0), 1))),
    (libc::SYS_faccessat, Syscall::LookUp((Some(0), 1))),
    (libc::SYS_faccessat2, Syscall::LookUp((Some(0), 1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Syscall::LookUp((None, 0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Syscall::LookUp((None, 0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, Syscall::Open((None, 0), 1)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_rename, Syscall::Change((None, 1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_renameat, Syscall::Change((Some(2), 3))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_unlink, Syscall::Change((None, 0))),
];

/// Makes `command` report to `watcher`. The result must be kept until the child has started.
///
/// If `supervisor_depth` is given, the number of processes is limited below each supervisor process. It says
/// how many generations below our own child those supervisors are.
pub fn watch(
    command: &mut Command,
    watcher: Watcher,
    supervisor_depth: Option<usize>,
    with_lookups: bool,
) -> io::Result<Option<OwnedFd>> {
    let (ours, childs) = UnixStream::pair()?;
    let (filter, socket) = (filter(supervisor_depth.is_some(), with_lookups), childs.as_raw_fd());
    let is_required = supervisor_depth.is_some() && missing_listener().is_none();
    // Start the listener thread first, since even the child's `exec` waits for its answer.
    std::thread::Builder::new().spawn(move || match receive_descriptor(ours) {
        Some(listener) => listen(&listener, &watcher, supervisor_depth),
        None => watcher(Access::Unwatched),
    })?;
    // SAFETY: only system calls are made, and the socket stays open until the child has started.
    unsafe { command.pre_exec(move || install(&filter, BorrowedFd::borrow_raw(socket), is_required)) };
    Ok(Some(childs.into()))
}

/// A BPF program that notifies us of each system call in `CALLS`, and of forks if `with_forks` is set.
fn filter(with_forks: bool, with_lookups: bool) -> Vec<sock_filter> {
    let wanted = CALLS.iter().filter(|call| with_lookups || !matches!(call.1, Syscall::LookUp(_)));
    let calls = Vec::from_iter(wanted.map(|call| call.0).chain(FORKS.iter().copied().filter(|_| with_forks)));
    let step = |code: u32, jump: usize, k: u32| sock_filter { code: code as u16, jt: jump as u8, jf: 0, k };
    let mut steps = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    for (place, number) in calls.iter().enumerate() {
        steps.push(step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, calls.len() - place, *number as u32));
    }
    steps.extend(
        [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF].map(|answer| step(libc::BPF_RET, 0, answer)),
    );
    steps
}

/// Installs the filter, between `fork` and `exec`. If the system refuses it, the child runs unwatched, unless
/// `is_required` is set.
fn install(filter: &[sock_filter], socket: BorrowedFd, is_required: bool) -> io::Result<()> {
    // `TSYNC_ESRCH` is here as a version test. It came with Linux 5.7, and a kernel that has it can let a
    // paused call continue.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // SAFETY: the only pointer is to `program`, which outlives the call.
    let try_with = |flags: libc::c_ulong| unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    let _ = rustix::thread::set_no_new_privs(true);
    let all_flags = [flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, flags];
    match all_flags.into_iter().map(try_with).find(|&listener| listener >= 0) {
        // SAFETY: the kernel has just given us this descriptor.
        Some(listener) => send_descriptor(socket, &unsafe { OwnedFd::from_raw_fd(listener as i32) }),
        None if is_required => Err(rustix::io::Errno::NOSYS.into()),
        None => Ok(rustix::io::write(socket, b".").map(drop)?),
    }
}

fn receive_descriptor(socket: UnixStream) -> Option<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attachment = RecvAncillaryBuffer::new(&mut space);
    let receive =
        || recvmsg(&socket, &mut [IoSliceMut::new(&mut [0])], &mut attachment, RecvFlags::CMSG_CLOEXEC);
    rustix::io::retry_on_intr(receive).ok()?;
    match attachment.drain().next()? {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    }
}

/// Answers the kernel's notifications until the last watched process has ended.
fn listen(listener: &OwnedFd, watcher: &Watcher, supervisor_depth: Option<usize>) {
    loop {
        let mut events = [PollFd::new(listener, PollFlags::IN)];
        if rustix::io::retry_on_intr(|| poll(&mut events, None)).is_err()
            || !events[0].revents().contains(PollFlags::IN)
        {
            return;
        }
        // SAFETY: the kernel wants this plain struct zeroed, and fills it in.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a struct of the size that the request names. It fails if the caller has died.
        if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
            continue;
        }
        access_of(&call).into_iter().for_each(&**watcher);
        let is_fork = FORKS.contains(&call.data.nr.into());
        let (error, flags) = match supervisor_depth {
            Some(depth) if is_fork && !has_room(call.pid, depth) => (-libc::EAGAIN, 0),
            _ => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        };
        let answer = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: as above.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
    }
}

fn has_room(caller: u32, supervisor_depth: usize) -> bool {
    let Some(line) = line_of_descent(caller) else { return false };
    // A host and its supervisors run our own code, so their forks are not limited.
    let [supervisor, _, ..] = line[supervisor_depth.min(line.len())..] else { return true };
    let threads = threads_below(supervisor);
    threads.len() <= MOST_THREADS && threads.iter().filter(|thread| thread.is_main).count() <= MOST_PROCESSES
}

fn access_of(call: &seccomp_notif) -> Option<Access> {
    let argument = |index: usize| call.data.args[index] as i32;
    let &(_, kind) = CALLS.iter().find(|(number, _)| *number == c_long::from(call.data.nr))?;
    match kind {
        Syscall::Open(_, flags) if argument(flags) & (libc::O_DIRECTORY | libc::O_PATH) != 0 => None,
        Syscall::Open(path, flags) if argument(flags) & libc::O_ACCMODE != libc::O_RDONLY => {
            path_of(call, path).map(Access::Write)
        }
        Syscall::Open(path, _) | Syscall::Execute(path) => path_of(call, path).map(Access::Read),
        Syscall::Change(path) => path_of(call, path).map(Access::Write),
        Syscall::LookUp(path) => path_of(call, path).map(Access::LookUp),
        Syscall::Signal(signal) => {
            // A bot leads its own process group. 0 and negative numbers name groups.
            // SAFETY: the call takes no pointer.
            let group = unsafe { libc::getpgid(call.pid as i32) };
            let other = CATCHABLE_ENDINGS.contains(&argument(signal)).then_some(Access::SignalOther);
            [0, group, -group].contains(&argument(0)).then_some(Access::SignalItself).or(other)
        }
    }
}

fn path_of(call: &seccomp_notif, (folder, path): PathArguments) -> Option<PathBuf> {
    let mut bytes = [0u8; libc::PATH_MAX as usize];
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let remote = libc::iovec { iov_base: call.data.args[path] as *mut _, iov_len: bytes.len() };
    // SAFETY: the kernel writes only to `bytes`, and checks the other process's address itself.
    let length = unsafe { libc::process_vm_readv(call.pid as i32, &local, 1, &remote, 1, 0) };
    let name = CStr::from_bytes_until_nul(&bytes[..usize::try_from(length).ok()?]).ok()?;
    let path = Path::new(OsStr::from_bytes(name.to_bytes()));
    if path.is_absolute() {
        return Some(path.into());
    }
    let link = match folder.map(|index| call.data.args[index] as i32) {
        None | Some(libc::AT_FDCWD) => format!("/proc/{}/cwd", call.pid),
        Some(descriptor) => format!("/proc/{}/fd/{descriptor}", call.pid),
    };
    Some(std::fs::read_link(link).ok()?.join(path))
}
