//! What a path says about its file, and where it leads.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::text::{check_no_nul, short_hash};

use crate::{FileKind, Toolchain, decode, has_extension, is_executable, read_file};

pub fn is_java(path: &Path) -> bool {
    FileKind::of(path).language().is_some_and(|language| language.toolchain == Toolchain::Java)
}

pub fn is_python(path: &Path) -> bool {
    FileKind::of(path) == FileKind::Python
}

/// Whether it is built or run with its language's usual tool, rather than by its own `#!` line.
pub fn needs_toolchain(path: &Path) -> bool {
    FileKind::of(path).language().is_some() && !(is_executable(path) && has_shebang(path))
}

/// Whether it starts with a `#!` line that the system can follow. Windows line ends spoil one.
pub fn has_shebang(path: &Path) -> bool {
    let start = first_bytes(path);
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"#!") && !line.ends_with(b"\r")
}

/// Empty for a file that cannot be read.
pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}

pub fn read_source(path: &Path) -> Result<String> {
    let source = decode(&read_file(path, limits::SOURCE_BYTES)?).into_owned();
    check_no_nul(&source).map_err(|error| error.at(path.display()))?;
    Ok(source)
}

/// The text of a source file, to search in. One that cannot be read shows nothing.
pub fn code_in(path: &Path) -> String {
    let bytes = read_file(path, limits::SOURCE_BYTES);
    decode(&bytes.unwrap_or_default()).into_owned()
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::file("find", path, cause))
}

/// With symbolic links followed, whether or not the file exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder =
        |path: &Path| Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(|| in_real_folder(&symbolic_links(path).last()?)).unwrap_or(path.into())
}

/// `path`, and then each place that a chain of symbolic links leads to from it.
pub fn symbolic_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(Path::new(".").join(path)), follow).take(MOST_LINKS)
}

/// The `.tar.gz` of an archive counts as one extension.
pub fn without_extension(path: &Path) -> PathBuf {
    let inner = path.with_extension("");
    let has_two = FileKind::of(path) == FileKind::TarGz && has_extension(path, &["gz"]);
    if has_two { inner.with_extension("") } else { inner }
}

/// A file's name that every system accepts. Windows forbids some characters, and keeps names such as `aux` for devices.
pub fn portable_name(name: &str) -> String {
    static DEVICE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)").expect("a valid pattern"));
    let name = name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    DEVICE.replace(&name, "${1}_$2").into_owned()
}

/// What the earlier copies of a saved run are called: `a.run.old`, `a.run.2.old` and so on.
pub fn backup_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    let extension = |number| if number == 1 { "old".into() } else { format!("{number}.old") };
    (1..).map(move |number: u32| path.with_added_extension(extension(number)))
}

/// A hash of the names and the contents of `files`.
pub fn hash_files<'a>(files: impl IntoIterator<Item = (String, &'a Path)>) -> String {
    let hash = |(name, path): (String, &Path)| {
        let contents = read_file(path, limits::ARCHIVE_BYTES).map(short_hash);
        format!("{name} {}\n", contents.unwrap_or_default())
    };
    short_hash(String::from_iter(files.into_iter().map(hash)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_refuses_is_changed() {
        for (name, portable) in [
            ("week 3: why?.toml", "week 3_ why_.toml"),
            ("AUX.toml", "AUX_.toml"),
            ("com1", "com1_"),
            ("Con Murphy.cpp", "Con Murphy.cpp"),
            ("bacon.py", "bacon.py"),
        ] {
            assert_eq!(portable_name(name), portable);
        }
    }
}
