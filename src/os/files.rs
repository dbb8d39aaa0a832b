//! Files and folders, alike on every system.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// In any letter case.
pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|one| extension.eq_ignore_ascii_case(one)))
}

/// The files in a folder that are not hidden, sorted.
pub fn folder_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = folder.read_dir().and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
    let entries = listing.map_err(|cause| Error::file("read the folder", folder, cause))?;
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}
