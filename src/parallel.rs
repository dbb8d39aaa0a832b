//! Work on many items at once.

use std::sync::Mutex;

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
    let results: Vec<Mutex<Option<Result<T>>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), jobs, &|index| {
        let result = work(&items[index]);
        *results[index].lock().expect("only this call locks it") = Some(result);
    })?;
    results
        .into_iter()
        .map(|slot| slot.into_inner().ok().flatten().expect("every item was worked on"))
        .collect()
}

/// This is not generic, so that rayon's code is compiled once and not again for each caller of [`map`].
fn for_each_index(count: usize, jobs: usize, work: &(dyn Fn(usize) + Sync)) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    let pool = pool.map_err(|cause| {
        Error::system(format!("cannot start {jobs} threads: {cause}; use fewer `jobs`")).about("jobs")
    })?;
    pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(work));
    Ok(())
}
