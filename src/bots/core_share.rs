//! Keeps a match on one processor core.
//!
//! We and a bot only ever run in turn. Waking a process on another, idle core costs ten times as
//! much as switching to it on this one, and far more than a simple bot's move.

#[cfg(target_os = "linux")]
pub use linux::Core;

#[cfg(not(target_os = "linux"))]
pub enum Core {}

#[cfg(not(target_os = "linux"))]
impl Core {
    pub fn claim() -> Option<Self> {
        None
    }

    pub fn admit(&self, _: u32) {}

    pub fn release(&self, _: u32) {}
}

#[cfg(target_os = "linux")]
mod linux {
    use std::sync::{Mutex, PoisonError};

    use rustix::process::Pid;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    static CLAIMED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

    /// The calling thread stays on its core until this is dropped. Failing to pin only costs speed.
    pub struct Core {
        number: usize,
        only_this: CpuSet,
        allowed: CpuSet,
    }

    impl Core {
        /// The core that the system chose for this thread, unless another match is on it.
        pub fn claim() -> Option<Self> {
            let (allowed, current) = (sched_getaffinity(None).ok()?, sched_getcpu());
            let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
            let load = |core: usize| claimed.iter().filter(|&&other| other == core).count();
            let cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
            let number = cores.min_by_key(|&core| (load(core), core != current))?;
            let mut only_this = CpuSet::new();
            only_this.set(number);
            sched_setaffinity(None, &only_this).ok()?;
            claimed.push(number);
            Some(Self { number, only_this, allowed })
        }

        /// Moves the main thread of process `pid` here.
        pub fn admit(&self, pid: u32) {
            pin(pid, &self.only_this);
        }

        pub fn release(&self, pid: u32) {
            pin(pid, &self.allowed);
        }
    }

    fn pin(pid: u32, cores: &CpuSet) {
        if let Some(pid) = i32::try_from(pid).ok().and_then(Pid::from_raw) {
            let _ = sched_setaffinity(Some(pid), cores);
        }
    }

    impl Drop for Core {
        fn drop(&mut self) {
            let _ = sched_setaffinity(None, &self.allowed);
            let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(place) = claimed.iter().position(|&core| core == self.number) {
                claimed.swap_remove(place);
            }
        }
    }
}
