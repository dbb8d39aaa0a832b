//! Work on many items at once.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::cancel::Cancel;
use crate::error::Result;

/// `work` on each item, in order of the items; of several errors, the first.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results: Vec<Mutex<Option<Result<T>>>> = items.iter().map(|_| Mutex::new(None)).collect();
    let next = AtomicUsize::new(0);
    on_threads(jobs.min(items.len()), &|| {
        while let Some((index, item)) = take(&next, items) {
            let result = cancel.check().and_then(|()| work(item));
            // Items are taken in order, so after an error no later item can matter.
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            *results[index].lock() = Some(result);
        }
    });
    let finished = results.into_iter().map(Mutex::into_inner);
    finished.map(|result| result.expect("every item before an error was worked on")).collect()
}

fn take<'a, I>(next: &AtomicUsize, items: &'a [I]) -> Option<(usize, &'a I)> {
    let index = next.fetch_add(1, Ordering::Relaxed);
    Some((index, items.get(index)?))
}

/// Calls `work` on `threads` threads at once, of which the caller's is one.
///
/// If the system runs out of threads, or has none to give, as in a browser, those that did start do the work.
/// This is not generic, so that it is compiled once and not again for each caller.
pub fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        (1..threads).all(|_| std::thread::Builder::new().spawn_scoped(scope, work).is_ok());
        work();
    });
}
