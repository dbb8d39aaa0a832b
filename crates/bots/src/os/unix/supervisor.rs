//! The supervisor process: the parent of a bot, which kills all of the bot's processes when the bot ends.
//!
//! Killing a process group misses children that start a new session, and rps cannot clean up if it gets
//! `kill -9` itself. So the supervisor adopts the bot's orphans, waits until the bot exits or the lifeline
//! (its socket to rps) closes, and then kills them all.
//!
//! All of this runs between `fork` and `exec` in a threaded program: system calls only, no allocation.

use std::io;
use std::os::fd::RawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::null_mut;

use super::exit::CATCHABLE_ENDINGS;

/// Makes `command` run under a supervisor, which is the child that `spawn` then returns.
pub fn supervise(command: &mut Command, lifeline: RawFd, memory_bytes: Option<u64>) {
    // SAFETY: `split` makes only async-signal-safe calls.
    unsafe { command.pre_exec(move || split(lifeline, memory_bytes)) };
}

/// Makes `command` ignore and block the termination signals that it could otherwise catch and then exit. Call
/// this after [`supervise`].
///
/// A shell cannot trap a signal that was ignored when it started, and other programs seldom unblock one.
pub fn shield(command: &mut Command) {
    // SAFETY: only async-signal-safe calls, with a pointer to a live local that may hold any bytes.
    unsafe {
        command.pre_exec(|| {
            let mut blocked = std::mem::zeroed();
            libc::sigemptyset(&mut blocked);
            for signal in CATCHABLE_ENDINGS {
                libc::signal(signal, libc::SIG_IGN);
                libc::sigaddset(&mut blocked, signal);
            }
            libc::sigprocmask(libc::SIG_BLOCK, &blocked, null_mut());
            Ok(())
        })
    };
}

/// Makes `command` start with `SIGINT` ignored.
pub fn ignore_interrupts(command: &mut Command) {
    // SAFETY: the call is async-signal-safe, and takes no pointer.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            Ok(())
        })
    };
}

/// Forks. The parent becomes the supervisor, so this returns only in the bot's process.
fn split(lifeline: RawFd, memory_bytes: Option<u64>) -> io::Result<()> {
    // SAFETY: plain system calls, with pointers to live locals.
    unsafe {
        leave_terminal();
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        let bot = libc::fork();
        if bot < 0 {
            return Err(io::Error::last_os_error());
        }
        libc::setpgid(bot, bot);
        if bot > 0 {
            watch(bot, lifeline);
        }
        // macOS cannot make a pipe that is close-on-exec from the start, so another thread's may have been caught open.
        #[cfg(not(target_os = "linux"))]
        for fd in 3..libc::getdtablesize().min(1 << 16) {
            libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        let limit = |bytes: u64| libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ };
        libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
        if let Some(bytes) = memory_bytes {
            libc::setrlimit(libc::RLIMIT_DATA, &limit(bytes));
        }
    }
    Ok(())
}

/// Detaches from the terminal, so that Ctrl-C goes to rps and the bot cannot write to the screen. `setsid`
/// would do the same, but Linux schedules each session as a group, which makes context switches slower.
fn leave_terminal() {
    // SAFETY: the path is a C string, and the other calls take no pointer.
    unsafe {
        let terminal = libc::open(c"/dev/tty".as_ptr(), libc::O_RDONLY | libc::O_NOCTTY | libc::O_NONBLOCK);
        if terminal >= 0 {
            if libc::ioctl(terminal, libc::TIOCNOTTY as _) != 0 {
                libc::setsid();
            }
            libc::close(terminal);
        }
        libc::setpgid(0, 0);
    }
}

fn watch(bot: libc::pid_t, lifeline: RawFd) -> ! {
    /// How often to look at the bot where the kernel cannot tell us that it has ended.
    const POLL_MILLISECONDS: i32 = 5;
    // SAFETY: plain system calls, with pointers to live locals.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGPIPE] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::dup2(lifeline, 0);
        close_all_but_stdin();
        let exit_notice = exit_notice(bot);
        let mut events = [0, exit_notice].map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
        let (mut status, mut has_exited) = (0, false);
        while !has_exited && events[0].revents == 0 {
            libc::poll(events.as_mut_ptr(), 2, if exit_notice < 0 { POLL_MILLISECONDS } else { -1 });
            has_exited = libc::waitpid(bot, &mut status, libc::WNOHANG) == bot;
        }
        libc::kill(-bot, libc::SIGKILL);
        if !has_exited {
            libc::kill(bot, libc::SIGKILL);
            libc::waitpid(bot, &mut status, 0);
        }
        // Each death can hand us more orphans.
        while kill_children() {
            libc::waitpid(-1, null_mut(), 0);
            while libc::waitpid(-1, null_mut(), libc::WNOHANG) > 0 {}
        }
        libc::write(0, status.to_ne_bytes().as_ptr().cast(), 4);
        libc::_exit(0)
    }
}

/// Closes inherited descriptors, so that the supervisor does not hold other bots' pipes or a saved run's
/// lock.
unsafe fn close_all_but_stdin() {
    // SAFETY: the caller uses no other descriptor afterwards.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) == 0 {
            return;
        }
        for fd in 1..libc::getdtablesize().min(1 << 16) {
            libc::close(fd);
        }
    }
}

/// A descriptor that turns readable when `pid` ends, or -1.
fn exit_notice(pid: libc::pid_t) -> RawFd {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointer.
    return unsafe { libc::syscall(libc::SYS_pidfd_open, pid, 0) as RawFd };
    #[cfg(not(target_os = "linux"))]
    return -pid.signum();
}

/// Kills this process's children, and returns whether there were any.
fn kill_children() -> bool {
    let mut listing = [0u8; 4096];
    // SAFETY: the path is a C string, and the buffer is as long as we say.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, listing.as_mut_ptr().cast(), listing.len());
        libc::close(file);
        length.max(0) as usize
    };
    // A number without its closing space was cut off.
    let numbers =
        listing[..length].split_inclusive(|&byte| byte == b' ').filter_map(|word| word.strip_suffix(b" "));
    let children = numbers.filter_map(|digits| str::from_utf8(digits).ok()?.parse().ok());
    // SAFETY: the call takes no pointer, and an unreaped child's number cannot have been reused.
    children.filter(|&child| unsafe { libc::kill(child, libc::SIGKILL) } == 0).count() > 0
}
