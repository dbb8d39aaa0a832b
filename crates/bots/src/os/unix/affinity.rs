//! Keeps a match on one processor core.
//!
//! rps and a bot only ever run in turn. Waking a process on another, idle core costs ten times as much as
//! switching to it on the same core, and far more than a simple bot's move.

#[cfg(target_os = "linux")]
pub use linux::Core;

#[cfg(not(target_os = "linux"))]
pub enum Core {}

#[cfg(not(target_os = "linux"))]
impl Core {
    pub fn of_this_thread() -> Option<std::rc::Rc<Self>> {
        None
    }

    pub fn admit(&self, _: u32) {}

    pub fn release(&self, _: u32) {}

    pub fn expect_answers(&self) {}

    pub fn will_yield(&self) -> bool {
        false
    }

    pub fn yield_to_bots(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::cell::{Cell, RefCell};
    use std::rc::{Rc, Weak};
    use std::time::{Duration, Instant};

    use libc::{SCHED_BATCH, SCHED_OTHER};
    use parking_lot::Mutex;
    use rustix::process::Pid;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    /// If a yield takes longer than this (a long turn), some process other than the bots got the core.
    const LONGEST_TURN: Duration = Duration::from_micros(500);
    /// On a busy core, every yield is a long turn. So after the first few long turns, the thread yields only
    /// once in this many rounds.
    const ROUNDS_PER_LONG_TURN: u32 = 250;
    const GRACE_LONG_TURNS: u32 = 2;

    static CLAIMED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

    /// The calling thread stays on its core until this is dropped. Failing to pin only costs speed.
    pub struct Core {
        number: usize,
        only_this: CpuSet,
        allowed: CpuSet,
        was_ordinary: bool,
        /// Measures recent long turns, in rounds. Each long turn adds `ROUNDS_PER_LONG_TURN`, and each round
        /// subtracts 1. The thread does not yield while this is high.
        debt: Cell<u32>,
        /// How long the bots had the core this round; unset until they have had it.
        turn: Cell<Option<Duration>>,
    }

    impl Core {
        /// Pins the calling thread, or returns the core that it already holds, so both bots of a match share
        /// it.
        pub fn of_this_thread() -> Option<Rc<Self>> {
            thread_local! {
                static HELD: RefCell<Weak<Core>> = const { RefCell::new(Weak::new()) };
            }
            let core = HELD.with_borrow(Weak::upgrade).or_else(|| Self::claim().map(Rc::new))?;
            HELD.set(Rc::downgrade(&core));
            Some(core)
        }

        /// Pins this thread to the core with the fewest matches, and prefers the core that it is already on.
        fn claim() -> Option<Self> {
            let (allowed, current) = (sched_getaffinity(None).ok()?, sched_getcpu());
            let mut claimed = CLAIMED.lock();
            let load = |core: usize| claimed.iter().filter(|&&other| other == core).count();
            let cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
            let number = cores.min_by_key(|&core| (load(core), core != current))?;
            let mut only_this = CpuSet::new();
            only_this.set(number);
            sched_setaffinity(None, &only_this).ok()?;
            let was_ordinary = switch_policy(0, SCHED_OTHER, SCHED_BATCH);
            claimed.push(number);
            Some(Self { number, only_this, allowed, was_ordinary, debt: Cell::new(0), turn: Cell::new(None) })
        }

        /// Call this at the start of a round in which both bots were asked together.
        pub fn expect_answers(&self) {
            self.turn.set(None);
        }

        pub fn will_yield(&self) -> bool {
            self.debt.get() <= GRACE_LONG_TURNS * ROUNDS_PER_LONG_TURN
        }

        /// Yields the core to the bots, at most once a round, and returns how long they had it. That is
        /// cheaper than sleeping until they answer.
        pub fn yield_to_bots(&self) -> Duration {
            if self.turn.get().is_none() {
                let mut turn = Duration::ZERO;
                if self.will_yield() {
                    let started = Instant::now();
                    std::thread::yield_now();
                    turn = started.elapsed();
                }
                let added = if turn > LONGEST_TURN { ROUNDS_PER_LONG_TURN } else { 0 };
                self.debt.update(|debt| debt.saturating_sub(1) + added);
                self.turn.set(Some(turn));
            }
            self.turn.get().unwrap_or_default()
        }

        /// Pins the main thread of process `pid` to this core.
        pub fn admit(&self, pid: u32) {
            pin(pid, &self.only_this);
            switch_policy(pid, SCHED_OTHER, SCHED_BATCH);
        }

        pub fn release(&self, pid: u32) {
            pin(pid, &self.allowed);
            if self.was_ordinary {
                switch_policy(pid, SCHED_BATCH, SCHED_OTHER);
            }
        }
    }

    fn pin(pid: u32, cores: &CpuSet) {
        if let Some(pid) = i32::try_from(pid).ok().and_then(Pid::from_raw) {
            let _ = sched_setaffinity(Some(pid), cores);
        }
    }

    /// Changes the scheduling policy of `pid` to `to` if it is `from`, and returns whether it did. A
    /// `SCHED_BATCH` thread that wakes does not preempt the running thread, so rps can ask both bots before
    /// either runs.
    fn switch_policy(pid: u32, from: i32, to: i32) -> bool {
        let (pid, priority) = (pid as libc::pid_t, 0 as libc::c_int);
        // SAFETY: the only pointer is to a live local, which is all that the kernel's `sched_param` holds.
        unsafe {
            libc::syscall(libc::SYS_sched_getscheduler, pid) == libc::c_long::from(from)
                && libc::syscall(libc::SYS_sched_setscheduler, pid, to, &raw const priority) == 0
        }
    }

    impl Drop for Core {
        fn drop(&mut self) {
            let _ = sched_setaffinity(None, &self.allowed);
            if self.was_ordinary {
                switch_policy(0, SCHED_BATCH, SCHED_OTHER);
            }
            let mut claimed = CLAIMED.lock();
            if let Some(place) = claimed.iter().position(|&core| core == self.number) {
                claimed.swap_remove(place);
            }
        }
    }
}
