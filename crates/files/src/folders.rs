//! Lists folders.

use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{printable, suggestion};

/// The files in a folder that are not hidden, sorted.
pub fn folder_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = folder.read_dir().and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
    let entries = listing.map_err(|cause| Error::file("read the folder", folder, cause))?;
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.order_by(Ord::cmp);
    Ok(files)
}

/// " Did you mean `x`?" for a file of nearly that name, or nothing.
pub fn similar_file(path: &Path) -> String {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let neighbours = folder_entries(folder).unwrap_or_default();
    let names = neighbours.iter().filter_map(|file| file.file_name()?.to_str());
    printable(&suggestion(&path.file_name().unwrap_or_default().to_string_lossy(), names))
}
