//! What kind of thing a file in a class's download is, and which files count.

use std::io;
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::sort::Sort;
use walkdir::{DirEntry, WalkDir};

use crate::FileKind::{Header, Notebook, Python, Source, Strategy, Text};
use crate::archive::is_tar;
pub use crate::name_of;
use crate::{FileKind, is_executable};

const PAPERWORK: [&str; 7] = ["readme", "license", "makefile", "requirements", "index", "grades", "roster"];
/// What systems, editors and build tools leave behind.
const JUNK: [&str; 6] = ["__MACOSX", "__pycache__", "node_modules", "CMakeFiles", "Thumbs.db", "desktop.ini"];
/// Folders that are junk only if they hold one of the listed files, since a student may have the same name.
const JUNK_WITH_SIGNS: [(&str, &[&str]); 2] = [
    ("venv", &["pyvenv.cfg", "bin", "lib", "Lib", "Scripts"]),
    ("target", &["CACHEDIR.TAG", "debug", "release", "classes"]),
];

/// Whether the file is source code in a language other than Python.
pub fn is_source(path: &Path) -> bool {
    matches!(FileKind::of(path), Source(_))
}

/// A compiled program, or a script with its own `#!` line.
pub fn is_binary(path: &Path) -> bool {
    is_executable(path) && !is_source(path) && !is_paperwork(path) && FileKind::of(path).may_be_executable()
}

/// Whether it plays, or is graded, with no building.
pub fn is_ready_to_run(path: &Path) -> bool {
    is_binary(path) || matches!(FileKind::of(path), Python | Strategy | Notebook) || is_tar(path)
}

pub fn is_program(path: &Path) -> bool {
    is_source(path) || is_ready_to_run(path)
}

/// Notepad saves `p.cpp` as `p.cpp.txt`, and Windows hides the second extension.
pub fn without_added_txt(path: &Path) -> PathBuf {
    let inner = path.with_extension("");
    let is_code = matches!(FileKind::of(&inner), Source(_) | Python | Strategy | Header);
    if is_code && FileKind::of(path) == Text { inner } else { path.into() }
}

pub fn is_paperwork(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    PAPERWORK.contains(&stem.as_str())
}

fn is_junk(path: &Path) -> bool {
    let name = name_of(path);
    let has_signs =
        |(junk, signs): &(&str, &[&str])| *junk == name && signs.iter().any(|sign| path.join(sign).exists());
    name.starts_with('.') || JUNK.contains(&name.as_str()) || JUNK_WITH_SIGNS.iter().any(has_signs)
}

/// The files and folders directly in `folder`, sorted.
pub fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = without_junk(WalkDir::new(folder).max_depth(1));
    let paths = entries.map(|entry| entry.map(DirEntry::into_path)).collect::<std::result::Result<_, _>>();
    paths.map_err(|cause| Error::file("read the folder", folder, io::Error::from(cause).kind()))
}

/// The regular files at any depth, shallowest first, and a note on each entry that was left out.
///
/// Symbolic links are not followed, since a link may lead to a classmate's work.
pub fn walk(folder: &Path) -> (Vec<PathBuf>, Vec<String>) {
    let (mut files, mut notes) = (Vec::new(), Vec::new());
    for entry in without_junk(WalkDir::new(folder)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) => {
                notes.push(format!("`{}` is a symbolic link, not the file itself", name_of(entry.path())))
            }
            Err(cause) => notes.push(format!("`{}` cannot be read", name_of(cause.path().unwrap_or(folder)))),
        }
    }
    files.order_by_key(|file| file.components().count());
    (files, notes)
}

fn without_junk(walk: WalkDir) -> impl Iterator<Item = std::result::Result<DirEntry, walkdir::Error>> {
    walk.min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| !is_junk(entry.path()))
}
