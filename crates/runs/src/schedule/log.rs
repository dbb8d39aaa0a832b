//! An append-only file: a title, and then lines of JSON, each with a checksum. A line that a crash left
//! incomplete is skipped.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::{limits, text};
use rps_lab_files::destination::SAVED_WORK;
use rps_lab_files::{decode_own, open_locked, read_file};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct LineLog {
    path: PathBuf,
    file: Mutex<File>,
}

impl LineLog {
    /// Opens and locks the file, creating it if necessary, and returns its lines. `what` names the contents,
    /// and goes in the title.
    pub fn open<Line: DeserializeOwned>(path: &Path, what: &str) -> Result<(Self, Vec<Line>)> {
        let (title, failed) =
            (format!("{SAVED_WORK}{what}, version 1"), |cause| Error::file("write", path, cause));
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Err(Error::input(format!("cannot save to {}: it is not a regular file", path.display())));
        }
        let busy = || Error::input(format!("another run is writing {}; wait for that run", path.display()));
        let mut file = open_locked(path).map_err(failed)?.ok_or_else(busy)?;
        let bytes = read_file(path, limits::SAVED_RUN_BYTES)?;
        let text = decode_own(&bytes);
        let mut lines = text.lines();
        match lines.next().map(|first| first.trim_matches(text::is_blank) == title) {
            None => writeln!(file, "{title}").map_err(failed)?,
            // The last run may have been stopped in the middle of a line.
            Some(true) if !text.ends_with('\n') => writeln!(file).map_err(failed)?,
            Some(true) => {}
            Some(false) => {
                let path = path.display();
                return Err(Error::input(format!(
                    "{path} holds no {what} that this release can read; choose another name"
                )));
            }
        }
        let intact = lines.filter_map(|line| {
            let (json, checksum) = line.trim_end().rsplit_once(' ')?;
            serde_json::from_str(json).ok().filter(|_| checksum == checksum_of(json))
        });
        Ok((Self { path: path.into(), file: Mutex::new(file) }, intact.collect()))
    }

    pub fn add(&self, line: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(line).expect("its keys are all text");
        let line = format!("{json} {}\n", checksum_of(&json));
        let mut file = self.file.lock();
        file.write_all(line.as_bytes()).map_err(|cause| Error::writing(self.path.display(), cause))
    }
}

fn checksum_of(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}
