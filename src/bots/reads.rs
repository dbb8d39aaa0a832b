//! What one bot has really read in a run, so that two versions of it are never taken for one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::fingerprint::hash_file;
use super::python::KAGGLE_FOLDER;
use crate::engine::{Blame, INTERPRETER};
use crate::error::{Error, Result};
use crate::files::{name_of, real_path};
use crate::os::{Access, Exit, Scratch, Watcher, file_stamp};
use crate::text::printable;

/// There are roundabout ways to be killed, and one entry must not be able to stop a class's run by them.
const SIGNALS_TO_SUSPECT: u32 = 5;
const ABSENT: &str = "absent";
const SYSTEM_FOLDERS: [&str; 12] =
    ["/usr", "/lib", "/lib32", "/lib64", "/bin", "/sbin", "/etc", "/proc", "/sys", "/dev", "/run", "/nix"];

/// The files that any bot of the run has written. They are logs and notes, and no part of what a bot is.
pub type Written = Arc<Mutex<HashSet<PathBuf>>>;

pub struct Reads {
    /// The bot's folder. Files are named from here, so that shards may run in different places.
    home: PathBuf,
    /// Then whatever it tries to open elsewhere is refused, and must not be able to stop the run.
    is_sandboxed: bool,
    /// Only then are missing files recorded.
    is_saved: bool,
    written: Written,
    state: Mutex<ReadLog>,
}

#[derive(Default)]
struct ReadLog {
    files: BTreeMap<PathBuf, ReadFile>,
    /// Counts the reads.
    now: u64,
    python: Option<String>,
    may_signal_itself: bool,
    signals_others: bool,
    is_shielded: bool,
    signals_received: u32,
}

struct ReadFile {
    hash: String,
    stamp: Option<[i64; 4]>,
    last_read: u64,
    /// When it was last seen to have been touched, though with the same contents.
    last_touched: u64,
    has_changed: bool,
}

impl Reads {
    pub fn new(home: &Path, is_sandboxed: bool, is_saved: bool, written: Written) -> Self {
        Self { home: real_path(home), is_sandboxed, is_saved, written, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, ReadLog> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn written(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn watcher(self: &Arc<Self>) -> Watcher {
        let reads = self.clone();
        Arc::new(move |access| match access {
            Access::Read(path) => reads.record_read(&path),
            Access::LookUp(path) => reads.record_if_missing(&path),
            Access::SignalOther => reads.state().signals_others = true,
            Access::Write(path) => reads.record_write(&path),
            Access::SignalItself | Access::Unwatched => reads.state().may_signal_itself = true,
        })
    }

    /// A program may answer a signal by exiting, so even a plain exit is not surely its own doing.
    pub fn blame_for(&self, exit: Exit) -> Blame {
        match exit {
            Exit::SupervisorLost => Blame::Outside,
            _ if exit.is_termination() => self.blame_for_signal(),
            _ => Blame::Unsure,
        }
    }

    /// A bot that has never sent itself a signal did not send this one.
    pub fn blame_for_signal(&self) -> Blame {
        let mut state = self.state();
        state.signals_received += 1;
        let is_suspect = self.is_sandboxed && state.signals_received > SIGNALS_TO_SUSPECT;
        if state.may_signal_itself || is_suspect { Blame::Unsure } else { Blame::Outside }
    }

    /// From now on the bot starts deaf to signals, so that an exit which comes again is surely its own doing.
    pub fn shield(&self) {
        self.state().is_shielded = true;
    }

    /// A bot that sends signals needs them to work, so it is never shielded.
    pub fn is_shielded(&self) -> bool {
        let state = self.state();
        state.is_shielded && !state.may_signal_itself && !state.signals_others
    }

    /// A moment that later reads can be told from.
    pub fn now(&self) -> u64 {
        let mut state = self.state();
        state.now += 1;
        state.now
    }

    fn record_write(&self, path: &Path) {
        self.written().extend(Some(real_path(path)).filter(|real| self.is_part_of_bot(real)));
    }

    fn record_read(&self, path: &Path) {
        if let Some(version) = path.iter().find_map(|part| python_version(part.to_str()?)) {
            self.state().python.get_or_insert_with(|| format!("Python {version}"));
        }
        // Links under /proc and /dev would lead to our own files, so these go before any is followed.
        if self.is_system(path) {
            return;
        }
        let Ok(path) = source_of(path).canonicalize() else { return self.record_if_missing(path) };
        if path.is_file() {
            self.record(path);
        }
    }

    /// A bot may well play otherwise once a file that it has looked for is there.
    fn record_if_missing(&self, path: &Path) {
        if !self.is_saved || self.is_system(path) || path.symlink_metadata().is_ok() {
            return;
        }
        // A private working directory stands for the bot's folder, and ends with one of these.
        let places = [
            self.home.strip_prefix("/").unwrap_or(&self.home),
            "entry".as_ref(),
            KAGGLE_FOLDER[1..].as_ref(),
        ];
        let is_private =
            |folder: &&Path| Scratch::holds(folder) && places.iter().any(|place| folder.ends_with(place));
        let inner = path.ancestors().find(is_private).and_then(|folder| path.strip_prefix(folder).ok());
        let path = real_path(&inner.map_or(path.into(), |inner| self.home.join(inner)));
        // Runtimes look for a great many files, such as each command in each folder of PATH.
        let is_near =
            path.starts_with(&self.home) || std::env::current_dir().is_ok_and(|here| path.starts_with(here));
        if is_near && !path.exists() && !name_of(&path).starts_with('.') && !name_of(&path).ends_with(".pyc")
        {
            self.record(path);
        }
    }

    fn record(&self, path: PathBuf) {
        if !self.is_part_of_bot(&path) || self.written().contains(&path) {
            return;
        }
        let mut state = self.state();
        let now = state.now;
        let file = state.files.entry(path.clone()).or_insert_with(|| ReadFile::new(&path));
        file.refresh(&path, now);
        file.last_read = now;
    }

    fn is_system(&self, path: &Path) -> bool {
        // In a container, a bot's own folder is often under /usr.
        let is_at_home = path.starts_with(&self.home) && self.home.components().count() > 2;
        !is_at_home && SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
    }

    /// Not the system's, an installed library's, a tool's settings, or our own.
    fn is_part_of_bot(&self, path: &Path) -> bool {
        if self.is_sandboxed && !path.starts_with(&self.home) {
            return false;
        }
        let name = self.relative(path);
        let is_installed = |folder: &str| {
            let is_hidden = folder.starts_with('.') && folder != "..";
            is_hidden || folder.ends_with("-packages") || python_version(folder).is_some()
        };
        let mut folders = name.parent().into_iter().flatten().filter_map(|folder| folder.to_str());
        let is_shared_library =
            name_of(path).split('.').skip(1).any(|part| part == "so") && !path.starts_with(&self.home);
        // A class is unpacked in one of our folders.
        let is_ours = Scratch::holds(path) && !(Scratch::holds(&self.home) && path.starts_with(&self.home));
        !(self.is_system(path) || is_shared_library || is_ours || folders.any(is_installed))
    }

    /// Relative to the bot's folder, unless the two have nothing in common.
    fn relative(&self, path: &Path) -> PathBuf {
        let common = self.home.iter().zip(path).take_while(|(a, b)| a == b).count();
        if common <= 1 {
            return path.into();
        }
        let up = self.home.components().skip(common).map(|_| Component::ParentDir);
        up.chain(path.components().skip(common)).collect()
    }

    /// An error if a file that was read at or after `since` is no longer what the run first read.
    pub fn check_unchanged(&self, since: u64) -> Result<()> {
        let mut state = self.state();
        let now = state.now;
        for (path, file) in state.files.iter_mut().filter(|(_, file)| file.last_read >= since) {
            // A file that has appeared matters here only once the bot has opened it, since bots may wait for one.
            if file.hash != ABSENT {
                file.refresh(path, now);
            }
            if file.has_changed && !self.written().contains(path) {
                return Err(Error::input(format!(
                    "{} has changed or gone since a bot read it, and one run cannot mix two versions of a bot. \
                     Put it back as it was to resume, or start a new run",
                    printable(&path.to_string_lossy())
                )));
            }
        }
        Ok(())
    }

    /// Whether any of its files was saved again, or moved and put back, at or after `since`.
    pub fn was_disturbed(&self, since: u64) -> bool {
        self.state().files.values().any(|file| file.last_touched >= since)
    }

    /// Each file that it has read, with its hash, and the Python whose library it has read.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let (state, written) = (self.state(), self.written());
        let files = state.files.iter().filter(|(path, _)| !written.contains(*path));
        let named = files
            .filter_map(|(path, file)| Some((self.relative(path).to_str()?.to_owned(), file.hash.clone())));
        named.chain(state.python.clone().map(|python| (INTERPRETER.into(), python))).collect()
    }

    /// The hash of the file that `versions` calls `name`, as it is now.
    pub fn hash_now(&self, name: &str) -> String {
        ReadFile::new(&self.home.join(name)).hash
    }
}

impl ReadFile {
    fn new(path: &Path) -> Self {
        let stamp = file_stamp(path);
        let hash = stamp.and_then(|_| hash_file(path).ok()).unwrap_or(ABSENT.into());
        Self { hash, stamp, last_read: 0, last_touched: 0, has_changed: false }
    }

    fn refresh(&mut self, path: &Path, now: u64) {
        if !self.has_changed && file_stamp(path) != self.stamp {
            let current = ReadFile::new(path);
            (self.stamp, self.last_touched, self.has_changed) =
                (current.stamp, now, current.hash != self.hash);
        }
    }
}

/// "3.11" for the folder of that Python's library, `python3.11`.
fn python_version(folder: &str) -> Option<&str> {
    let version = folder.strip_prefix("python")?;
    let (major, minor) = version.split_once('.')?;
    (major.parse::<u8>().is_ok() && minor.parse::<u8>().is_ok()).then_some(version)
}

/// Python reads a module's cached bytecode in place of its source, which is what people change.
fn source_of(path: &Path) -> PathBuf {
    let source = || {
        let module = path.file_name()?.to_str()?.strip_suffix(".pyc")?.split('.').next()?;
        let folder = path.parent()?;
        let folder = if folder.ends_with("__pycache__") { folder.parent()? } else { folder };
        Some(folder.join(format!("{module}.py"))).filter(|source| source.exists())
    };
    source().unwrap_or(path.into())
}
