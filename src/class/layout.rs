//! Whether a folder is a class, and which of its files and folders are whose.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::files::{self, is_paperwork, is_program, is_ready_to_run, is_source, listing, name_of};
use super::names::{Label, assignment_prefix};
use crate::archive::{is_unsupported, is_zip};
use crate::error::Result;
use crate::files::{FileKind, is_python};
use crate::os::is_executable;

/// The files and folders of one student, the latest upload first.
pub struct Share {
    pub name: String,
    pub parts: Vec<(PathBuf, Label)>,
}

/// A folder that holds players or programs itself is no class, unless a platform's names say otherwise.
pub fn is_class(folder: &Path) -> Result<bool> {
    let entries = listing(folder)?;
    let count = |is_wanted: &dyn Fn(&Path) -> bool| entries.iter().filter(|path| is_wanted(path)).count();
    let is_unbuilt = |path: &Path| is_source(path) && !is_executable(&path.with_extension(""));
    let is_packed = |path: &Path| path.is_dir() || is_zip(path);
    let ready = count(&|path| path.is_file() && is_ready_to_run(path));
    let from_platform =
        count(&|path| (is_packed(path) || is_unbuilt(path)) && Label::of_platform(path).is_some());
    Ok(from_platform > ready || ready == 0 && count(&is_packed) > count(&is_unbuilt))
}

/// `folder`, or the one inside it that only wraps the class.
pub fn unwrapped(folder: &Path) -> Result<PathBuf> {
    let mut entries = listing(folder)?;
    entries.retain(|path| path.is_dir() || is_work(path) || Label::of_platform(path).is_some());
    match entries.as_slice() {
        [only] if only.is_dir() && !only.is_symlink() && !is_one_submission(only)? => unwrapped(only),
        _ => Ok(folder.into()),
    }
}

/// Whether `folder`, or the one that it wraps, is a class of several students.
pub fn has_several_students(folder: &Path) -> Result<bool> {
    let inner = unwrapped(folder)?;
    Ok(is_class(&inner)? && divide(&inner, &[])?.0.len() > 1)
}

/// The zip that is the only work in `folder`, unless a platform has named it as one student's.
pub fn lone_zip(folder: &Path) -> Option<PathBuf> {
    let mut work = files::walk(folder).0;
    work.retain(|file| is_work(file));
    let [only] = <[PathBuf; 1]>::try_from(work).ok()?;
    (is_zip(&only) && platform_label(&only, folder).is_none()).then_some(only)
}

/// What a platform has called `file`, or a folder between it and `top`.
fn platform_label(file: &Path, top: &Path) -> Option<Label> {
    file.ancestors().take_while(|path| *path != top).find_map(Label::of_platform)
}

/// The students whose work lies in one plainly named share, as when a class has a folder for each section.
pub fn students_within(share: &Share, folder: &Path, files: &[PathBuf]) -> Vec<String> {
    let is_plain = share.parts.iter().all(|(_, label)| label.id.is_none());
    let work = files.iter().filter(|file| is_plain && is_work(file));
    let students = work.filter_map(|file| platform_label(file, folder)).map(|label| label.student);
    Vec::from_iter(BTreeSet::from_iter(students))
}

fn is_work(path: &Path) -> bool {
    let is_packed = is_zip(path) || is_unsupported(path);
    is_program(&files::without_added_txt(path)) || is_packed || FileKind::of(path) == FileKind::Document
}

fn is_one_submission(folder: &Path) -> Result<bool> {
    if Label::of_platform(folder).is_some() || folder.join("src").is_dir() {
        return Ok(true);
    }
    let entries = listing(folder)?;
    let (files, _) = files::walk(folder);
    let is_from_platform = |path: &PathBuf| Label::of_platform(path).is_some();
    let folders = entries.iter().filter(|path| path.is_dir()).count();
    let programs = files.iter().filter(|path| is_source(path) || is_zip(path) || is_python(path));
    let is_small = folders <= 1 && (programs.count() <= 1 || folder.join("main.py").is_file());
    Ok(is_small && !entries.iter().chain(&files).any(is_from_platform))
}

/// The students in order of name, and the files that are nobody's.
///
/// `lost` are files that belong somewhere in the download, but could not be unpacked.
pub fn divide(folder: &Path, lost: &[PathBuf]) -> Result<(Vec<Share>, Vec<PathBuf>)> {
    let mut entries = listing(folder)?;
    entries.extend(lost.iter().filter(|file| file.parent() == Some(folder) && !file.exists()).cloned());
    let is_flat = entries.iter().all(|path| !path.is_dir() && Label::of_platform(path).is_none());
    let prefix = repository_prefix(&entries).unwrap_or_default();
    let mut students: BTreeMap<_, Vec<(PathBuf, Label)>> = BTreeMap::new();
    let mut strays = Vec::new();
    for path in entries {
        let is_submission = path.is_dir() || !is_paperwork(&path) && (is_flat || is_work(&path));
        let Some(label) = Label::of_platform(&path).or(is_submission.then(|| Label::plain(&path))) else {
            strays.push(path);
            continue;
        };
        let login = label.student.strip_prefix(&prefix).filter(|login| !login.is_empty());
        let name = login.unwrap_or(&label.student).to_owned();
        // Two plain folders are two students, even if their names read the same.
        let own_folder = (label.id.is_none() && path.is_dir()).then(|| path.clone());
        students.entry((name, label.id.clone(), own_folder)).or_default().push((path, label));
    }
    let names: Vec<String> = students.keys().map(|key| key.0.clone()).collect();
    let mut shares: Vec<Share> = Vec::new();
    for ((name, id, _), mut parts) in students {
        parts.sort_by_key(|(path, label)| std::cmp::Reverse((label.upload, name_of(path).len())));
        let has_namesake = names.iter().filter(|other| **other == name).count() > 1;
        let name = id.filter(|_| has_namesake).map_or(name.clone(), |id| format!("{name} ({id})"));
        let mut unique = name.clone();
        for number in 2.. {
            if shares.iter().all(|share| share.name != unique) {
                break;
            }
            unique = format!("{name} ({number})");
        }
        shares.push(Share { name: unique, parts });
    }
    Ok((shares, strays))
}

fn repository_prefix(entries: &[PathBuf]) -> Option<String> {
    let folders: Vec<&PathBuf> = entries.iter().filter(|path| path.is_dir()).collect();
    let is_repository =
        |folder: &&PathBuf| [".git", ".gitignore", "README.md"].iter().any(|sign| folder.join(sign).exists());
    let names: Vec<String> = folders.iter().map(|folder| Label::plain(folder).student).collect();
    let prefix = assignment_prefix(&names.iter().map(String::as_str).collect::<Vec<_>>());
    prefix.filter(|_| folders.iter().any(is_repository))
}
