//! Plays many pairs' matches on many threads, a batch at a time.
//!
//! A pair with an outside bot plays one match before any other, because a time-out in its first
//! match forfeits the rest unplayed.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::batch::Batch;
use super::pairing::Pairing;
use crate::bots::Launcher;
use crate::engine::Cause;
use crate::error::{Error, Result};

/// Matches of one pair that are still to be played.
pub struct Job<'a> {
    /// Given back with each batch.
    pub tag: usize,
    pub pairing: Arc<Pairing<'a>>,
    /// In order, and none empty.
    pub matches: VecDeque<Range<u64>>,
}

impl<'a> Job<'a> {
    pub fn new(tag: usize, pairing: Arc<Pairing<'a>>, matches: Range<u64>) -> Self {
        Self { tag, pairing, matches: VecDeque::from([matches]) }
    }

    fn take_batch(&mut self) -> Option<Range<u64>> {
        let range = self.matches.pop_front()?;
        let end = range.end.min(range.start + self.pairing.matches_a_batch());
        if end < range.end {
            self.matches.push_front(end..range.end);
        }
        Some(range.start..end)
    }
}

struct Queue<'a, Jobs> {
    unopened: Jobs,
    open: VecDeque<Job<'a>>,
    /// Jobs out of the queue while their trial match is played.
    on_trial: usize,
    is_stopped: bool,
}

struct Engine<'a, Jobs, Sink> {
    queue: Mutex<Queue<'a, Jobs>>,
    queue_changed: Condvar,
    sink: Mutex<Sink>,
    launcher: &'a Launcher,
}

/// Gives each batch to `sink` as it finishes, in no particular order.
pub fn run<'a>(
    jobs: impl Iterator<Item = Job<'a>> + Send,
    threads: usize,
    launcher: &'a Launcher,
    sink: impl FnMut(usize, Batch) -> Result<()> + Send,
) -> Result<()> {
    let queue = Queue { unopened: jobs, open: VecDeque::new(), on_trial: 0, is_stopped: false };
    let engine =
        Engine { queue: Mutex::new(queue), queue_changed: Condvar::new(), sink: Mutex::new(sink), launcher };
    std::thread::scope(|scope| {
        // If the system runs out of threads, those that did start do the work.
        let helpers: Vec<_> = (1..threads)
            .map_while(|_| std::thread::Builder::new().spawn_scoped(scope, || engine.work()).ok())
            .collect();
        let own = engine.work();
        helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .fold(own, Result::and)
    })
}

impl<'a, Jobs: Iterator<Item = Job<'a>>, Sink: FnMut(usize, Batch) -> Result<()>> Engine<'a, Jobs, Sink> {
    fn queue(&self) -> MutexGuard<'_, Queue<'a, Jobs>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) -> Result<()> {
        /// However a worker leaves, by an error or a panic in a user's strategy too, the others stop.
        struct OnExit<F: Fn()>(F);
        impl<F: Fn()> Drop for OnExit<F> {
            fn drop(&mut self) {
                self.0();
            }
        }
        let _stop = OnExit(|| {
            self.queue().is_stopped = true;
            self.queue_changed.notify_all();
        });
        while let Some((job, matches)) = self.next() {
            let batch = job.pairing.play_batch(matches, self.launcher)?;
            if job.pairing.first_time_out.get().is_some() {
                self.deliver(job.tag, batch)?;
                continue;
            }
            self.conclude_trial(&job, batch)?;
            let mut queue = self.queue();
            queue.on_trial -= 1;
            queue.open.push_back(job);
            self.queue_changed.notify_all();
        }
        Ok(())
    }

    /// The next batch. The job comes with its remaining matches only if this batch is its trial.
    fn next(&self) -> Option<(Job<'a>, Range<u64>)> {
        let mut queue = self.queue();
        while !queue.is_stopped {
            let Some(mut job) = queue.open.pop_front().or_else(|| queue.unopened.next()) else {
                if queue.on_trial == 0 {
                    break;
                }
                queue = self.queue_changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let Some(matches) = job.take_batch() else { continue };
            if job.pairing.first_time_out.get().is_none() {
                queue.on_trial += 1;
                return Some((job, matches));
            }
            let claimed = Job { tag: job.tag, pairing: job.pairing.clone(), matches: VecDeque::new() };
            queue.open.push_front(job);
            return Some((claimed, matches));
        }
        None
    }

    /// A shard that does not own match 0 plays it too, but only if its own first match timed out.
    fn conclude_trial(&self, job: &Job, trial: Batch) -> Result<()> {
        let timed_out = trial.forfeits.0.iter().any(|log| log.cause == Cause::Timeout);
        let borrowed = (timed_out && trial.matches.start > 0)
            .then(|| job.pairing.play_batch(0..1, self.launcher))
            .transpose()?;
        let first = borrowed.as_ref().unwrap_or(&trial);
        let verdict = first.forfeits.has_time_out_in_first_match().then(|| first.forfeits.clone());
        let deciding = borrowed.filter(|_| verdict.is_some());
        job.pairing.first_time_out.get_or_init(|| verdict);
        deciding.into_iter().chain([trial]).try_for_each(|batch| self.deliver(job.tag, batch))
    }

    fn deliver(&self, tag: usize, batch: Batch) -> Result<()> {
        self.sink.lock().map_err(|_| Error::interrupted())?(tag, batch)
    }
}
