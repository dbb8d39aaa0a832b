//! One small interface to the disk, or to files in memory on systems that have no disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::inputs;
use crate::permissions::{is_executable, make_executable};

/// Linux's limit on the bytes in a path. It also bounds how deeply folders can nest in memory.
const LONGEST_PATH: usize = 4_095;

/// Each method does what its namesake in `std::fs` or `Path` does. Clones share their files.
#[derive(Debug, Clone)]
pub enum FileSystem {
    Disk,
    Memory(Arc<Mutex<MemoryFiles>>),
}

/// A folder exists if anything lies below it, so only the deepest folders need an entry, which is `None`.
type MemoryFiles = BTreeMap<PathBuf, Option<MemoryFile>>;

#[derive(Debug, Clone)]
pub struct MemoryFile {
    bytes: Arc<[u8]>,
    is_executable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryType {
    Folder,
    File,
    /// A symbolic link, a pipe or a device.
    Other,
}

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

impl FileSystem {
    pub fn is_dir(&self, path: &Path) -> bool {
        let Some(files) = self.memory() else { return path.is_dir() };
        below(&files, path).any(|(entry, file)| entry != path || file.is_none())
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.memory().map_or_else(|| path.is_file(), |files| file_at(&files, path).is_ok())
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.is_file(path) || self.is_dir(path)
    }

    pub fn is_symlink(&self, path: &Path) -> bool {
        self.memory().is_none() && path.is_symlink()
    }

    pub fn is_executable(&self, path: &Path) -> bool {
        let Some(files) = self.memory() else { return is_executable(path) };
        file_at(&files, path).is_ok_and(|file| file.is_executable)
    }

    /// The folder's entries, in order of name. Symbolic links are not followed.
    pub fn read_dir(&self, folder: &Path) -> io::Result<BTreeMap<PathBuf, EntryType>> {
        let Some(files) = self.memory() else {
            let typed = |entry: fs::DirEntry| match entry.file_type()? {
                kind if kind.is_dir() => Ok((entry.path(), EntryType::Folder)),
                kind if kind.is_file() => Ok((entry.path(), EntryType::File)),
                _ => Ok((entry.path(), EntryType::Other)),
            };
            return folder.read_dir()?.map(|entry| typed(entry?)).collect();
        };
        let entries = below(&files, folder).filter_map(|(path, file)| {
            let entry = folder.join(path.strip_prefix(folder).ok()?.iter().next()?);
            let is_file = entry == *path && file.is_some();
            Some((entry, if is_file { EntryType::File } else { EntryType::Folder }))
        });
        Ok(entries.collect())
    }

    pub fn open(&self, path: &Path) -> io::Result<Box<dyn ReadSeek>> {
        let Some(files) = self.memory() else { return Ok(Box::new(BufReader::new(inputs::open(path)?))) };
        Ok(Box::new(Cursor::new(file_at(&files, path)?.bytes)))
    }

    pub fn create_dir_all(&self, path: &Path) -> io::Result<()> {
        let Some(mut files) = self.memory() else { return fs::create_dir_all(path) };
        if path.as_os_str().len() > LONGEST_PATH {
            return Err(ErrorKind::InvalidFilename.into());
        }
        // Nothing lies below a file, so a file that is in the way comes just before `path`, or is `path` itself.
        match files.range::<Path, _>((Bound::Unbounded, Bound::Included(path))).next_back() {
            Some((file, Some(_))) if file == path => return Err(ErrorKind::AlreadyExists.into()),
            Some((file, Some(_))) if path.starts_with(file) => return Err(ErrorKind::NotADirectory.into()),
            _ => files.insert(path.into(), None),
        };
        Ok(())
    }

    /// Fails if `path` exists. Its folder must have been created.
    pub fn create_new(&self, path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
        let Some(mut files) = self.memory() else {
            File::create_new(path)?.write_all(bytes)?;
            return if is_executable { make_executable(path) } else { Ok(()) };
        };
        add_file(&mut files, path, MemoryFile { bytes: bytes.into(), is_executable })
    }

    pub fn copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        let Some(mut files) = self.memory() else { return fs::copy(from, to).map(drop) };
        file_at(&files, from).and_then(|file| add_file(&mut files, to, file))
    }

    pub fn remove_file(&self, path: &Path) -> io::Result<()> {
        let Some(mut files) = self.memory() else { return fs::remove_file(path) };
        files.remove(path).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn memory(&self) -> Option<MutexGuard<'_, MemoryFiles>> {
        let Self::Memory(files) = self else { return None };
        Some(files.lock())
    }
}

/// The entry at `top`, if there is one, and all that lies below it.
fn below<'a>(
    files: &'a MemoryFiles,
    top: &'a Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a Option<MemoryFile>)> {
    files
        .range::<Path, _>((Bound::Included(top), Bound::Unbounded))
        .take_while(move |own| own.0.starts_with(top))
}

fn file_at(files: &MemoryFiles, path: &Path) -> io::Result<MemoryFile> {
    files.get(path).cloned().flatten().ok_or(ErrorKind::NotFound.into())
}

fn add_file(files: &mut MemoryFiles, path: &Path, file: MemoryFile) -> io::Result<()> {
    if below(files, path).next().is_some() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    files.insert(path.into(), Some(file));
    Ok(())
}
