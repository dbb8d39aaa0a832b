//! Where a class's files lie, once any zip around them is opened.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};

use super::layout;
use super::unpack::{UnpackFailures, write};
use crate::archive;
use crate::archive::Budget;

pub struct Download {
    pub root: PathBuf,
    /// The path to show to the user in place of `root`.
    pub shown: PathBuf,
    pub failures: UnpackFailures,
}

impl Download {
    /// `path` is a zip or a folder, which messages call `name`. If it holds nothing but the zip of a class, that inner zip is opened too.
    pub fn open(path: &Path, name: &Path, scratch: &Path, budget: &mut Budget) -> Result<Self> {
        let outer = match path.is_dir() {
            true => Self { root: path.into(), shown: name.into(), failures: UnpackFailures::new() },
            false => Self::of_zip(path, name.into(), scratch.join("download"), budget)?,
        };
        let Some(zip) = layout::lone_zip(&outer.root).filter(|_| outer.failures.is_empty()) else {
            return Ok(outer);
        };
        let shown = outer.shown.join(zip.strip_prefix(&outer.root).unwrap_or(&zip));
        // If the inner zip is not a class, it is one student's submission. Any fault in it is reported to
        // that student later.
        let mut left = *budget;
        match Self::of_zip(&zip, shown, scratch.join("inner"), &mut left) {
            Ok(inner) if layout::has_several_students(&inner.root)? => {
                *budget = left;
                Ok(inner)
            }
            _ => Ok(outer),
        }
    }

    fn of_zip(zip: &Path, shown: PathBuf, root: PathBuf, budget: &mut Budget) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::input(format!(
                "cannot unpack {}: {cause}; download it again, or unpack it yourself and name the folder",
                shown.display()
            ))
        };
        let failures = archive::read(zip, budget).and_then(|members| write(members, &root));
        let failures = failures.map_err(|cause| refusal(&cause))?;
        // If nothing could be unpacked, as when the whole zip has a password, stop. Otherwise every student
        // would get a mark of 0.
        if let Some((_, why)) = failures.first().filter(|_| super::files::walk(&root).0.is_empty()) {
            return Err(refusal(why));
        }
        Ok(Self { root, shown, failures })
    }
}
