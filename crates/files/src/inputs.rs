//! The files that a command has read, so that it writes over none of them.
//!
//! No command lists its inputs. Every input is opened through [`open`], which tells each [`Inputs`] that is alive,
//! and the code that writes a file asks its command's `Inputs` first.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use same_file::is_same_file;

/// The lists of the commands that are running. There is one for the whole process, because a command reads on many
/// threads. So two commands that run at the same time also spare each other's inputs.
static LISTS: Mutex<Vec<Weak<Mutex<List>>>> = Mutex::new(Vec::new());

type Search = Arc<dyn Fn() -> Vec<PathBuf> + Send + Sync>;

/// The files that have been read since it was made. Clones share one list.
#[derive(Clone)]
pub struct Inputs(Arc<Mutex<List>>);

#[derive(Default)]
struct List {
    /// Each file's real path, with its size.
    files: HashMap<PathBuf, u64>,
    searches: Vec<Search>,
}

/// Opens a file that a command takes as input.
pub fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    note(path);
    Ok(file)
}

/// Counts a file as an input, though `rps` may not open it itself.
pub fn note(path: &Path) {
    if let Some((real, size)) = identify(path) {
        tell_every_list(|list| {
            list.files.insert(real.clone(), size);
        });
    }
}

/// Counts the files that `search` finds as inputs. The search is made only if an existing file is to be replaced.
pub fn note_results_of(search: impl Fn() -> Vec<PathBuf> + Send + Sync + 'static) {
    let search: Search = Arc::new(search);
    tell_every_list(|list| list.searches.push(search.clone()));
}

fn tell_every_list(mut tell: impl FnMut(&mut List)) {
    LISTS.lock().retain(|list| list.upgrade().inspect(|list| tell(&mut list.lock())).is_some());
}

fn identify(path: &Path) -> Option<(PathBuf, u64)> {
    let size = path.metadata().ok().filter(|found| found.is_file())?.len();
    Some((path.canonicalize().ok()?, size))
}

/// This spares a comparison with every input, for each of a large class's files.
fn may_have_hard_links(file: &Path) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) > 1);
    #[cfg(not(unix))]
    file.is_file()
}

impl Inputs {
    /// Starts an empty list.
    pub fn from_now_on() -> Self {
        let list = Arc::default();
        LISTS.lock().push(Arc::downgrade(&list));
        Self(list)
    }

    /// Whether `path` is one of the inputs, or a symbolic or hard link to one.
    pub fn contains(&self, path: &Path) -> bool {
        let Some((real, size)) = identify(path) else { return false };
        // A search opens files too, so the list must not be locked while it runs.
        let searches = std::mem::take(&mut self.0.lock().searches);
        let found = Vec::from_iter(searches.iter().flat_map(|search| search()));
        let mut list = self.0.lock();
        list.files.extend(found.iter().filter_map(|file| identify(file)));
        let mut of_that_size = list.files.iter().filter(|(_, other_size)| **other_size == size);
        list.files.contains_key(&real)
            || may_have_hard_links(&real)
                && of_that_size.any(|(other, _)| is_same_file(other, &real).unwrap_or(false))
    }

    /// Takes `path` off the list, after it was read only to decide whether it may be replaced.
    pub fn forget(&self, path: &Path) {
        if let Some((real, _)) = identify(path) {
            self.0.lock().files.remove(&real);
        }
    }
}

impl std::fmt::Debug for Inputs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Inputs")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_what_any_thread_opens_after_it_starts_and_the_links_to_that() {
        let folder = tempfile::tempdir().unwrap();
        let [before, after, unread, hard, symbolic] =
            ["before", "after", "unread", "hard", "symbolic"].map(|name| folder.path().join(name));
        [&before, &after, &unread].iter().for_each(|file| std::fs::write(file, "same size").unwrap());
        std::fs::hard_link(&after, &hard).unwrap();
        std::os::unix::fs::symlink(&after, &symbolic).unwrap();

        open(&before).unwrap();
        let inputs = Inputs::from_now_on();
        std::thread::scope(|scope| drop(scope.spawn(|| open(&after).unwrap())));

        let found = [before, after, unread, hard, symbolic].map(|file| inputs.contains(&file));
        assert_eq!(found, [false, true, false, true, true]);
    }
}
