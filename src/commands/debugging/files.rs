//! Copies of the files that a bot wrote in its private directory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, grouped};
use walkdir::{DirEntry, WalkDir};

/// The subfolder for files that a bot wrote outside its working directory.
const OUTSIDE: &str = "_outside";
const LONGEST_NAME: usize = 50;

/// Creates `folder`, and returns each player's subfolder in it. A subfolder that exists already must be
/// empty.
pub fn prepare(folder: &Path, names: [&str; 2]) -> Result<[PathBuf; 2]> {
    let [first, mut second] = names.map(folder_name);
    if first.to_lowercase() == second.to_lowercase() {
        second += "-2";
    }
    let places = [first, second].map(|name| folder.join(name));
    let is_taken = |place: &&PathBuf| {
        let is_empty = place.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        place.symlink_metadata().is_ok_and(|found| !(found.is_dir() && is_empty))
    };
    if let Some(taken) = places.iter().find(is_taken) {
        return Err(Error::input(format!(
            "{} is there already, and `keep_files` overwrites nothing; remove it, or choose another folder",
            taken.display()
        ))
        .about("keep_files"));
    }
    fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .map_err(|cause| Error::file("keep files in", folder, cause))?;
    Ok(places)
}

fn folder_name(player: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-#=".contains(c) { c } else { '_' };
    player.chars().take(LONGEST_NAME).map(plain).collect()
}

#[derive(Default)]
pub struct Kept {
    pub files: Vec<PathBuf>,
    /// Why any other files were not copied.
    pub problems: Vec<String>,
}

impl Kept {
    /// Copies the regular files under `top`. Files that the bot did not write are symbolic links, which are
    /// never followed. `home` is the bot's working directory, somewhere below `top`.
    pub fn copy(top: &Path, home: &Path, destination: &Path) -> Self {
        let mut kept = Self::default();
        let (mut room, mut too_many) = (ARCHIVE_BYTES, 0);
        let name_of = |path: &Path| match path.strip_prefix(home) {
            Ok(name) => name.to_owned(),
            Err(_) => Path::new(OUTSIDE).join(path.strip_prefix(top).unwrap_or(Path::new(""))),
        };
        for found in regular_files(top) {
            let copied = found.and_then(|(path, size)| {
                if size > room || kept.files.len() as u64 == ARCHIVE_FILES {
                    too_many += 1;
                    return Ok(());
                }
                let copy = destination.join(name_of(&path));
                copy_new(&path, size, &copy).map_err(|cause| (path, cause))?;
                room -= size;
                kept.files.push(copy);
                Ok(())
            });
            kept.problems
                .extend(copied.err().map(|(path, cause)| format!("{}: {cause}", name_of(&path).display())));
        }
        if too_many > 0 {
            let (count, megabytes) = (counted(too_many, "file"), ARCHIVE_BYTES >> 20);
            kept.problems.insert(
                0,
                format!("{count} past the limit of {megabytes} MB or {} files", grouped(ARCHIVE_FILES)),
            );
        }
        kept.files.order_by(Ord::cmp);
        kept
    }

    /// Deletes the copies, before a match is played again.
    pub fn discard(&mut self) {
        // If a copy cannot be deleted, the error is reported when the next copy fails to replace it.
        std::mem::take(self).files.iter().for_each(|copy| drop(fs::remove_file(copy)));
    }
}

/// Each regular file under `top` with its size, or an error for each path that cannot be read.
fn regular_files(top: &Path) -> Vec<std::result::Result<(PathBuf, u64), (PathBuf, io::Error)>> {
    let sized = |entry: std::result::Result<DirEntry, walkdir::Error>| {
        let entry = entry?;
        let about = entry.metadata()?;
        Ok(about.is_file().then(|| (entry.into_path(), about.len())))
    };
    let with_path = |cause: walkdir::Error| (cause.path().unwrap_or(top).to_owned(), cause.into());
    let entries = WalkDir::new(top).follow_root_links(false).sort_by_file_name().into_iter();
    entries.filter_map(|entry| sized(entry).map_err(with_path).transpose()).collect()
}

fn copy_new(original: &Path, size: u64, copy: &Path) -> io::Result<()> {
    let original = File::open(original)?;
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    io::copy(&mut original.take(size), &mut File::create_new(copy)?).map(drop)
}
