//! A child's own time: how long we waited for it, less the time that it could not use.
//!
//! Time is nobody's while we or the child are stopped, and while the child queues for a busy core.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

/// We look at the child at least this often while we wait for it.
pub const TICK: Duration = Duration::from_millis(20);
/// The kernel reports a wait for a core only once it is over, so a little may carry over to the next audit.
const MOST_CREDIT: Duration = Duration::from_millis(250);
/// Bounds the cost of an audit, however many threads a child starts.
const MOST_THREADS: usize = 512;

#[derive(Debug, Default)]
pub struct Stopwatch {
    own: Duration,
    /// The part of `own` that has not yet been checked against the kernel's accounts.
    unaudited: Duration,
    credit: Duration,
    /// For how long the child has been stopped by a signal, without a break.
    stopped: Duration,
    /// By thread; 0 is ours.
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

    /// One wait of at most a tick. If it took longer, we were stopped or asleep ourselves.
    pub fn add(&mut self, waited: Duration) {
        let waited = waited.min(TICK + TICK / 10);
        self.own += waited;
        self.unaudited += waited;
    }

    pub fn is_due_for_audit(&self) -> bool {
        self.unaudited >= TICK
    }

    /// Refunds what process `root` and its descendants could not use. Only Linux tells us.
    pub fn audit(&mut self, root: Option<u32>) {
        let waited = std::mem::take(&mut self.unaudited);
        let (mut usage, is_stopped) = root.map(usage_of_tree).unwrap_or_default();
        usage.extend(read_usage(Path::new("/proc/thread-self")).map(|ours| (0, ours)));
        let (mut running, mut queueing, mut our_queueing) = (Duration::ZERO, Duration::ZERO, Duration::ZERO);
        for (thread, now) in &usage {
            let Some(before) = self.last_usage.get(thread).copied().or((*thread != 0).then(Usage::default))
            else {
                continue;
            };
            if *thread == 0 {
                our_queueing = now.queueing.saturating_sub(before.queueing);
            } else {
                running += now.running.saturating_sub(before.running);
                queueing = queueing.max(now.queueing.saturating_sub(before.queueing));
            }
        }
        self.last_usage = usage;
        self.stopped = if is_stopped { self.stopped + waited } else { Duration::ZERO };
        self.credit += if is_stopped { waited } else { queueing + our_queueing };
        // Time on a core always counts, or a child could queue behind its own threads for ever.
        let refund = self.credit.min(waited.saturating_sub(running));
        self.own -= refund;
        self.credit = (self.credit - refund).min(MOST_CREDIT);
    }
}

/// Each thread's usage, and whether any is stopped.
fn usage_of_tree(root: u32) -> (HashMap<u32, Usage>, bool) {
    let (mut usage, mut is_stopped, mut processes) = (HashMap::new(), false, vec![root]);
    while let Some(process) = processes.pop().filter(|_| usage.len() < MOST_THREADS) {
        let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        for thread in threads.take(MOST_THREADS) {
            let read = |file: &str| std::fs::read_to_string(thread.path().join(file)).unwrap_or_default();
            let number = thread.file_name().to_str().and_then(|number| number.parse().ok());
            usage.extend(number.zip(read_usage(&thread.path())));
            processes
                .extend(read("children").split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            if number == Some(process) {
                // The state follows the program's name, which is in brackets and may hold anything.
                is_stopped |= read("stat").rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('T'));
            }
        }
    }
    (usage, is_stopped)
}

fn read_usage(thread: &Path) -> Option<Usage> {
    let text = std::fs::read_to_string(thread.join("schedstat")).ok()?;
    let mut times = text.split_whitespace().map(|nanoseconds| nanoseconds.parse().map(Duration::from_nanos));
    Some(Usage { running: times.next()?.ok()?, queueing: times.next()?.ok()? })
}
