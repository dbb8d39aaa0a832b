//! Finds out what the files are that the user has chosen or dropped.

use std::path::Path;

use rps_lab::LeftOut;
use rps_lab::page::{Class, FileKind, ListedStudent, with_plain_marks};
use serde::Serialize;
use toml_edit::visit::Visit;
use toml_edit::{DocumentMut, Formatted};

use crate::Result;

/// The page takes what is written to this folder as part of the answer.
const OUTPUT_FOLDER: &str = "/output";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenedFolder {
    /// Whether the command would read the folder as a class.
    is_class: bool,
    files: Vec<TextFile>,
}

#[derive(Serialize)]
struct TextFile {
    /// Its path in the folder.
    name: String,
    text: String,
    kind: UploadKind,
    /// For an exercise, the strings in it that may be paths into other folders.
    paths: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum UploadKind {
    Exercise,
    Strategy,
    Code,
    Other,
}

/// The students in one download.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassDownload {
    students: Vec<ListedStudent>,
    /// The files that belong to no student.
    left_out: Vec<LeftOut>,
    /// How the download was read.
    summary: Option<String>,
}

struct PathsInText(Vec<String>);

impl Visit<'_> for PathsInText {
    fn visit_string(&mut self, text: &Formatted<String>) {
        self.0.extend(text.value().contains('/').then(|| text.value().clone()));
    }
}

/// Reads every file in or below `folder` as text.
pub fn open(folder: &Path) -> Result<OpenedFolder> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push(read(&path, path.strip_prefix(folder)?)?);
        }
    }
    Ok(OpenedFolder { is_class: Class::open(folder).is_ok_and(|class| class.is_some()), files })
}

fn read(path: &Path, name: &Path) -> Result<TextFile> {
    let text = rps_lab::decode_text(&std::fs::read(path)?).into_owned();
    let (mut paths, inner) = (PathsInText(Vec::new()), path.with_extension(""));
    // Notepad saves `p.cpp` as `p.cpp.txt`.
    let kind = match FileKind::of(if FileKind::of(path) == FileKind::Text { &inner } else { path }) {
        _ if text.contains('\0') => UploadKind::Other,
        kind if kind.is_code() => UploadKind::Code,
        FileKind::Strategy | FileKind::Binary => match with_plain_marks(&text).parse::<DocumentMut>() {
            Ok(document) if document.iter().any(|(key, _)| key.eq_ignore_ascii_case("parts")) => {
                paths.visit_document(&document);
                UploadKind::Exercise
            }
            _ => UploadKind::Strategy,
        },
        _ => UploadKind::Other,
    };
    Ok(TextFile { name: name.to_string_lossy().into(), text, kind, paths: paths.0 })
}

/// With `is_one`, all that is at `path` is one student's.
pub fn students(path: &Path, is_one: bool) -> Result<ClassDownload> {
    let class = if is_one { Class::of_one(path) } else { Class::of_download(path) }?;
    let students = class.listed(OUTPUT_FOLDER.as_ref())?;
    Ok(ClassDownload { students, left_out: class.left_out, summary: class.summary })
}
