//! What kind of thing a file in a class's download is, and which files count.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::archive::is_tar;
use crate::error::{Error, Result};
use crate::os::{has_extension, is_executable};

const SOURCES: [&str; 10] = ["c", "cc", "cpp", "cxx", "c++", "rs", "java", "js", "mjs", "cjs"];
/// Copies from Windows drives mark every file as executable.
const NEVER_PROGRAMS: [&str; 26] = [
    "txt", "md", "csv", "json", "h", "hpp", "pdf", "html", "so", "pkl", "npy", "zip", "doc", "docx", "odt",
    "rtf", "xlsx", "png", "jpg", "jpeg", "o", "class", "rar", "7z", "gz", "tgz",
];
const PAPERWORK: [&str; 7] = ["readme", "license", "makefile", "requirements", "index", "grades", "roster"];
/// What systems, editors and build tools leave behind.
const LITTER: [&str; 8] =
    ["__MACOSX", "__pycache__", "node_modules", "CMakeFiles", "venv", "target", "Thumbs.db", "desktop.ini"];

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// In a language other than Python.
pub fn is_source(path: &Path) -> bool {
    has_extension(path, &SOURCES)
}

/// A compiled program, or a script with its own `#!` line.
pub fn is_binary(path: &Path) -> bool {
    is_executable(path) && !is_source(path) && !is_paperwork(path) && !has_extension(path, &NEVER_PROGRAMS)
}

/// Whether it plays, or is graded, with no building.
pub fn is_ready_to_run(path: &Path) -> bool {
    is_binary(path) || has_extension(path, &["py", "toml", "ipynb"]) || is_tar(path)
}

pub fn is_program(path: &Path) -> bool {
    is_source(path) || is_ready_to_run(path)
}

/// Notepad saves `p.cpp` as `p.cpp.txt`, and Windows hides the second extension.
pub fn without_added_txt(path: &Path) -> PathBuf {
    let inner = path.with_extension("");
    let is_code = is_source(&inner) || has_extension(&inner, &["py", "toml", "h", "hpp"]);
    if is_code && has_extension(path, &["txt"]) { inner } else { path.into() }
}

pub fn is_paperwork(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    PAPERWORK.contains(&stem.as_str())
}

fn is_litter(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('.') || LITTER.contains(&name.as_str())
}

/// The files and folders directly in `folder`, sorted.
pub fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
    let entries = entries.map_err(|cause| Error::file("read the folder", folder, cause))?;
    let mut paths: Vec<PathBuf> =
        entries.iter().map(|entry| entry.path()).filter(|path| !is_litter(path)).collect();
    paths.sort();
    Ok(paths)
}

/// The plain files at any depth, shallowest first, and a sentence on each thing that is not one.
///
/// Links are not followed, since one may lead to a classmate's work.
pub fn walk(folder: &Path) -> (Vec<PathBuf>, Vec<String>) {
    let (mut files, mut notes) = (Vec::new(), Vec::new());
    let entries = WalkDir::new(folder).min_depth(1).sort_by(|a, b| a.file_name().cmp(b.file_name()));
    for entry in entries.into_iter().filter_entry(|entry| !is_litter(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() => files.push(entry.path().to_owned()),
            Ok(entry) => notes.push(format!("`{}` is a link, not the file itself", name_of(entry.path()))),
            Err(cause) => notes.push(format!("`{}` cannot be read", name_of(cause.path().unwrap_or(folder)))),
        }
    }
    files.sort_by_key(|file| file.components().count());
    (files, notes)
}
