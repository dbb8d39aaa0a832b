//! The files in an archive, read within limits and with no way out of their folder.

mod budget;
mod names;
mod tar;
mod zip;

use std::path::Path;

pub use self::tar::read_gzipped_tar;
pub use self::zip::{Content, Member, read_zip};
#[cfg(fuzzing)]
pub use self::{tar::fuzz_tar, zip::fuzz_zip};
use crate::error::{Error, Result};
pub use budget::Budget;
pub use names::{Files, inner_path};

pub fn read_tar_gz(path: &Path) -> Result<Files> {
    let file = std::fs::File::open(path).map_err(|cause| Error::file("read", path, cause))?;
    read_gzipped_tar(file, &mut Budget::default()).map_err(|cause| {
        Error::input(format!("cannot unpack {}: {cause}; pack plain files with `tar -czf`", path.display()))
    })
}
