//! The signals that end a command.

/// Calls `install` to set signal handlers, but keeps `SIGHUP` ignored if it already was, as under `nohup`.
pub fn keeping_hang_up_ignored<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: plain system calls, with pointers to live locals that may hold any bytes.
    unsafe {
        let (mut before, mut hang_up, mut mask) =
            std::mem::zeroed::<(libc::sigaction, libc::sigset_t, libc::sigset_t)>();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut before);
        if before.sa_sigaction != libc::SIG_IGN {
            return install();
        }
        // Block `SIGHUP` while `install` runs. A pending `SIGHUP` is discarded when it is ignored again.
        libc::sigemptyset(&mut hang_up);
        libc::sigaddset(&mut hang_up, libc::SIGHUP);
        libc::pthread_sigmask(libc::SIG_BLOCK, &hang_up, &mut mask);
        let installed = install();
        libc::signal(libc::SIGHUP, libc::SIG_IGN);
        libc::pthread_sigmask(libc::SIG_SETMASK, &mask, std::ptr::null_mut());
        installed
    }
}
