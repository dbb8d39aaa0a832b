//! Writes output files safely. A file is written whole or not at all, and never overwrites an input, source
//! code or a saved run.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use tempfile::NamedTempFile;

use crate::class::is_handed_in;
use crate::error::{Error, Result};
use crate::files::{FileKind, first_bytes, real_path, symbolic_links};
use crate::os::is_executable;
use crate::players::{folders_named_in, input_files};
use crate::schedule::log::is_saved_work;
use crate::text;

/// Checks that `save` and `per_match` are different files, and that none of `forms` uses either of them.
pub fn check_journal(save: Option<&Path>, per_match: Option<&Path>, forms: &[PathBuf]) -> Result<()> {
    // An existing saved run is exempt: it is only appended to, and a bot's source may well mention its name.
    check_unused(save.filter(|path| !is_saved_work(path)).as_slice(), forms)?;
    check_all_writable(per_match.as_slice(), forms.iter().map(PathBuf::as_path).chain(save))
}

fn check_unused(paths: &[&Path], forms: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let mut used: Vec<PathBuf> = forms.into_iter().map(|form| form.as_ref().into()).collect();
    if paths.iter().any(|path| path.is_file()) {
        used.extend(input_files(used.iter().map(|form| form.to_string_lossy())));
    }
    let classes = || used.iter().filter_map(|form| form.to_str()).flat_map(folders_named_in);
    if let Some(path) =
        paths.iter().find(|path| path.is_file() && classes().any(|class| is_handed_in(path, &class)))
    {
        return Err(refusal(path, "a student's file"));
    }
    let real = Vec::from_iter(used.iter().map(|other| real_path(other)));
    let is_hard_link =
        |path: &Path, other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
    let is_used = |path: &&&Path| {
        real.contains(&real_path(path))
            || path.is_file() && used.iter().any(|other| is_hard_link(path, other))
    };
    paths.iter().find(is_used).map_or(Ok(()), |path| Err(refusal(path, "a file that this command uses")))
}

/// Refuses a file that one of `forms` uses, a saved run, and a place that cannot be written.
///
/// A form is a player, a program or a path, as it was typed.
pub fn check_writable(path: &Path, forms: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    check_all_writable(&[path], forms)
}

pub fn check_all_writable(paths: &[&Path], forms: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    check_unused(paths, forms)?;
    paths.iter().try_for_each(|path| {
        let writable = match path.metadata() {
            _ if is_saved_work(path) => return Err(refusal(path, "a saved run")),
            Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() || descriptor(path).is_some() => Ok(()),
            Ok(_) if !may_be_ours(path) => return Err(refusal(path, "a file that is not a result of `rps`")),
            _ => draft_beside(&real_path(path)).map(drop),
        };
        writable.map_err(|cause| Error::file("write", path, cause))
    })
}

/// Whether `rps` could have written this file: it is text, and is not a program or part of a program.
fn may_be_ours(path: &Path) -> bool {
    use FileKind::*;
    let (kind, start) = (FileKind::of(&real_path(path)), first_bytes(path));
    let is_binary = text::decode(&start).contains('\0') || is_executable(path) && start.starts_with(b"#!");
    start.is_empty() && !kind.is_code()
        || !(is_binary || kind.is_code() || matches!(kind, Include | Document))
}

/// Whether `path`, which need not exist yet, is `folder` or lies in it.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    let existing = Path::new(".").join(path).ancestors().find_map(|above| above.canonicalize().ok());
    existing.is_some_and(|existing| existing.starts_with(real_path(folder)))
}

fn refusal(path: &Path, victim: &str) -> Error {
    Error::input(format!("writing {} would overwrite {victim}; choose another name", path.display()))
}

/// The number of the open file that `path` stands for, as `/dev/stdout` and `/dev/fd/3` do.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = ["/dev/fd", "/proc/self/fd"].map(|folder| Path::new(folder).canonicalize().ok());
    let mut links = symbolic_links(path);
    let real_folder = |link: &PathBuf| link.parent()?.canonicalize().ok();
    let entry =
        links.find(|link| real_folder(link).is_some_and(|folder| descriptors.contains(&Some(folder))))?;
    entry.file_name()?.to_str()?.parse().ok()
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made by hand so that it gets the usual permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(".rps-").make_in(folder, |draft| File::create_new(draft))
}

/// A file for output that comes as a run goes on. It is emptied only when the first bytes arrive.
pub fn stream(path: &Path) -> impl Write + Send + use<> {
    LateFile { path: path.into(), file: None }
}

struct LateFile {
    path: PathBuf,
    file: Option<Box<dyn Write + Send>>,
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match self.file.take() {
            Some(file) => file,
            None => already_open(&self.path).unwrap_or_else(|| Ok(Box::new(File::create(&self.path)?)))?,
        };
        self.file.insert(file).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}

/// Returns a writer if `path` is an open descriptor such as `/dev/stdout`. It must not be truncated: the
/// shell has done that already if the user asked for it.
fn already_open(path: &Path) -> Option<io::Result<Box<dyn Write + Send>>> {
    Some(match descriptor(path)? {
        1 => Ok(Box::new(io::stdout())),
        2 => Ok(Box::new(io::stderr())),
        _ => File::options().append(true).open(path).map(|file| Box::new(file) as _),
    })
}

/// Writes `contents` to `path`. An existing file is replaced only once the new contents are complete.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if let Some(mut file) = already_open(path).transpose()? {
        return contents(&mut file).and_then(|()| file.flush());
    }
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device cannot be replaced, only written to.
        return contents(&mut File::options().write(true).open(path)?);
    }
    let target = real_path(path);
    let mut draft = draft_beside(&target)?;
    contents(draft.as_file_mut())?;
    existing.map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map(drop).map_err(|failed| failed.error)
}
