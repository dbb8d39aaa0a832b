//! Puts archives, and files that are spread about, into scratch folders.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rps_lab_core::text::excerpt;

use super::files::{self, name_of, without_added_txt};
use super::layout::Uploads;
use crate::archive::{Budget, Content, Member, is_tar, is_zip};
use crate::{archive, make_executable, portable_name};

/// Archives within a student's archive are opened to this depth.
const DEEPEST: usize = 3;

/// What could not be unpacked: where it belongs, and a sentence on why.
pub type UnpackFailures = Vec<(PathBuf, String)>;

/// Writes an archive's members into a folder. It creates no symbolic links, so no later member can be
/// redirected out of the folder.
pub fn write(members: Vec<Member>, into: &Path) -> io::Result<UnpackFailures> {
    fs::create_dir_all(into)?;
    let mut failures = UnpackFailures::new();
    for Member { path, content } in members {
        let path = into.join(as_this_system_allows(path));
        let written = match content {
            Content::Folder => fs::create_dir_all(&path),
            Content::File { bytes, is_executable } => {
                make_parent(&path).and_then(|()| create_new(&path, &bytes, is_executable))
            }
            Content::Unusable(why) => {
                failures.push((path, why));
                continue;
            }
        };
        match written {
            Ok(()) => {}
            // A full disk is not the student's fault, so it stops the run.
            Err(cause) if is_out_of_space(&cause) => return Err(cause),
            Err(cause) => {
                let why = format!("`{}` cannot be unpacked ({})", excerpt(&name_of(&path)), cause.kind());
                failures.push((path, why));
            }
        }
    }
    Ok(failures)
}

/// A student on a Mac may have used a name that a teacher's Windows cannot hold.
fn as_this_system_allows(path: PathBuf) -> PathBuf {
    if cfg!(windows) {
        path.iter().map(|part| portable_name(&part.to_string_lossy())).collect()
    } else {
        path
    }
}

fn create_new(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    File::create_new(path)?.write_all(bytes)?;
    if is_executable { make_executable(path) } else { Ok(()) }
}

fn is_out_of_space(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Whether [`gather`] has work to do on this file.
pub fn needs_gathering(file: &Path) -> bool {
    is_zip(file) || is_tar(file) || archive::is_unsupported(file) || without_added_txt(file) != file
}

/// Copies a student's files into a folder of their own, and opens their archives. Says what was left out.
pub fn gather(uploads: &Uploads, into: &Path, budget: &mut Budget) -> io::Result<Vec<String>> {
    fs::create_dir_all(into)?;
    let mut notes = Vec::new();
    for (part, label) in &uploads.parts {
        if part.is_dir() {
            let (files, unusable) = files::walk(part);
            notes.extend(unusable);
            for file in files {
                notes.extend(copy(&file, &into.join(file.strip_prefix(part).unwrap_or(&file)))?);
            }
        } else if part.is_file() {
            notes.extend(copy(part, &into.join(without_added_txt(Path::new(&label.file))))?);
        } else if part.is_symlink() {
            notes.push(format!("`{}` is a symbolic link, not the file itself", label.file));
        }
    }
    for _ in 0..DEEPEST {
        for archive in files::walk(into).0.iter().filter(|file| is_zip(file) || is_tar(file)) {
            match budget.lend_half(|budget| open_in_place(archive, budget)) {
                Ok(failures) => notes.extend(failures.into_iter().map(|failure| failure.1)),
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
            notes.push(format!("`{name}` is not unpacked, because it is inside {DEEPEST} other archives"));
        } else if archive::is_unsupported(&file) {
            notes.push(format!("`{name}` is not unpacked, as it is no .zip or .tar.gz"));
        } else if meant != file && meant.exists() {
            notes.push(format!("`{name}` is not used, because there is also `{}`", name_of(&meant)));
        } else if meant != file {
            fs::rename(&file, &meant)?;
        }
    }
    Ok(notes)
}

/// Copies one file. Returns a note if the file is left out.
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
fn open_in_place(path: &Path, budget: &mut Budget) -> io::Result<UnpackFailures> {
    let members = archive::read(path, budget)?;
    if is_tar(path) && members.iter().any(|member| member.path == Path::new("main.py")) {
        return Ok(UnpackFailures::new());
    }
    fs::remove_file(path)?;
    write(members, path)
}
