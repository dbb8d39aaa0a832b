//! Reading a tar.

use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rps_lab_core::limits::ARCHIVE_BYTES;

use super::budget::Budget;
use super::names::{Files, inner_path, is_from_finder, refusal};
use crate::FileKind;

/// Reads the tar archive `file`. The extension of `path` says whether it is gzipped.
pub fn read_tar_file(file: impl Read, path: &Path, budget: &mut Budget) -> io::Result<Files> {
    let stream: Box<dyn Read> = if FileKind::of(path) == FileKind::Tar {
        Box::new(file)
    } else {
        Box::new(MultiGzDecoder::new(file))
    };
    // Long names and other headers are read before any entry is seen, so the stream has a limit too.
    read_tar(stream.take(2 * ARCHIVE_BYTES), budget)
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
            return Err(refusal(&name, "is a link (symbolic or hard) or a device"));
        }
    }
    // Read to the end of the stream, because gzip's checksum is only verified there.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(files)
}

/// Reads an uncompressed tar for the fuzzer, whose random input would seldom be valid gzip.
#[cfg(fuzzing)]
pub fn fuzz_tar(bytes: &[u8]) -> Option<Files> {
    read_tar(bytes, &mut Budget::default()).ok()
}

#[cfg(test)]
mod tests {
    use rps_lab_core::limits::ARCHIVE_FILES;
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
