//! Records the files that a bot reads during a run, so that results of two versions of it are never mixed.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rps_lab_core::engine::{Blame, INTERPRETER};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::printable;
use rps_lab_files::{Scratch, name_of, real_path};

use super::fingerprint::hash_file;
use crate::os::{Access, Exit, file_stamp};

/// After this many fatal signals, a sandboxed bot is suspected of causing them. A bot can get itself killed
/// in indirect ways, and must not be able to stop a whole class's run by doing so.
const SIGNALS_TO_SUSPECT: u32 = 5;
const ABSENT: &str = "absent";
const SYSTEM_FOLDERS: [&str; 12] =
    ["/usr", "/lib", "/lib32", "/lib64", "/bin", "/sbin", "/etc", "/proc", "/sys", "/dev", "/run", "/nix"];

/// The files that any bot in the run has written. They count as logs or notes, and not as part of a bot.
pub type Written = Arc<Mutex<HashSet<PathBuf>>>;

pub struct Reads {
    /// The bot's folder. File names are relative to it, so that shards may run in different places.
    home: PathBuf,
    /// The folder that a sandboxed bot is confined to. Changes to other files must not stop the run.
    confined_to: Option<PathBuf>,
    /// Whether the run is being saved. Only a saved run records files that the bot looked for and did not
    /// find.
    is_saved: bool,
    written: Written,
    state: Mutex<ReadLog>,
}

#[derive(Default)]
struct ReadLog {
    files: BTreeMap<PathBuf, ReadFile>,
    /// A logical clock, which `Reads::now` advances.
    now: u64,
    python: Option<String>,
    is_unwatched: bool,
    /// The logical time of the last [`Access::SignalItself`].
    signalled_itself: Option<u64>,
    /// The logical time of the last [`Access::RaiseEnding`].
    raised_ending: Option<u64>,
    handles_termination: bool,
    signals_others: bool,
    is_shielded: bool,
    signals_received: u32,
}

struct ReadFile {
    hash: String,
    stamp: Option<[i64; 4]>,
    last_read: u64,
    /// The logical time at which the file's metadata was last seen to change, even if its contents did not.
    last_touched: u64,
    has_changed: bool,
}

impl Reads {
    pub fn new(home: &Path, confined_to: Option<PathBuf>, is_saved: bool, written: Written) -> Self {
        Self { home: real_path(home), confined_to, is_saved, written, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, ReadLog> {
        self.state.lock()
    }

    fn written(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.written.lock()
    }

    /// Takes note of an access whose path, if it has one, is not in a private directory.
    pub fn observe(&self, access: Access) {
        match access {
            Access::Read(path) | Access::Execute(path) => self.record_read(&path),
            Access::LookUp(path) => self.record_if_missing(&path),
            Access::Write(path) => self.record_write(&path),
            Access::List(_) | Access::Move(_) => {}
            Access::SignalItself => {
                let mut state = self.state();
                state.signalled_itself = Some(state.now);
            }
            Access::RaiseEnding => {
                let mut state = self.state();
                state.raised_ending = Some(state.now);
            }
            Access::SignalOther => self.state().signals_others = true,
            Access::HandleTermination => self.state().handles_termination = true,
            Access::Unwatched => self.state().is_unwatched = true,
        }
    }

    /// Who is to blame for `exit`, in a match that began at the logical time `began`. It is the bot, unless
    /// there is a sign of a signal from outside.
    pub fn blame_for(&self, exit: Exit, began: u64) -> Blame {
        match exit {
            Exit::SupervisorLost => Blame::Outside,
            _ if exit.is_termination() => self.blame_for_signal(began),
            _ if exit.reports_termination() => Blame::Unsure,
            _ if exit.is_success() => self.blame_for_orderly_exit(),
            _ => Blame::Player,
        }
    }

    /// A bot with a handler for `SIGTERM` may have exited because it was asked to. That is worth a replay only
    /// if the signal can be blocked then, and was not blocked already.
    pub fn blame_for_orderly_exit(&self) -> Blame {
        let state = self.state();
        if state.handles_termination && state.can_be_shielded() { Blame::Unsure } else { Blame::Player }
    }

    /// Who is to blame for a signal that ended or stopped the bot in a match that began at `began`.
    pub fn blame_for_signal(&self, began: u64) -> Blame {
        let mut state = self.state();
        if state.signalled_itself.is_some_and(|time| time >= began) {
            return Blame::Player;
        }
        if state.raised_ending.is_some_and(|time| time >= began) {
            return Blame::Unsure;
        }
        state.signals_received += 1;
        let is_suspect = self.confined_to.is_some() && state.signals_received > SIGNALS_TO_SUSPECT;
        if state.is_unwatched || is_suspect { Blame::Unsure } else { Blame::Outside }
    }

    /// Makes the bot start with termination signals blocked from now on. If it exits again, no signal from
    /// outside can have been the cause.
    pub fn shield(&self) {
        self.state().is_shielded = true;
    }

    /// Whether to block the bot's termination signals.
    pub fn is_shielded(&self) -> bool {
        let state = self.state();
        state.is_shielded && state.can_be_shielded()
    }

    /// Advances the logical clock and returns its value, so that later reads can be told from earlier reads.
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
        // Skip system paths before following symbolic links, since links under /proc and /dev would resolve
        // to rps's own files.
        if self.is_system(path) {
            return;
        }
        let Ok(path) = source_of(path).canonicalize() else { return self.record_if_missing(path) };
        if path.is_file() {
            self.record(path);
        }
    }

    /// Records a file that the bot looked for and did not find, since it may play differently once the file
    /// exists.
    fn record_if_missing(&self, path: &Path) {
        if !self.is_saved || self.is_system(path) || path.symlink_metadata().is_ok() {
            return;
        }
        let path = real_path(path);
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

    /// Whether `path` belongs to the bot. System files, installed libraries, tools' settings and rps's own
    /// temporary files do not.
    fn is_part_of_bot(&self, path: &Path) -> bool {
        if self.confined_to.as_ref().is_some_and(|folder| !path.starts_with(folder)) {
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
        // Python reads this as it starts in a virtual environment.
        let is_of_python = path.ends_with("pyvenv.cfg");
        // A class's submissions are unpacked in one of our temporary folders, but still belong to their bots.
        let is_ours = Scratch::holds(path) && !(Scratch::holds(&self.home) && path.starts_with(&self.home));
        !(self.is_system(path) || is_shared_library || is_of_python || is_ours || folders.any(is_installed))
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

    /// Returns an error if a file that was read at or after `since` has changed since the run first read it.
    pub fn check_unchanged(&self, since: u64) -> Result<()> {
        let mut state = self.state();
        let now = state.now;
        for (path, file) in state.files.iter_mut().filter(|(_, file)| file.last_read >= since) {
            // A file that was missing counts as changed only once the bot opens it, since a bot may be
            // waiting for that file to appear.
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

    /// Each file that the bot has read, with its hash, and the version of Python whose library it has read.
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

impl ReadLog {
    /// A bot that sends signals needs them to work.
    fn can_be_shielded(&self) -> bool {
        let sends_signals = self.signalled_itself.or(self.raised_ending).is_some() || self.signals_others;
        !self.is_unwatched && !sends_signals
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

/// Maps a `.pyc` file to its source. Python reads the cached bytecode, but people edit the source.
fn source_of(path: &Path) -> PathBuf {
    let source = || {
        let module = path.file_name()?.to_str()?.strip_suffix(".pyc")?.split('.').next()?;
        let folder = path.parent()?;
        let folder = if folder.ends_with("__pycache__") { folder.parent()? } else { folder };
        Some(folder.join(format!("{module}.py"))).filter(|source| source.exists())
    };
    source().unwrap_or(path.into())
}
