//! The names inside an archive.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use rps_lab_core::text::excerpt;

/// Contents by relative path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn is_from_finder(name: &Path) -> bool {
    name.iter().any(|part| part == "__MACOSX" || part.as_encoded_bytes().starts_with(b"._"))
}

/// Returns `name` without any `./`, or `None` if it is empty, is absolute or contains `..`.
pub fn inner_path(name: &Path) -> Option<PathBuf> {
    let parts = || name.components().filter(|part| *part != Component::CurDir);
    let is_inner = parts().next().is_some() && parts().all(|part| matches!(part, Component::Normal(_)));
    is_inner.then(|| parts().collect())
}

pub fn refusal(name: &Path, what: &str) -> io::Error {
    io::Error::other(format!("`{}` {what}", excerpt(&name.to_string_lossy())))
}
