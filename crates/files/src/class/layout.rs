//! Whether a folder is a class, and which of its files and folders are whose.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rps_lab_core::error::Result;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::printable;

use super::files::{self, is_binary, is_paperwork, is_program, is_ready_to_run, is_source, listing, name_of};
use super::gradescope;
use super::names::Platform::{D2l, Gradescope};
use super::names::{ParsedName, assignment_prefix};
use super::timestamp::Timestamp;
use crate::archive::{is_unsupported, is_zip};
use crate::{FileKind, is_executable, is_python};

/// The files and folders of one student, the latest upload first.
pub struct Uploads {
    pub name: String,
    pub parts: Vec<(PathBuf, ParsedName)>,
    /// The times of the attempts that are left out for a later one.
    pub earlier_attempts: BTreeSet<Timestamp>,
}

impl Uploads {
    /// Only the latest attempt is kept, where a download has them all.
    pub fn new(name: String, mut parts: Vec<(PathBuf, ParsedName)>) -> Self {
        parts.order_by_key(|(path, label)| std::cmp::Reverse((label.upload, name_of(path).len())));
        let mut attempts = BTreeSet::from_iter(parts.iter().filter_map(|(_, label)| label.submitted.clone()));
        let latest = attempts.pop_last();
        parts.retain(|(_, label)| label.submitted == latest);
        Self { name, parts, earlier_attempts: attempts }
    }

    /// An error message, if the latest attempt cannot be identified.
    pub fn doubt(&self) -> Option<String> {
        let mut attempts = self.earlier_attempts.iter().chain(&self.parts[0].1.submitted);
        let unreadable = attempts.find(|time| matches!(time, Timestamp::Unreadable(_)))?;
        (!self.earlier_attempts.is_empty()).then(|| {
            format!(
                "{} has several attempts, and the date `{}` cannot be read, so the latest is unknown. \
                 Download the class with your account's language set to English, or remove the earlier attempts",
                printable(&self.name),
                printable(&unreadable.to_string())
            )
        })
    }
}

/// Whether `folder` is a class. A folder that directly holds players or programs is not, unless their names
/// come from a platform such as Canvas.
pub fn is_class(folder: &Path) -> Result<bool> {
    let entries = listing(folder)?;
    let count = |is_wanted: &dyn Fn(&Path) -> bool| entries.iter().filter(|path| is_wanted(path)).count();
    let is_unbuilt = |path: &Path| is_source(path) && !is_executable(&path.with_extension(""));
    let is_packed = |path: &Path| path.is_dir() || is_zip(path);
    let labels = ParsedName::of_each(&entries);
    // Names with an id and a submission time come only from a platform, never from a folder of bots.
    if labels.iter().flatten().any(|label| label.submitted.is_some()) {
        return Ok(true);
    }
    let (mut from_platform, mut ready) = (0, 0);
    for (path, label) in entries.iter().zip(labels) {
        if path.is_file() && is_ready_to_run(path) {
            // An executable with a platform's name is one that the teacher has compiled.
            let is_compiled = is_binary(path) && !is_python(path);
            if is_compiled || label.is_none_or(|label| label.has_small_upload()) {
                ready += 1;
            } else {
                from_platform += 1;
            }
        } else if label.is_some() && (is_packed(path) || is_unbuilt(path)) {
            from_platform += 1;
        }
    }
    Ok(from_platform > ready || ready == 0 && count(&is_packed) > count(&is_unbuilt))
}

/// `folder`, or the one inside it that only wraps the class.
pub fn unwrapped(folder: &Path) -> Result<PathBuf> {
    let mut entries = listing(folder)?;
    entries.retain(|path| path.is_dir() || is_work(path) || ParsedName::of_platform(path).is_some());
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
    (is_zip(&only) && platform_name(&only, folder).is_none()).then_some(only)
}

/// Parses the name that a platform gave to `file`, or to a folder between `file` and `top`.
fn platform_name(file: &Path, top: &Path) -> Option<ParsedName> {
    file.ancestors().take_while(|path| *path != top).find_map(ParsedName::of_platform)
}

/// The students whose work is inside what looked like one submission, as when a class has a folder for each
/// section.
pub fn students_within(uploads: &Uploads, folder: &Path, files: &[PathBuf]) -> Vec<String> {
    let is_plain = uploads.parts.iter().all(|(_, label)| label.platform.is_none());
    let work = files.iter().filter(|file| is_plain && is_work(file));
    let students = work.filter_map(|file| platform_name(file, folder)).map(|label| label.student);
    Vec::from_iter(BTreeSet::from_iter(students))
}

fn is_work(path: &Path) -> bool {
    let is_packed = is_zip(path) || is_unsupported(path);
    is_program(&files::without_added_txt(path)) || is_packed || FileKind::of(path) == FileKind::Document
}

fn is_one_submission(folder: &Path) -> Result<bool> {
    if ParsedName::of_platform(folder).is_some() || folder.join("src").is_dir() {
        return Ok(true);
    }
    let entries = listing(folder)?;
    let (files, _) = files::walk(folder);
    let is_from_platform = |path: &PathBuf| ParsedName::of_platform(path).is_some();
    let folders = entries.iter().filter(|path| path.is_dir()).count();
    // An executable beside a source file was most likely built from it.
    let is_built = |path: &Path| files::is_binary(path) && files.iter().any(|file| is_source(file));
    let programs = files
        .iter()
        .filter(|path| is_work(path) && FileKind::of(path) != FileKind::Document && !is_built(path));
    let is_small = folders <= 1 && (programs.count() <= 1 || folder.join("main.py").is_file());
    Ok(is_small && !entries.iter().chain(&files).any(is_from_platform))
}

/// The students in order of name, and the files that belong to no student.
///
/// `lost` are files that belong somewhere in the download, but could not be unpacked.
pub fn divide(folder: &Path, lost: &[PathBuf]) -> Result<(Vec<Uploads>, Vec<PathBuf>)> {
    let mut entries = listing(folder)?;
    entries.extend(lost.iter().filter(|file| file.parent() == Some(folder) && !file.exists()).cloned());
    let mut labels = ParsedName::of_each(&entries);
    gradescope::name_gradescope_students(&entries, &mut labels)?;
    let is_flat = entries.iter().all(|path| !path.is_dir()) && labels.iter().all(Option::is_none);
    let has_index = labels.iter().flatten().any(|label| matches!(label.platform, Some(D2l | Gradescope)));
    let prefix = repository_prefix(&entries).filter(|_| !has_index).unwrap_or_default();
    let mut students: BTreeMap<_, Vec<(PathBuf, ParsedName)>> = BTreeMap::new();
    let mut strays = Vec::new();
    for (path, label) in entries.into_iter().zip(labels) {
        let is_submission = path.is_dir() || !is_paperwork(&path) && (is_flat || is_work(&path));
        let Some(label) = label.or(is_submission.then(|| ParsedName::plain(&path))) else {
            let is_platforms_own =
                ["index.html", super::names::GRADESCOPE_FILE].contains(&name_of(&path).as_str());
            strays.extend((!(has_index && is_platforms_own)).then_some(path));
            continue;
        };
        for (student, id) in label.partners.iter().cloned() {
            let partner = ParsedName { student: student.clone(), id: id.clone(), ..label.clone() };
            students.entry((student, id, Some(path.clone()))).or_default().push((path.clone(), partner));
        }
        let login = label.student.strip_prefix(&prefix).filter(|login| !login.is_empty());
        let name = login.unwrap_or(&label.student).to_owned();
        // Two plain folders are two students, even if their names read the same.
        let own_folder = (label.id.is_none() && path.is_dir()).then(|| path.clone());
        students.entry((name, label.id.clone(), own_folder)).or_default().push((path, label));
    }
    let mut namesakes = BTreeMap::<String, usize>::new();
    students.keys().for_each(|(name, ..)| *namesakes.entry(name.clone()).or_default() += 1);
    let (mut everyone, mut taken) = (Vec::new(), BTreeSet::new());
    for ((name, id, _), parts) in students {
        let name = id.filter(|_| namesakes[&name] > 1).map_or(name.clone(), |id| format!("{name} ({id})"));
        let mut unique = name.clone();
        for number in 2.. {
            if taken.insert(unique.clone()) {
                break;
            }
            unique = format!("{name} ({number})");
        }
        everyone.push(Uploads::new(unique, parts));
    }
    Ok((everyone, strays))
}

fn repository_prefix(entries: &[PathBuf]) -> Option<String> {
    let folders: Vec<&PathBuf> = entries.iter().filter(|path| path.is_dir()).collect();
    let is_repository =
        |folder: &&PathBuf| [".git", ".gitignore", "README.md"].iter().any(|sign| folder.join(sign).exists());
    let names: Vec<String> = folders.iter().map(|folder| ParsedName::plain(folder).student).collect();
    let prefix = assignment_prefix(&names.iter().map(String::as_str).collect::<Vec<_>>());
    prefix.filter(|_| folders.iter().any(is_repository))
}
