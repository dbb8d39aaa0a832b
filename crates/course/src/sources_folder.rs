//! A folder of source files for each submission, as JPlag and MOSS read them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::text::short_hash;
use rps_lab_files::destination::SafeWriter;
use rps_lab_files::{name_of, read_file, real_path};
use walkdir::WalkDir;

use crate::feedback_folder::distinct_names;
use crate::grade::Grading;

/// The hash of each file that was copied, by its path in the folder.
type Copies = BTreeMap<PathBuf, String>;

/// Fills `folder` with the sources of this run. It may hold an earlier run's copies, and no other source of anyone's.
///
/// A group has one folder, so that its members are not reported for copying from each other.
pub fn write_sources(folder: &Path, grading: &Grading, writer: &SafeWriter) -> Result<()> {
    grading.make_folder_for("the copies", folder)?;
    let folder = real_path(folder);
    // A copy detector takes all that is in the folder for students' work, so the list of copies lies beside it.
    let list = folder.with_file_name(format!(".{}.rps-sources.json", name_of(&folder)));
    let submissions = grading.submissions().0;
    let names = Vec::from_iter(submissions.iter().map(|one| one.group.as_deref().unwrap_or(one.student())));
    let mut files = Vec::new();
    for (name, submission) in distinct_names(&names).iter().zip(submissions) {
        files.extend(
            submission.source_files().into_iter().map(|(inner, path)| (Path::new(name).join(inner), path)),
        );
    }
    remove_earlier_copies(&folder, &list, writer)?;
    let read = |path: &Path| read_file(path, limits::ARCHIVE_BYTES);
    let copies = Result::<Copies>::from_iter(
        files.iter().map(|(copy, path)| Ok((copy.clone(), short_hash(read(path)?)))),
    )?;
    // The list comes first, so that the next run can clear up after one that was stopped.
    writer.write(&list, |out| Ok(serde_json::to_writer(out, &copies)?))?;
    for (copy, path) in files {
        let (copy, bytes) = (folder.join(copy), read(&path)?);
        let made = std::fs::create_dir_all(copy.parent().unwrap_or(&folder));
        made.map_err(|cause| Error::file("write", &copy, cause))?;
        writer.write(&copy, |out| out.write_all(&bytes))?;
    }
    Ok(())
}

/// Empties `folder`, unless it holds a file that is not an unchanged copy of ours.
fn remove_earlier_copies(folder: &Path, list: &Path, writer: &SafeWriter) -> Result<()> {
    let earlier = std::fs::read(list).ok().and_then(|bytes| serde_json::from_slice::<Copies>(&bytes).ok());
    let earlier = earlier.unwrap_or_default();
    let is_copy = |file: &Path| {
        let hash = file.strip_prefix(folder).ok().and_then(|inner| earlier.get(inner));
        hash.is_some_and(|hash| std::fs::read(file).is_ok_and(|bytes| short_hash(bytes) == *hash))
    };
    let entries = WalkDir::new(folder).min_depth(1).contents_first(true).into_iter().flatten();
    let (folders, mut files): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.file_type().is_dir());
    // A file manager leaves hidden files of its own.
    files.retain(|file| !name_of(file.path()).starts_with('.') || is_copy(file.path()));
    for file in &files {
        if !writer.is_earlier_result(file.path(), is_copy)? {
            return Err(Error::input(format!(
                "{} is not a copy that rps made, or has been changed; move it, or choose a new folder for `sources`",
                file.path().display()
            ))
            .about("sources"));
        }
    }
    for file in &files {
        std::fs::remove_file(file.path()).map_err(|cause| Error::file("remove", file.path(), cause))?;
    }
    // One that still holds a hidden file stays.
    folders.iter().for_each(|folder| drop(std::fs::remove_dir(folder.path())));
    Ok(())
}
