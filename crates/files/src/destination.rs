//! Writes output files safely. A file is written whole or not at all, and never overwrites an input, source
//! code or a saved run.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use tempfile::NamedTempFile;

use crate::inputs::Inputs;
use crate::log::is_log;
use crate::{FileKind, decode, first_bytes, is_executable, real_path, symbolic_links};

const IN_USE: &str = "a file that this command uses";

/// The only way for a command to write a file. It knows every file that has been read since it was made.
#[derive(Debug, Clone)]
pub struct SafeWriter {
    inputs: Inputs,
}

impl SafeWriter {
    pub fn new() -> Self {
        Self { inputs: Inputs::from_now_on() }
    }

    /// Refuses, before the work starts, the `outputs` that could not be written at its end.
    ///
    /// `save` is the file that the run is saved to. It may hold saved work already, since it is only appended to.
    pub fn check(&self, outputs: &[&Path], save: Option<&Path>) -> Result<()> {
        let mut taken = HashSet::new();
        for &path in outputs.iter().chain(&save) {
            if !taken.insert(real_path(path)) {
                return Err(refusal(path, IN_USE));
            }
        }
        if let Some(save) = save.filter(|save| !is_log(save)) {
            self.check_unread(save)?;
        }
        for path in outputs {
            self.check_unread(path)?;
            check_replaceable(path)?;
        }
        Ok(())
    }

    /// Whether `path` holds an earlier result, as `recognise` finds by reading it. Such a file may be replaced
    /// though it is source code, unless it is also an input.
    pub fn is_earlier_result(&self, path: &Path, recognise: impl FnOnce(&Path) -> bool) -> Result<bool> {
        self.check_unread(path)?;
        let is_recognised = path.is_file() && recognise(path);
        self.inputs.forget(path);
        Ok(is_recognised)
    }

    /// Writes `contents` to `path`. An existing file is replaced only once the new contents are complete.
    pub fn write(&self, path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check_unread(path)?;
        replace(path, contents).map_err(|cause| Error::writing(path.display(), cause))
    }

    /// A file for output that comes as a run goes on. It is emptied only when the first bytes arrive.
    pub fn stream(&self, path: &Path) -> impl Write + Send + use<> {
        LateFile { writer: self.clone(), path: path.into(), file: None }
    }

    fn check_unread(&self, path: &Path) -> Result<()> {
        if self.inputs.contains(path) { Err(refusal(path, IN_USE)) } else { Ok(()) }
    }
}

impl Default for SafeWriter {
    fn default() -> Self {
        Self::new()
    }
}

/// Refuses a saved run, a file that is no result of ours, and a place that cannot be written.
fn check_replaceable(path: &Path) -> Result<()> {
    let writable = match path.metadata() {
        _ if is_log(path) => return Err(refusal(path, "a saved run")),
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() || descriptor(path).is_some() => Ok(()),
        Ok(_) if !may_be_ours(path) => return Err(refusal(path, "a file that is not a result of `rps`")),
        _ => draft_beside(&real_path(path)).map(drop),
    };
    writable.map_err(|cause| Error::file("write", path, cause))
}

/// Whether `rps` could have written this file: it is text, and is not a program or part of a program.
fn may_be_ours(path: &Path) -> bool {
    use FileKind::*;
    let (kind, start) = (FileKind::of(&real_path(path)), first_bytes(path));
    let is_binary = decode(&start).contains('\0') || is_executable(path) && start.starts_with(b"#!");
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

struct LateFile {
    writer: SafeWriter,
    path: PathBuf,
    file: Option<Box<dyn Write + Send>>,
}

impl LateFile {
    fn create(&self) -> io::Result<Box<dyn Write + Send>> {
        self.writer.check_unread(&self.path).map_err(io::Error::other)?;
        already_open(&self.path).unwrap_or_else(|| Ok(Box::new(File::create(&self.path)?)))
    }
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match self.file.take() {
            Some(file) => file,
            None => self.create()?,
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

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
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
