//! The files in an archive, read within limits and with no way out of their folder.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::{ARCHIVE_BYTES, ARCHIVE_FILES};
use crate::text::{excerpt, grouped};

/// Contents by relative path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn read_tar_gz(path: &Path) -> Result<Files> {
    let file = std::fs::File::open(path).map_err(|cause| Error::file("read", path, cause))?;
    // Long names and other headers are read before any entry is seen, so the stream has a limit too.
    let stream = flate2::read::MultiGzDecoder::new(file).take(2 * ARCHIVE_BYTES);
    read_tar(stream).map_err(|cause| {
        Error::input(format!("cannot unpack {}: {cause}; pack plain files with `tar -czf`", path.display()))
    })
}

fn read_tar(stream: impl Read) -> io::Result<Files> {
    let (mut archive, mut contents) = (tar::Archive::new(stream), Contents::default());
    for entry in archive.entries()? {
        let entry = entry?;
        let (name, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
        contents.count(entry.size())?;
        if kind.is_file() {
            contents.add(&name, entry)?;
        } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
            return Err(refusal(&name, "is a link or a device"));
        }
    }
    // The checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(contents.files)
}

/// The rules that hold for every kind of archive.
#[derive(Default)]
struct Contents {
    files: Files,
    entries: u64,
    bytes: u64,
}

impl Contents {
    /// By its stated size, before any of it is read.
    fn count(&mut self, size: u64) -> io::Result<()> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes.saturating_add(size));
        if self.entries > ARCHIVE_FILES || self.bytes > ARCHIVE_BYTES {
            let (files, megabytes) = (grouped(ARCHIVE_FILES), ARCHIVE_BYTES >> 20);
            return Err(io::Error::other(format!("it passes the limit of {files} files or {megabytes} MB")));
        }
        Ok(())
    }

    fn add(&mut self, name: &Path, mut source: impl Read) -> io::Result<()> {
        let name = inner_path(name).ok_or_else(|| refusal(name, "leads out of the archive"))?;
        let is_from_finder =
            name.iter().any(|part| part == "__MACOSX" || part.as_encoded_bytes().starts_with(b"._"));
        if !is_from_finder {
            let mut bytes = Vec::new();
            source.read_to_end(&mut bytes)?;
            self.files.insert(name, bytes);
        }
        Ok(())
    }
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
        assert_eq!(read_tar(&*plain).unwrap(), Files::from([("a/b".into(), vec![])]));
        for (archive, words) in [
            (header("a/../../b", Regular, 0), "leads out"),
            (header("/b", Regular, 0), "leads out"),
            (header("b", Symlink, 0), "a link"),
            (header("b", Link, 0), "a link"),
            (header("b", Regular, ARCHIVE_BYTES + 1), "512 MB"),
            (header("b", Regular, 0).repeat(ARCHIVE_FILES as usize + 1), "20,000 files"),
        ] {
            assert!(read_tar(&*archive).unwrap_err().to_string().contains(words), "{words}");
        }
    }
}
