//! Tells us of each file that a child or its descendants open, whatever language they are written in.
//!
//! A seccomp filter pauses those system calls until we have looked at them (`seccomp_unotify(2)`). In a
//! sandbox it also pauses each `fork`, so that the number of processes can be limited without root.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use libc::{c_long, seccomp_notif, sock_filter};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

use super::channel::send_descriptor;
use super::exit::CATCHABLE_ENDINGS;
use super::family::{line_of_descent, threads_below};
use super::kernel_guards::missing_listener;
use crate::os::access::{Access, AccessHook};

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

/// The first argument is the path.
const PLAIN: PathArguments = (None, 0);
/// The first argument is a folder, and the second is the path.
const AT: PathArguments = (Some(0), 1);

#[derive(Clone, Copy)]
enum Syscall {
    /// With the argument that holds the flags.
    Open(PathArguments, usize),
    Execute(PathArguments),
    Change(PathArguments),
    /// `unlinkat`, which removes a file or a folder.
    Remove,
    #[cfg(target_arch = "x86_64")]
    RemoveFolder,
    /// From the first path to the second.
    Move(PathArguments, PathArguments),
    LookUp(PathArguments),
    /// With the argument that holds the flags. The C library also asks about open files in this way.
    Stat(usize),
    /// With the argument that holds the signal.
    Signal(usize),
    SetHandler,
}

const CALLS: &[(c_long, Syscall)] = &[
    (libc::SYS_openat, Syscall::Open(AT, 2)),
    (libc::SYS_execve, Syscall::Execute(PLAIN)),
    // A filter cannot see its flags, so it counts as a use for which no other file may stand in.
    (libc::SYS_openat2, Syscall::Execute(AT)),
    (libc::SYS_execveat, Syscall::Execute(AT)),
    (libc::SYS_renameat2, Syscall::Move(AT, (Some(2), 3))),
    (libc::SYS_renameat, Syscall::Move(AT, (Some(2), 3))),
    (libc::SYS_linkat, Syscall::Move(AT, (Some(2), 3))),
    (libc::SYS_unlinkat, Syscall::Remove),
    (libc::SYS_truncate, Syscall::Change(PLAIN)),
    (libc::SYS_fchmodat, Syscall::Change(AT)),
    (libc::SYS_fchownat, Syscall::Change(AT)),
    (libc::SYS_utimensat, Syscall::Change(AT)),
    (libc::SYS_kill, Syscall::Signal(1)),
    (libc::SYS_tkill, Syscall::Signal(1)),
    (libc::SYS_tgkill, Syscall::Signal(2)),
    (libc::SYS_rt_sigaction, Syscall::SetHandler),
    (libc::SYS_newfstatat, Syscall::Stat(3)),
    (libc::SYS_statx, Syscall::Stat(2)),
    (libc::SYS_faccessat, Syscall::LookUp(AT)),
    (libc::SYS_faccessat2, Syscall::LookUp(AT)),
    (libc::SYS_readlinkat, Syscall::LookUp(AT)),
    (libc::SYS_mkdirat, Syscall::LookUp(AT)),
    (libc::SYS_mknodat, Syscall::LookUp(AT)),
    (libc::SYS_symlinkat, Syscall::LookUp((Some(1), 2))),
    (libc::SYS_chdir, Syscall::LookUp(PLAIN)),
];

/// The older forms of those calls, which newer processors do not have.
const OLDER_CALLS: &[(c_long, Syscall)] = cfg_select! {
    target_arch = "x86_64" => { &[
        (libc::SYS_open, Syscall::Open(PLAIN, 1)),
        (libc::SYS_creat, Syscall::Change(PLAIN)),
        (libc::SYS_rename, Syscall::Move(PLAIN, (None, 1))),
        (libc::SYS_link, Syscall::Move(PLAIN, (None, 1))),
        (libc::SYS_unlink, Syscall::Change(PLAIN)),
        (libc::SYS_rmdir, Syscall::RemoveFolder),
        (libc::SYS_chmod, Syscall::Change(PLAIN)),
        (libc::SYS_chown, Syscall::Change(PLAIN)),
        (libc::SYS_access, Syscall::LookUp(PLAIN)),
        (libc::SYS_stat, Syscall::LookUp(PLAIN)),
        (libc::SYS_lstat, Syscall::LookUp(PLAIN)),
        (libc::SYS_readlink, Syscall::LookUp(PLAIN)),
        (libc::SYS_mkdir, Syscall::LookUp(PLAIN)),
        (libc::SYS_symlink, Syscall::LookUp((None, 1))),
    ] }
    _ => { &[] }
};

/// Whether this system tells us the paths that a child uses. A container or an old kernel may not.
pub fn can_watch() -> bool {
    static CAN: LazyLock<bool> = LazyLock::new(|| {
        let was_seen = Arc::new(AtomicBool::new(false));
        let seen = was_seen.clone();
        let access_hook: AccessHook = Arc::new(move |access| {
            seen.fetch_or(access.path().is_some(), Ordering::SeqCst);
            None
        });
        // The attempt to start a program is enough, so this is none.
        let mut command = Command::new("/dev/null");
        if let Ok(_until_started) = watch(&mut command, access_hook, None, false) {
            let _ = command.status();
        }
        was_seen.load(Ordering::SeqCst)
    });
    *CAN
}

/// Makes `command` report to `access_hook`. The result must be kept until the child has started.
///
/// If `supervisor_depth` is given, the number of processes is limited below each supervisor process. It says
/// how many generations below our own child those supervisors are.
pub fn watch(
    command: &mut Command,
    access_hook: AccessHook,
    supervisor_depth: Option<usize>,
    with_lookups: bool,
) -> io::Result<Option<OwnedFd>> {
    let (ours, childs) = UnixStream::pair()?;
    let (filter, socket) = (filter(supervisor_depth.is_some(), with_lookups), childs.as_raw_fd());
    let is_required = supervisor_depth.is_some() && missing_listener().is_none();
    // Start the listener thread first, since even the child's `exec` waits for its answer.
    std::thread::Builder::new().spawn(move || match receive_descriptor(ours) {
        Some(listener) => listen(&listener, &access_hook, supervisor_depth),
        None => drop(access_hook(Access::Unwatched)),
    })?;
    // SAFETY: only system calls are made, and the socket stays open until the child has started.
    unsafe { command.pre_exec(move || install(&filter, BorrowedFd::borrow_raw(socket), is_required)) };
    Ok(Some(childs.into()))
}

/// A BPF program that notifies us of each system call in `CALLS`, and of forks if `with_forks` is set.
fn filter(with_forks: bool, with_lookups: bool) -> Vec<sock_filter> {
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0, 0);
    let load_argument = |index: usize| load(std::mem::offset_of!(libc::seccomp_data, args) + 8 * index);
    let unless_equal_skip = |value: u32, steps: u8| step(libc::BPF_JMP | libc::BPF_JEQ, value, 0, steps);
    let [allow, notify] = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF]
        .map(|answer| step(libc::BPF_RET, answer, 0, 0));
    let mut steps = vec![load(0)];
    for &(number, kind) in CALLS.iter().chain(OLDER_CALLS) {
        let decision = match kind {
            Syscall::LookUp(_) | Syscall::Stat(_) if !with_lookups => continue,
            Syscall::Stat(flags) => {
                let if_open_file_skip =
                    step(libc::BPF_JMP | libc::BPF_JSET, libc::AT_EMPTY_PATH as u32, 1, 0);
                vec![load_argument(flags), if_open_file_skip, notify, allow]
            }
            Syscall::SetHandler => {
                vec![load_argument(0), unless_equal_skip(libc::SIGTERM as u32, 1), notify, allow]
            }
            _ => vec![notify],
        };
        steps.push(unless_equal_skip(number as u32, decision.len() as u8));
        steps.extend(decision);
    }
    for &number in FORKS.iter().filter(|_| with_forks) {
        steps.extend([unless_equal_skip(number as u32, 1), notify]);
    }
    steps.push(allow);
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
fn listen(listener: &OwnedFd, access_hook: &AccessHook, supervisor_depth: Option<usize>) {
    // From Linux 6.6, this hands the caller's core straight to us and back, which is several times as fast.
    const SET_FLAGS: libc::c_ulong = 0x4008_2104;
    const SYNC_WAKE_UP: libc::c_ulong = 1;
    // SAFETY: the call takes no pointer.
    unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS as _, SYNC_WAKE_UP) };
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
        let substitute = accesses_of(&call).into_iter().flatten().filter_map(&**access_hook).last();
        let is_fork = FORKS.contains(&call.data.nr.into());
        let (val, error, flags) = match (substitute, supervisor_depth) {
            (Some(file), _) => match hand_over(listener, &call, &file) {
                Ok(descriptor) => (descriptor, 0, 0),
                Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EIO), 0),
            },
            (_, Some(depth)) if is_fork && !has_room(call.pid, depth) => (0, -libc::EAGAIN, 0),
            _ => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        };
        let answer = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: as above.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
    }
}

/// Gives `file` to the process that is opening a file in `call`. Returns its descriptor there.
fn hand_over(listener: &OwnedFd, call: &seccomp_notif, file: &File) -> io::Result<i64> {
    let Some(Syscall::Open(_, flags)) = kind_of(call) else { return Err(io::ErrorKind::Unsupported.into()) };
    let request = libc::seccomp_notif_addfd {
        id: call.id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: call.data.args[flags] as u32 & libc::O_CLOEXEC as u32,
    };
    // SAFETY: the pointer is to a struct of the size that the request names.
    match unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request) } {
        -1 => Err(io::Error::last_os_error()),
        descriptor => Ok(descriptor.into()),
    }
}

fn has_room(caller: u32, supervisor_depth: usize) -> bool {
    let Some(line) = line_of_descent(caller) else { return false };
    // A host and its supervisors run our own code, so their forks are not limited.
    let [supervisor, _, ..] = line[supervisor_depth.min(line.len())..] else { return true };
    let threads = threads_below(supervisor);
    threads.len() <= MOST_THREADS && threads.iter().filter(|thread| thread.is_main).count() <= MOST_PROCESSES
}

fn kind_of(call: &seccomp_notif) -> Option<Syscall> {
    let mut calls = CALLS.iter().chain(OLDER_CALLS);
    calls.find(|(number, _)| *number == c_long::from(call.data.nr)).map(|&(_, kind)| kind)
}

fn accesses_of(call: &seccomp_notif) -> [Option<Access>; 2] {
    let argument = |index: usize| call.data.args[index] as i32;
    let Some(kind) = kind_of(call) else { return [None, None] };
    let access = match kind {
        Syscall::Open(path, flags) => path_of(call, path).map(match argument(flags) {
            flags if flags & libc::O_PATH != 0 => Access::LookUp,
            flags if flags & libc::O_DIRECTORY != 0 => Access::List,
            flags if flags & (libc::O_ACCMODE | libc::O_TRUNC) != libc::O_RDONLY => Access::Write,
            _ => Access::Read,
        }),
        Syscall::Execute(path) => path_of(call, path).map(Access::Execute),
        Syscall::Change(path) => path_of(call, path).map(Access::Write),
        Syscall::Remove if argument(2) & libc::AT_REMOVEDIR != 0 => path_of(call, AT).map(Access::List),
        Syscall::Remove => path_of(call, AT).map(Access::Write),
        #[cfg(target_arch = "x86_64")]
        Syscall::RemoveFolder => path_of(call, PLAIN).map(Access::List),
        Syscall::Move(from, to) => {
            return [path_of(call, from).map(Access::Move), path_of(call, to).map(Access::Write)];
        }
        Syscall::LookUp(path) => path_of(call, path).map(Access::LookUp),
        Syscall::Stat(_) => path_of(call, AT).map(Access::LookUp),
        Syscall::Signal(signal) => {
            // A bot leads its own process group. 0 and negative numbers name groups.
            // SAFETY: the call takes no pointer.
            let group = unsafe { libc::getpgid(call.pid as i32) };
            let (signal, is_to_itself) = (argument(signal), [0, group, -group].contains(&argument(0)));
            let stops = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&signal);
            match (is_to_itself, CATCHABLE_ENDINGS.contains(&signal)) {
                (true, true) => Some(Access::RaiseEnding),
                (true, false) => (signal == libc::SIGKILL || stops).then_some(Access::SignalItself),
                (false, is_catchable) => is_catchable.then_some(Access::SignalOther),
            }
        }
        Syscall::SetHandler => {
            // The kernel's `sigaction` starts with the handler. A null pointer only asks for the present one.
            let mut handler = [0; size_of::<libc::sighandler_t>()];
            let is_set = read_memory(call, 1, &mut handler).is_some();
            let is_function = ![libc::SIG_DFL, libc::SIG_IGN].contains(&usize::from_ne_bytes(handler));
            (is_set && is_function).then_some(Access::HandleTermination)
        }
    };
    [access, None]
}

/// Reads into `bytes` what an argument of `call` points to. Returns how many bytes there were.
fn read_memory(call: &seccomp_notif, argument: usize, bytes: &mut [u8]) -> Option<usize> {
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let remote = libc::iovec { iov_base: call.data.args[argument] as *mut _, iov_len: bytes.len() };
    // SAFETY: the kernel writes only to `bytes`, and checks the other process's address itself.
    usize::try_from(unsafe { libc::process_vm_readv(call.pid as i32, &local, 1, &remote, 1, 0) }).ok()
}

fn path_of(call: &seccomp_notif, (folder, path): PathArguments) -> Option<PathBuf> {
    let mut bytes = [0u8; libc::PATH_MAX as usize];
    let length = read_memory(call, path, &mut bytes)?;
    let name = CStr::from_bytes_until_nul(&bytes[..length]).ok()?;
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
