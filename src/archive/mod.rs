//! The files in an archive, read within limits and with no way out of their folder.

mod budget;
mod names;
mod tar;
mod zip;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

pub use self::tar::read_tar_file;
pub use self::zip::{Content, Member, read_zip, zip_holds};
#[cfg(fuzzing)]
pub use self::{tar::fuzz_tar, zip::fuzz_zip};
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::text::printable;
pub use budget::Budget;
pub use names::{Files, inner_path};

pub fn is_zip(path: &Path) -> bool {
    FileKind::of(path) == FileKind::Zip
}

/// Plain or gzipped.
pub fn is_tar(path: &Path) -> bool {
    matches!(FileKind::of(path), FileKind::Tar | FileKind::TarGz)
}

/// Whether it is packed in a way that is not read here.
pub fn is_unsupported(path: &Path) -> bool {
    FileKind::of(path) == FileKind::UnsupportedArchive
}

/// The files of a zip or a tar. Any that cannot be used spoils the whole.
pub fn read_whole(path: &Path) -> Result<Files> {
    let usable = |member: Member| match member.content {
        Content::Folder => None,
        Content::File { bytes, .. } => Some(Ok((member.path, bytes))),
        Content::Unusable(why) => Some(Err(io::Error::other(why))),
    };
    let files = if is_zip(path) {
        let members =
            File::open(path).and_then(|file| read_zip(BufReader::new(file), &mut Budget::default()));
        members.and_then(|members| members.into_iter().filter_map(usable).collect())
    } else {
        read_tar_file(path, &mut Budget::default())
    };
    files.map_err(|cause| {
        let cause = printable(&cause.to_string());
        Error::input(format!("cannot unpack {}: {cause}; pack plain files with `tar -czf`", path.display()))
    })
}
