//! The files in an archive, read within limits and with no way out of their folder.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use crate::text::{excerpt, grouped};

/// Contents by relative path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn read_tar_gz(path: &Path) -> Result<Files> {
    let file = std::fs::File::open(path).map_err(|cause| Error::file("read", path, cause))?;
    read_gzipped_tar(file, &mut Budget::default()).map_err(|cause| {
        Error::input(format!("cannot unpack {}: {cause}; pack plain files with `tar -czf`", path.display()))
    })
}

pub fn read_gzipped_tar(source: impl Read, budget: &mut Budget) -> io::Result<Files> {
    // Long names and other headers are read before any entry is seen, so the stream has a limit too.
    read_tar(flate2::read::MultiGzDecoder::new(source).take(2 * ARCHIVE_BYTES), budget)
}

fn read_tar(stream: impl Read, budget: &mut Budget) -> io::Result<Files> {
    let (mut archive, mut files) = (tar::Archive::new(stream), Files::new());
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
        budget.spend(1, entry.size())?;
        if kind.is_file() {
            let name = inner_path(&name).ok_or_else(|| refusal(&name, "leads out of the archive"))?;
            if !is_from_finder(&name) {
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes)?;
                files.insert(name, bytes);
            }
        } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
            return Err(refusal(&name, "is a link or a device"));
        }
    }
    // The checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(files)
}

/// One entry of a zip.
pub struct Member {
    /// Inside the archive. For an entry that leads out, as much of its name as does not.
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    Folder,
    File {
        bytes: Vec<u8>,
        is_executable: bool,
    },
    /// Why, as a sentence that names it.
    Unusable(String),
}

/// A damaged entry spoils only itself, since the others may be other people's.
pub fn read_zip(source: impl Read + Seek, budget: &mut Budget) -> io::Result<Vec<Member>> {
    let mut zip = zip::ZipArchive::new(source)
        .map_err(|cause| io::Error::other(format!("it is damaged, or is no zip ({cause})")))?;
    let mut stated_bytes = 0u64;
    for index in 0..zip.len() {
        stated_bytes = stated_bytes.saturating_add(zip.by_index_data(index)?.size());
    }
    budget.spend(zip.len() as u64, stated_bytes)?;
    let mut members = Vec::new();
    if zip.has_duplicate_names() {
        let why = "the archive holds two files of one name, and only one of them is used";
        members.push(Member { path: PathBuf::new(), content: Content::Unusable(why.into()) });
    }
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Some Windows tools write backslashes.
        let name = entry.name()?.replace('\\', "/");
        let (size, is_link, mode) = (entry.size(), entry.is_symlink(), entry.unix_mode().unwrap_or(0));
        let unusable = |what: &str| {
            let file = Path::new(&name).file_name().unwrap_or_default();
            Content::Unusable(refusal(Path::new(file), what).to_string())
        };
        let Some(path) = inner_path(Path::new(&name)) else {
            if !name.ends_with('/') {
                let inside =
                    Path::new(&name).components().take_while(|part| matches!(part, Component::Normal(_)));
                members
                    .push(Member { path: inside.collect(), content: unusable("leads out of the archive") });
            }
            continue;
        };
        let content = if is_from_finder(&path) {
            continue;
        } else if name.ends_with('/') {
            Content::Folder
        } else if is_link {
            unusable("is a link, not the file itself")
        } else {
            let mut bytes = Vec::new();
            let file = zip.by_index(index).map_err(io::Error::other);
            match file.and_then(|file| file.take(size + 1).read_to_end(&mut bytes)) {
                // The library stops at the stated size, and has no error kind of its own for that.
                Err(cause) if cause.to_string().contains("larger than its declared") => {
                    return Err(refusal(&path, "is larger than the archive says, and may pass any limit"));
                }
                Ok(_) => Content::File { bytes, is_executable: mode & 0o111 != 0 },
                Err(cause) => unusable(&format!("cannot be unpacked ({cause})")),
            }
        };
        members.push(Member { path, content });
    }
    Ok(members)
}

/// What an archive, with the archives inside it, may still unpack to.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    files: u64,
    bytes: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { files: ARCHIVE_FILES, bytes: ARCHIVE_BYTES }
    }
}

impl Budget {
    /// By stated sizes, before anything is read.
    fn spend(&mut self, files: u64, bytes: u64) -> io::Result<()> {
        if files > self.files || bytes > self.bytes {
            let (files, megabytes) = (grouped(ARCHIVE_FILES), ARCHIVE_BYTES >> 20);
            return Err(io::Error::other(format!("it passes the limit of {files} files or {megabytes} MB")));
        }
        (self.files, self.bytes) = (self.files - files, self.bytes - bytes);
        Ok(())
    }

    /// Lets `work` spend half of what is left, so that one student cannot leave nothing for the next.
    pub fn lend_half<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = Self { files: self.files / 2, bytes: self.bytes / 2 };
        (self.files, self.bytes) = (self.files - kept.files, self.bytes - kept.bytes);
        let result = work(self);
        (self.files, self.bytes) = (self.files + kept.files, self.bytes + kept.bytes);
        result
    }
}

/// Whether every entry of a zip stays inside its folder.
#[cfg(fuzzing)]
pub fn fuzz_zip(bytes: &[u8]) -> bool {
    let members = read_zip(io::Cursor::new(bytes), &mut Budget::default()).unwrap_or_default();
    members
        .iter()
        .flat_map(|member| member.path.components())
        .all(|part| matches!(part, Component::Normal(_)))
}

/// For the fuzzer, which would seldom get past gzip.
#[cfg(fuzzing)]
pub fn fuzz_tar(bytes: &[u8]) -> Option<Files> {
    read_tar(bytes, &mut Budget::default()).ok()
}

fn is_from_finder(name: &Path) -> bool {
    name.iter().any(|part| part == "__MACOSX" || part.as_encoded_bytes().starts_with(b"._"))
}

/// `name` without any `./`, if it stays inside the folder that it is joined to.
pub fn inner_path(name: &Path) -> Option<PathBuf> {
    let parts = || name.components().filter(|part| *part != Component::CurDir);
    let is_inner = parts().next().is_some() && parts().all(|part| matches!(part, Component::Normal(_)));
    is_inner.then(|| parts().collect())
}

fn refusal(name: &Path, what: &str) -> io::Error {
    io::Error::other(format!("`{}` {what}", excerpt(&name.to_string_lossy())))
}

#[cfg(test)]
mod tests {
    use tar::EntryType::{Link, Regular, Symlink};

    use super::*;

    fn header(name: &str, kind: tar::EntryType, size: u64) -> Vec<u8> {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        header.as_bytes().to_vec()
    }

    #[test]
    fn only_plain_files_inside_the_folder_and_the_limits_are_read() {
        let plain = [header("./a/b", Regular, 0), header("a/._b", Regular, 0)].concat();
        assert_eq!(read_tar(&*plain, &mut Budget::default()).unwrap(), Files::from([("a/b".into(), vec![])]));
        for (archive, words) in [
            (header("a/../../b", Regular, 0), "leads out"),
            (header("/b", Regular, 0), "leads out"),
            (header("b", Symlink, 0), "a link"),
            (header("b", Link, 0), "a link"),
            (header("b", Regular, ARCHIVE_BYTES + 1), "512 MB"),
            (header("b", Regular, 0).repeat(ARCHIVE_FILES as usize + 1), "20,000 files"),
        ] {
            assert!(
                read_tar(&*archive, &mut Budget::default()).unwrap_err().to_string().contains(words),
                "{words}"
            );
        }
    }
}
