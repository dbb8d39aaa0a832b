//! Which of the sandbox's guards this kernel has.

use std::io;
use std::sync::OnceLock;

use landlock::ABI;

/// An environment variable that caps the version of Landlock, to test the fallbacks for older kernels.
const FORCED_VERSION: &str = "RPS_LANDLOCK_ABI";

/// The version of Landlock to use, or why there is none.
pub fn landlock_version() -> io::Result<ABI> {
    const ASK_FOR_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag, the call reads nothing through its pointer.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0, ASK_FOR_VERSION)
    };
    let cause = match io::Error::last_os_error().raw_os_error() {
        _ if version > 0 => {
            let forced = std::env::var(FORCED_VERSION).ok().and_then(|text| text.parse().ok());
            // Later versions guard nothing that we need.
            return Ok(ABI::from((version as i32).min(forced.unwrap_or(6)).clamp(1, 6)));
        }
        Some(libc::EOPNOTSUPP) => {
            "its kernel has Landlock switched off; add `landlock` to the `lsm=` list that it boots with"
        }
        Some(libc::ENOSYS) => {
            "it has no Landlock, which needs Linux 5.13 or later, and which some containers hide"
        }
        _ => "a container or another filter forbids the use of Landlock",
    };
    Err(io::Error::new(io::ErrorKind::Unsupported, cause))
}

/// Why a seccomp listener is unavailable, or `None` if it is available. The sandbox needs a listener to limit
/// an entry's processes.
pub fn missing_listener() -> Option<&'static str> {
    static CAUSE: OnceLock<Option<&str>> = OnceLock::new();
    // A filter cannot be removed from the thread that installs it, so the test runs in a new thread.
    let attempt = || {
        let mut allow =
            libc::sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: libc::SECCOMP_RET_ALLOW };
        let program = libc::sock_fprog { len: 1, filter: &raw mut allow };
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let _ = rustix::thread::set_no_new_privs(true);
        // SAFETY: the only pointer is to `program`, which outlives the call. The descriptor is ours to close.
        let has_worked = unsafe {
            let listener =
                libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
            listener >= 0 && libc::close(listener as i32) == 0
        };
        (!has_worked).then(|| match io::Error::last_os_error().raw_os_error() {
            Some(libc::EBUSY) => {
                "another program holds the one seccomp listener that Linux allows. WSL 2 does so with mirrored \
                 networking; `networkingMode=NAT` in .wslconfig frees it"
            }
            _ => "this kernel or container offers no seccomp listener",
        })
    };
    *CAUSE.get_or_init(|| std::thread::Builder::new().spawn(attempt).ok()?.join().ok()?)
}
