//! Work on every core.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// `work` on each item, in order of the items.
pub fn map<I: Sync, T: Send + Sync>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let (results, next) = (Vec::from_iter(items.iter().map(|_| OnceLock::new())), AtomicUsize::new(0));
    let take_turns = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        places
            .take_while(|&place| place < items.len())
            .for_each(|place| drop(results[place].set(work(&items[place]))));
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        (1..cores.min(items.len())).for_each(|_| drop(scope.spawn(take_turns)));
        take_turns();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
