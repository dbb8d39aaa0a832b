//! What a file is, judged by its name alone.

use std::path::Path;

use FileKind::*;

use super::language::{HEADERS, LANGUAGES, Language, Toolchain};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Strategy,
    Python,
    Notebook,
    /// Source code, other than Python, that `rps` builds or runs with its language's usual tool.
    Source(&'static Language),
    /// Source code that the user has to compile.
    Uncompiled(&'static Language),
    /// Code that runs only by its own `#!` line, or as an argument of a command.
    Script,
    Header,
    /// A file that is often included in source code, though it is in no language of its own.
    Include,
    /// Named as compilers name their programs.
    Binary,
    Bytecode,
    Zip,
    Tar,
    TarGz,
    /// One compressed file.
    Gzip,
    /// Packed in a way that `rps` cannot read.
    UnsupportedArchive,
    Text,
    /// It may hold recorded games.
    Table,
    /// It may be a student's report.
    Document,
    Data,
    SavedRun,
    Unknown,
}

const KINDS: &[(FileKind, &[&str])] = &[
    (Strategy, &["toml"]),
    (Notebook, &["ipynb"]),
    (Header, HEADERS),
    (Include, &["inc"]),
    (Binary, &["exe", "out", "bin"]),
    (Bytecode, &["jar", "wasm"]),
    (Zip, &["zip"]),
    (Tar, &["tar"]),
    (TarGz, &["tgz"]),
    (Gzip, &["gz"]),
    (UnsupportedArchive, &["rar", "7z", "xz", "bz2", "zst"]),
    (Text, &["txt"]),
    (Table, &["csv", "tsv", "json", "jsonl", "ndjson"]),
    (Document, &["pdf", "doc", "docx", "odt"]),
    (Data, &["md", "html", "rtf", "xlsx", "png", "jpg", "jpeg", "pkl", "npy", "so", "o", "class"]),
    (SavedRun, &["run", "old"]),
];

impl FileKind {
    /// Letter case does not matter, and the file need not exist.
    pub fn of(path: &Path) -> Self {
        if let Some(language) = LANGUAGES.iter().find(|language| has_extension(path, language.extensions)) {
            return match language.toolchain {
                Toolchain::Python => Python,
                Toolchain::UserCompiles => Uncompiled(language),
                Toolchain::UserRuns => Script,
                _ => Source(language),
            };
        }
        let inner = || path.with_extension("").extension().unwrap_or_default().to_ascii_lowercase();
        match KINDS.iter().find(|(_, extensions)| has_extension(path, extensions)) {
            // A browser saves a second download as `a.tar (1).gz`.
            Some((Gzip, _)) if inner().as_encoded_bytes().starts_with(b"tar") => TarGz,
            // PyTorch saves its weights under this name.
            Some((Tar, _)) if inner() == "pth" => Data,
            Some(&(kind, _)) => kind,
            None if path.extension().is_none() => Binary,
            None => Unknown,
        }
    }

    /// The language of a [`Source`].
    pub fn language(self) -> Option<&'static Language> {
        if let Source(language) = self { Some(language) } else { None }
    }

    /// Whether it is the text of a program, which may name further files.
    pub fn is_code(self) -> bool {
        matches!(self, Python | Notebook | Source(_) | Uncompiled(_) | Script | Header)
    }

    /// Whether its execute bit is to be believed. Copies from Windows drives mark every file as executable.
    pub fn may_be_executable(self) -> bool {
        match self {
            Source(language) => !language.is_compiled(),
            _ => matches!(self, Python | Uncompiled(_) | Script | Binary | Bytecode | SavedRun | Unknown),
        }
    }
}

/// Whether `path` has one of the `wanted` extensions, in any letter case.
pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|one| extension.eq_ignore_ascii_case(one)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_kind_in_any_letter_case() {
        let names = ["a.PY", "a.tar (1).gz", "a.csv.gz", "a.pth.tar", "a.TAR", "a.py.txt", "a", ".py", "a.x"];
        let kinds = [Python, TarGz, Gzip, Data, Tar, Text, Binary, Binary, Unknown];
        assert_eq!(names.map(|name| FileKind::of(name.as_ref())), kinds);
        assert_eq!(FileKind::of("a.C++".as_ref()).language().unwrap().name, "C++");
    }
}
