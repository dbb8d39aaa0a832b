//! The append-only file under saved runs, saved scores and saved grades.
//!
//! A log begins with a title. Every other line is JSON and then a checksum, so that a line which a crash left
//! incomplete is never taken for a whole one.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::{limits, text};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::paths::{backup_names, first_bytes};
use crate::reading::{check_size, decode, decode_own, read_bounded};

/// How the title of every log begins.
const SAVED_WORK: &str = "rps-lab saved ";
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A log that is open for appending. No other run can open it meanwhile.
pub struct Log {
    file: File,
    path: PathBuf,
    synced: Instant,
    first_failure: Option<Error>,
}

impl Log {
    /// Opens the file, or creates it, and returns what it holds. `check_start` is as for [`read`].
    pub fn open(path: &Path, check_start: impl Fn(&str) -> Result<()>) -> Result<(Self, Vec<u8>)> {
        let refusal = |error: Error| error.at(format_args!("cannot save to {}", path.display()));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(refusal(Error::input("it is not a regular file")));
        }
        let Some(mut file) = open_locked(path).map_err(|cause| Error::file("open", path, cause))? else {
            return Err(refusal(Error::input(
                "another run is writing it; wait for that run, or choose another file",
            )));
        };
        // Where a file that is opened for appending starts is up to the system. In the page, it is the end.
        file.rewind().map_err(|cause| Error::file("read", path, cause))?;
        let bytes = read(&file, check_start).map_err(refusal)?;
        // We append UTF-8, so the file must not be UTF-16. In UTF-16, the title contains zero bytes.
        if bytes.iter().take(4).any(|&byte| byte == 0) {
            return Err(refusal(Error::input(
                "it has been saved as UTF-16; convert it back to UTF-8 to resume",
            )));
        }
        Ok((Self { file, path: path.into(), synced: Instant::now(), first_failure: None }, bytes))
    }

    /// Opens a log whose lines do not depend on each other, and returns those that are whole. `contents` is the
    /// word in its title, such as "grades".
    pub fn open_list<Line: DeserializeOwned>(path: &Path, contents: &str) -> Result<(Self, Vec<Line>)> {
        let title = format!("{SAVED_WORK}{contents}, version 1");
        let (mut log, bytes) = Self::open(path, |start| match lines(start).next() {
            Some((_, first)) if first != title => Err(Error::input(format!(
                "it holds no {contents} that this release can read; choose another name"
            ))),
            _ => Ok(()),
        })?;
        let text = decode_own(&bytes);
        if lines(&text).next().is_none() {
            log.append(&format!("{title}\n"))?;
        } else if !text.ends_with('\n') {
            // The last run was stopped in the middle of a line.
            log.append("\n")?;
        }
        let whole = lines(&text).filter_map(|(_, line)| serde_json::from_str(json_in(line)?).ok());
        Ok((log, whole.collect()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds whole lines, each made by [`line`].
    pub fn append(&mut self, lines: &str) -> Result<()> {
        if let Some(failure) = &self.first_failure {
            // The failed write may have left half a line. That is harmless at the end of the file, but would count
            // as damage if more lines followed.
            return Err(failure.clone());
        }
        if let Err(cause) = self.file.write_all(lines.as_bytes()) {
            return Err(self.fail(cause));
        }
        if self.synced.elapsed() > SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until all that was appended is on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().map_err(|cause| self.fail(cause))
    }

    /// Drops all but the first `length` bytes.
    pub fn truncate(&mut self, length: usize) -> Result<()> {
        self.file.set_len(length as u64).map_err(|cause| self.fail(cause))
    }

    /// Copies the file to a new one beside it, and returns that path. The copy is on the disk when this returns.
    pub fn back_up(&mut self) -> Result<PathBuf> {
        let backup =
            backup_names(&self.path).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        let mut copy = || {
            let mut copy = File::create_new(&backup)?;
            self.file.rewind()?;
            io::copy(&mut self.file, &mut copy)?;
            copy.sync_all()
        };
        copy().map_err(|cause| Error::file("write", &backup, cause))?;
        Ok(backup)
    }

    /// Backs the file up, and then replaces its contents. Returns the path of the backup.
    pub fn replace_with(&mut self, text: &str) -> Result<PathBuf> {
        let backup = self.back_up()?;
        self.file.set_len(0).and_then(|()| self.file.write_all(text.as_bytes())).map_err(|cause| {
            Error::file(
                "write",
                &self.path,
                format_args!("{cause}; {} has all that it held", backup.display()),
            )
        })?;
        Ok(backup)
    }

    fn fail(&mut self, cause: io::Error) -> Error {
        let cause =
            format!("{cause}. What is saved is safe; free some disk space, and the same command resumes");
        self.first_failure.insert(Error::file("write", &self.path, cause)).clone()
    }
}

/// Whether `file` begins as a log does.
pub fn is_log(file: &Path) -> bool {
    file.is_file() && decode(&first_bytes(file)).trim_start().starts_with(SAVED_WORK)
}

/// Reads a log whole. `check_start` sees its first lines before that, so a large file of another kind is refused at
/// once.
pub fn read(mut file: &File, check_start: impl Fn(&str) -> Result<()>) -> Result<Vec<u8>> {
    const ENOUGH_TO_TELL: u64 = 256;
    let unreadable = |cause| Error::system(format!("cannot read it: {cause}"));
    check_size(file, limits::SAVED_RUN_BYTES).map_err(unreadable)?;
    let mut start = Vec::new();
    Read::by_ref(&mut file).take(ENOUGH_TO_TELL).read_to_end(&mut start).map_err(unreadable)?;
    check_start(&decode_own(&start))?;
    read_bounded(start.as_slice().chain(file), limits::SAVED_RUN_BYTES).map_err(unreadable)
}

/// `value` as a line of a log, with its line end.
pub fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the keys of what we save are all text");
    format!("{json} {:08x}\n", crc32fast::hash(json.as_bytes()))
}

/// The lines that are not blank, trimmed, with their numbers from 1.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(|line| line.trim_matches(text::is_blank))).filter(|(_, line)| !line.is_empty())
}

/// The JSON in a line, unless the line is damaged or incomplete.
pub fn json_in(line: &str) -> Option<&str> {
    let (json, checksum) = line.rsplit_once(' ')?;
    let matches =
        checksum.len() == 8 && u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(json.as_bytes()));
    // A fuzzer would never get past the checksum.
    (matches || cfg!(fuzzing)).then_some(json)
}

/// Opens and locks a file for reading and appending, and creates it if it is missing. Returns `None` if
/// another run holds the lock.
///
/// It retries for three seconds, because a run that has just been killed may still hold the lock through a
/// child that it had only just forked.
fn open_locked(path: &Path) -> io::Result<Option<File>> {
    for _ in 0..30 {
        // Reopen the file each time, since the run that holds the lock may have replaced the file.
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // Some network file systems cannot lock at all. The file is then used without a lock.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(Some(file));
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(None)
}
