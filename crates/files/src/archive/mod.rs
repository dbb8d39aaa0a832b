//! Reads zip and tar archives. Their size is limited, and no entry's path may point outside the archive.

mod budget;
mod names;
mod tar;
mod zip;

use std::io;
use std::path::Path;

pub use budget::Budget;
pub use names::{Files, inner_path};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::printable;

pub use self::zip::{Content, Member, zip_holds};
#[cfg(fuzzing)]
pub use self::{tar::fuzz_tar, zip::fuzz_zip};
use crate::{FileKind, inputs};

pub fn is_zip(path: &Path) -> bool {
    FileKind::of(path) == FileKind::Zip
}

/// Whether `path` names a tar archive, plain or gzipped.
pub fn is_tar(path: &Path) -> bool {
    matches!(FileKind::of(path), FileKind::Tar | FileKind::TarGz)
}

/// Whether `path` names an archive in a format that rps cannot read.
pub fn is_unsupported(path: &Path) -> bool {
    FileKind::of(path) == FileKind::UnsupportedArchive
}

/// The entries of a zip or a tar.
pub fn read(path: &Path, budget: &mut Budget) -> io::Result<Vec<Member>> {
    let file = io::BufReader::new(inputs::open(path)?);
    if is_zip(path) {
        return zip::read_zip(file, budget);
    }
    let member = |(path, bytes)| Member { path, content: Content::File { bytes, is_executable: false } };
    Ok(tar::read_tar_file(file, path, budget)?.into_iter().map(member).collect())
}

/// Reads all the files of a zip or a tar. Fails if any entry is unusable.
pub fn read_whole(path: &Path) -> Result<Files> {
    let usable = |member: Member| match member.content {
        Content::Folder => None,
        Content::File { bytes, .. } => Some(Ok((member.path, bytes))),
        Content::Unusable(why) => Some(Err(io::Error::other(why))),
    };
    let members = read(path, &mut Budget::default());
    members.and_then(|members| members.into_iter().filter_map(usable).collect()).map_err(|cause| {
        let cause = printable(&cause.to_string());
        Error::input(format!("cannot unpack {}: {cause}; pack plain files with `tar -czf`", path.display()))
    })
}
