//! Measures a child's own time: how long we waited for it, minus the time in which it could not run.
//!
//! The child is not charged while rps or the child is stopped, or while the child waits for a busy core.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use super::family::{state_and_parent, threads_below};

/// We look at the child at least this often while we wait for it.
pub const TICK: Duration = Duration::from_millis(20);

#[derive(Debug, Default)]
pub struct Stopwatch {
    own: Duration,
    /// The part of `own` that has not yet been checked against the kernel's scheduler statistics.
    unaudited: Duration,
    /// By how much our waits overran a tick since the last audit.
    overrun: Duration,
    /// Time charged while the child was ready to run. The kernel reports a wait for a core only once it is over.
    refundable: Duration,
    /// For how long the child has been stopped by a signal, without a break.
    stopped: Duration,
    our_queueing: Option<Duration>,
    /// The usage at the last audit, by thread ID.
    last_usage: HashMap<u32, Usage>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Usage {
    running: Duration,
    queueing: Duration,
}

impl Stopwatch {
    pub fn own_time(&self) -> Duration {
        self.own
    }

    pub fn time_stopped(&self) -> Duration {
        self.stopped
    }

    /// Charges one wait, up to one tick. A longer wait may mean that rps itself was stopped, so the excess is
    /// left for `audit` to judge.
    pub fn add(&mut self, waited: Duration) {
        self.own += waited.min(TICK);
        self.unaudited += waited.min(TICK);
        self.overrun += waited.saturating_sub(TICK);
    }

    pub fn is_due_for_audit(&self) -> bool {
        self.unaudited >= TICK
    }

    /// Takes off the clock any time in which process `root` and its descendants could not run. Only Linux
    /// reports that.
    pub fn audit(&mut self, root: Option<u32>, has_answered: bool) {
        let (mut waited, overrun) = (std::mem::take(&mut self.unaudited), std::mem::take(&mut self.overrun));
        let (usage, states) = root.map(usage_of_tree).unwrap_or_default();
        let (mut running, mut queueing) = (Duration::ZERO, Duration::ZERO);
        for (thread, now) in &usage {
            let before = self.last_usage.get(thread).copied().unwrap_or_default();
            running += now.running.saturating_sub(before.running);
            queueing = queueing.max(now.queueing.saturating_sub(before.queueing));
        }
        self.last_usage = usage;
        let ours = read_usage(Path::new("/proc/thread-self")).unwrap_or_default().queueing;
        let our_queueing = ours.saturating_sub(self.our_queueing.replace(ours).unwrap_or(ours));
        if has_answered {
            // The child's answer may have been ready while we waited for a core.
            queueing += our_queueing;
        } else {
            // The child was still working, so it could use the time that we spent waiting for a core.
            self.own += overrun.min(our_queueing);
            waited += overrun.min(our_queueing);
        }
        // Time spent running always counts. Otherwise a child could get unlimited refunds by making its own
        // threads compete for a core.
        let idle = (self.refundable + waited).saturating_sub(running);
        let refund = if states.contains(&'T') { idle } else { idle.min(queueing) };
        self.own -= refund;
        self.refundable = if states.contains(&'R') { idle - refund } else { Duration::ZERO };
        self.stopped = if states.contains(&'T') { self.stopped + waited } else { Duration::ZERO };
    }
}

/// Each thread's usage, and each process's state.
fn usage_of_tree(root: u32) -> (HashMap<u32, Usage>, Vec<char>) {
    let threads = threads_below(root);
    let usage = threads.iter().filter_map(|thread| Some((thread.number, read_usage(&thread.folder)?)));
    let processes = threads.iter().filter(|thread| thread.is_main);
    (usage.collect(), processes.filter_map(|process| Some(state_and_parent(process.number)?.0)).collect())
}

fn read_usage(thread: &Path) -> Option<Usage> {
    let text = std::fs::read_to_string(thread.join("schedstat")).ok()?;
    let mut times = text.split_whitespace().map(|nanoseconds| nanoseconds.parse().map(Duration::from_nanos));
    Some(Usage { running: times.next()?.ok()?, queueing: times.next()?.ok()? })
}
