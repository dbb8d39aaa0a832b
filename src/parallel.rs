//! Work on many items at once.

use rayon::prelude::*;

use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// `work` on each item, in order of the items; of several errors, the first.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let work = |item: &I| cancel.check().and_then(|()| work(item));
    let jobs = jobs.min(items.len());
    // One job needs no thread, and a browser has none to give.
    if jobs <= 1 || cfg!(target_family = "wasm") {
        return items.iter().map(work).collect();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    let pool = pool.map_err(|cause| {
        Error::system(format!("cannot start {jobs} threads: {cause}; use fewer `jobs`")).about("jobs")
    })?;
    let results: Vec<Result<T>> = pool.install(|| items.par_iter().with_max_len(1).map(work).collect());
    results.into_iter().collect()
}
