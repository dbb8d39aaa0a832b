//! Puts archives, and files that are spread about, into scratch folders.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::files::{self, name_of, without_added_txt};
use super::layout::Share;
use crate::archive::{self, Budget, Content, Member, is_tar, is_zip};
use crate::os::make_executable;
use crate::text::excerpt;

/// Archives within a student's archive are opened to this depth.
const DEEPEST: usize = 3;

/// What could not be unpacked: where it belongs, and a sentence on why.
pub type Losses = Vec<(PathBuf, String)>;

pub fn unzip(zip: &Path, into: &Path, budget: &mut Budget) -> io::Result<Losses> {
    write(archive::read_zip(BufReader::new(File::open(zip)?), budget)?, into)
}

/// Makes no links, so no later entry can be led out of the folder.
fn write(members: Vec<Member>, into: &Path) -> io::Result<Losses> {
    fs::create_dir_all(into)?;
    let mut losses = Losses::new();
    for Member { path, content } in members {
        let path = into.join(path);
        let written = match content {
            Content::Folder => fs::create_dir_all(&path),
            Content::File { bytes, is_executable } => write_file(&path, &bytes, is_executable),
            Content::Unusable(why) => {
                losses.push((path, why));
                continue;
            }
        };
        match written {
            Ok(()) => {}
            // Not the student's fault.
            Err(cause) if is_out_of_space(&cause) => return Err(cause),
            Err(cause) => {
                let why = format!("`{}` cannot be unpacked ({})", excerpt(&name_of(&path)), cause.kind());
                losses.push((path, why));
            }
        }
    }
    Ok(losses)
}

fn is_out_of_space(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

fn write_file(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    make_parent(path)?;
    io::Write::write_all(&mut File::create_new(path)?, bytes)?;
    if is_executable { make_executable(path) } else { Ok(()) }
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Whether [`gather`] has work to do on this file.
pub fn needs_gathering(file: &Path) -> bool {
    is_zip(file) || is_tar(file) || archive::is_unsupported(file) || without_added_txt(file) != file
}

/// Copies a student's files into a folder of their own, and opens their archives. Says what was left out.
pub fn gather(share: &Share, into: &Path, budget: &mut Budget) -> io::Result<Vec<String>> {
    fs::create_dir_all(into)?;
    let mut notes = Vec::new();
    for (part, label) in &share.parts {
        if part.is_dir() {
            let (files, unusable) = files::walk(part);
            notes.extend(unusable);
            for file in files {
                notes.extend(copy(&file, &into.join(file.strip_prefix(part).unwrap_or(&file)))?);
            }
        } else if part.is_file() {
            notes.extend(copy(part, &into.join(without_added_txt(Path::new(&label.file))))?);
        } else if part.is_symlink() {
            notes.push(format!("`{}` is a link, not the file itself", label.file));
        }
    }
    for _ in 0..DEEPEST {
        for archive in files::walk(into).0.iter().filter(|file| is_zip(file) || is_tar(file)) {
            match budget.lend_half(|budget| open_in_place(archive, budget)) {
                Ok(losses) => notes.extend(losses.into_iter().map(|loss| loss.1)),
                Err(cause) if is_out_of_space(&cause) => return Err(cause),
                Err(cause) => {
                    notes.push(format!("`{}` cannot be unpacked: {cause}", name_of(archive)));
                    fs::remove_file(archive)?;
                }
            }
        }
    }
    for file in files::walk(into).0 {
        let (name, meant) = (name_of(&file), without_added_txt(&file));
        if is_zip(&file) {
            notes.push(format!("`{name}` is not unpacked, being inside {DEEPEST} other archives"));
        } else if archive::is_unsupported(&file) {
            notes.push(format!("`{name}` is not unpacked, as it is no .zip or .tar.gz"));
        } else if meant != file && meant.exists() {
            notes.push(format!("`{name}` is not used, being beside `{}`", name_of(&meant)));
        } else if meant != file {
            fs::rename(&file, meant)?;
        }
    }
    Ok(notes)
}

/// Gives a note if the file is left out.
fn copy(file: &Path, to: &Path) -> io::Result<Option<String>> {
    if to.exists() {
        return Ok(Some(format!("`{}` was replaced by a later upload", name_of(file))));
    }
    match make_parent(to).and_then(|()| fs::copy(file, to)) {
        Ok(_) => Ok(None),
        Err(cause) if is_out_of_space(&cause) => Err(cause),
        Err(cause) => Ok(Some(format!("`{}` cannot be read ({})", name_of(file), cause.kind()))),
    }
}

/// Replaces an archive with a folder of the same name. A Kaggle submission stays packed.
fn open_in_place(path: &Path, budget: &mut Budget) -> io::Result<Losses> {
    let members = if is_zip(path) {
        archive::read_zip(BufReader::new(File::open(path)?), budget)?
    } else {
        let files = archive::read_tar_file(path, budget)?;
        if files.contains_key(Path::new("main.py")) {
            return Ok(Losses::new());
        }
        let member = |(path, bytes)| Member { path, content: Content::File { bytes, is_executable: false } };
        files.into_iter().map(member).collect()
    };
    fs::remove_file(path)?;
    write(members, path)
}
