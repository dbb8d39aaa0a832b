//! A zip with a file for each line is refused, or gives students whose names differ.
#![no_main]

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use rps_lab::{Exercise, Grading, Settings};

libfuzzer_sys::fuzz_target!(|names: &str| {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for name in names.lines().collect::<BTreeSet<_>>() {
        zip.start_file(name, options).unwrap();
        zip.write_all(b"int main() {}").unwrap();
    }
    let bytes = zip.finish().unwrap().into_inner();
    if let Ok(grading) = Grading::from_bytes(Exercise::Judge, "class.zip", &bytes, &Settings::new()) {
        let students = grading.students();
        assert!(!students.is_empty());
        assert_eq!(students.iter().collect::<BTreeSet<_>>().len(), students.len(), "{students:?}");
    }
});
