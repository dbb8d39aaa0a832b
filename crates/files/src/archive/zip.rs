//! Reading a zip.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Component, Path, PathBuf};

use super::budget::Budget;
use super::names::{inner_path, is_from_finder, refusal};

/// One entry of a zip.
pub struct Member {
    /// The path inside the archive. If the name points outside the archive, this is only its safe leading
    /// part.
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    Folder,
    File {
        bytes: Vec<u8>,
        is_executable: bool,
    },
    /// The entry cannot be used. The text is a sentence that names the entry and gives the reason.
    Unusable(String),
}

/// Reads every entry. A damaged entry is marked unusable and does not fail the whole archive, since the other
/// entries may belong to other students.
pub fn read_zip(source: impl Read + Seek, budget: &mut Budget) -> io::Result<Vec<Member>> {
    let mut zip = zip::ZipArchive::new(source)
        .map_err(|cause| io::Error::other(format!("it is damaged, or is not a zip file ({cause})")))?;
    let mut stated_bytes = 0u64;
    for index in 0..zip.len() {
        stated_bytes = stated_bytes.saturating_add(zip.by_index_data(index)?.size());
    }
    budget.spend(zip.len() as u64, stated_bytes)?;
    let mut members = Vec::new();
    if zip.has_duplicate_names() {
        let why = "the archive holds two files with the same name, and only one of them is used";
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
            unusable("is a symbolic link, not the file itself")
        } else {
            let mut bytes = Vec::new();
            let file = zip.by_index(index).map_err(io::Error::other);
            match file.and_then(|file| file.take(size + 1).read_to_end(&mut bytes)) {
                Ok(_) => Content::File { bytes, is_executable: mode & 0o111 != 0 },
                Err(cause) => unusable(&format!("cannot be unpacked ({cause})")),
            }
        };
        members.push(Member { path, content });
    }
    Ok(members)
}

/// Whether a zip has a file of this name at the top.
pub fn zip_holds(path: &Path, name: &str) -> bool {
    let zip = File::open(path).ok().and_then(|file| zip::ZipArchive::new(BufReader::new(file)).ok());
    zip.is_some_and(|zip| zip.index_for_name(name).is_some())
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
