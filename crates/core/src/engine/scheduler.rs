//! Plays many pairs' matches on many threads, a batch at a time.
//!
//! If either player of a pair can forfeit, the pair first plays a single match, its trial, to see whether the
//! time-out rule applies (see [`Walkover`]). If all the pair's matches fit in one batch, they are first
//! played together, and a trial is needed only if that ends in a fault.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use parking_lot::{Condvar, Mutex};

use super::context::RunContext;
use super::pairing::{Batch, MOST_MATCHES_A_BATCH, Pairing};
use super::walkover::Walkover;
use crate::error::Result;
use crate::parallel;

/// A pair, and what its trial has shown.
pub struct Series<'a> {
    pairing: Pairing<'a>,
    /// Unset until the trial is over.
    walkover: OnceLock<Option<Walkover>>,
}

impl<'a> Series<'a> {
    pub fn new(pairing: Pairing<'a>) -> Arc<Self> {
        let walkover = if pairing.can_forfeit() { OnceLock::new() } else { OnceLock::from(None) };
        Arc::new(Self { pairing, walkover })
    }

    /// Plays every match, whatever happens in the first.
    pub fn without_walkover(pairing: Pairing<'a>) -> Arc<Self> {
        Arc::new(Self { pairing, walkover: OnceLock::from(None) })
    }

    fn needs_trial(&self) -> bool {
        self.walkover.get().is_none()
    }

    fn batch_size(&self, share: u64) -> u64 {
        match self.walkover.get() {
            Some(Some(_)) => MOST_MATCHES_A_BATCH,
            _ => self.pairing.batch_size(share),
        }
    }

    fn play(&self, matches: Range<u64>) -> Result<Batch> {
        match self.walkover.get() {
            Some(Some(walkover)) => Ok(walkover.batch(matches, self.pairing.rounds())),
            _ => self.pairing.play_batch(matches),
        }
    }

    /// Decides from `trial` whether the pair is a walkover. That depends on match 0, which may belong to
    /// another shard. If match 0 had to be played here and shows a walkover, its batch is returned.
    fn judge_trial(&self, trial: &Batch) -> Result<Option<Batch>> {
        let needs_match_zero = trial.matches.start > 0 && Walkover::is_suspected(&trial.forfeits);
        let match_zero = needs_match_zero.then(|| self.pairing.play_batch(0..1)).transpose()?;
        let walkover =
            self.walkover.get_or_init(|| Walkover::after(&match_zero.as_ref().unwrap_or(trial).forfeits));
        Ok(match_zero.filter(|_| walkover.is_some()))
    }
}

/// Matches of one pair that are still to be played.
pub struct Job<'a> {
    /// Identifies the job. It is passed to the sink with each batch.
    pub tag: usize,
    pub series: Arc<Series<'a>>,
    /// Ranges of match numbers, in order. No range is empty.
    pub matches: VecDeque<Range<u64>>,
}

impl<'a> Job<'a> {
    fn take_batch(&mut self, share: u64) -> Option<Range<u64>> {
        let range = self.matches.pop_front()?;
        let end = range.end.min(range.start + self.series.batch_size(share));
        self.put_back(end..range.end);
        Some(range.start..end)
    }

    fn put_back(&mut self, mut matches: Range<u64>) {
        if let Some(next) = self.matches.pop_front_if(|next| next.start == matches.end) {
            matches.end = next.end;
        }
        if !matches.is_empty() {
            self.matches.push_front(matches);
        }
    }
}

struct Queue<'a, Jobs> {
    unopened: Jobs,
    open: VecDeque<Job<'a>>,
    /// How many jobs are out of the queue while their trial is played.
    on_trial: usize,
    is_stopped: bool,
}

enum Task<'a> {
    Trial(Job<'a>, Range<u64>),
    Batch(usize, Arc<Series<'a>>, Range<u64>),
}

struct Scheduler<'a, Jobs, Sink> {
    queue: Mutex<Queue<'a, Jobs>>,
    queue_changed: Condvar,
    sink: Mutex<Sink>,
    /// One thread's share of the matches.
    share: u64,
}

/// Plays `jobs`, which hold `matches` in all. `sink` gets each batch as it finishes, in no particular order.
pub fn run<'a>(
    jobs: impl Iterator<Item = Job<'a>> + Send,
    matches: u64,
    run: &RunContext,
    sink: impl FnMut(usize, Batch) -> Result<()> + Send,
) -> Result<()> {
    let threads = run.settings.jobs;
    let scheduler = Scheduler {
        queue: Mutex::new(Queue { unopened: jobs, open: VecDeque::new(), on_trial: 0, is_stopped: false }),
        queue_changed: Condvar::new(),
        sink: Mutex::new(sink),
        share: matches.div_ceil(threads as u64),
    };
    let outcome = Mutex::new(Ok(()));
    parallel::on_threads(threads, &|| {
        let own = scheduler.work();
        let mut outcome = outcome.lock();
        *outcome = outcome.clone().and(own);
    });
    outcome.into_inner()
}

impl<'a, Jobs: Iterator<Item = Job<'a>>, Sink: FnMut(usize, Batch) -> Result<()>> Scheduler<'a, Jobs, Sink> {
    fn work(&self) -> Result<()> {
        /// Stops the other workers when this worker exits for any reason, including an error or a panic in a
        /// user's strategy.
        struct OnExit<F: Fn()>(F);
        impl<F: Fn()> Drop for OnExit<F> {
            fn drop(&mut self) {
                self.0();
            }
        }
        let _stop = OnExit(|| {
            self.queue.lock().is_stopped = true;
            self.queue_changed.notify_all();
        });
        while let Some(task) = self.next() {
            match task {
                Task::Batch(tag, series, matches) => self.deliver(tag, series.play(matches)?)?,
                Task::Trial(job, matches) => self.play_trial(job, matches)?,
            }
        }
        Ok(())
    }

    fn next(&self) -> Option<Task<'a>> {
        let mut queue = self.queue.lock();
        while !queue.is_stopped {
            let Some(mut job) = queue.open.pop_front().or_else(|| queue.unopened.next()) else {
                if queue.on_trial == 0 {
                    break;
                }
                self.queue_changed.wait(&mut queue);
                continue;
            };
            let Some(matches) = job.take_batch(self.share) else { continue };
            if job.series.needs_trial() {
                queue.on_trial += 1;
                return Some(Task::Trial(job, matches));
            }
            let task = Task::Batch(job.tag, job.series.clone(), matches);
            queue.open.push_front(job);
            return Some(task);
        }
        None
    }

    fn play_trial(&self, mut job: Job<'a>, matches: Range<u64>) -> Result<()> {
        // Later batches would have to wait for the trial, so a whole batch is tried only if none follows.
        let together =
            if job.matches.is_empty() { job.series.pairing.play_together(matches.clone())? } else { None };
        let trial = match together {
            Some(batch) => batch,
            None => {
                job.put_back(matches.start + 1..matches.end);
                job.series.play(matches.start..matches.start + 1)?
            }
        };
        let match_zero = job.series.judge_trial(&trial)?;
        match_zero.into_iter().chain([trial]).try_for_each(|batch| self.deliver(job.tag, batch))?;
        let mut queue = self.queue.lock();
        queue.on_trial -= 1;
        queue.open.push_back(job);
        self.queue_changed.notify_all();
        Ok(())
    }

    fn deliver(&self, tag: usize, batch: Batch) -> Result<()> {
        self.sink.lock()(tag, batch)
    }
}
