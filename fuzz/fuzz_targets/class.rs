//! A zip with a file for each line is refused, or gives students whose names differ.
#![no_main]

use std::collections::BTreeSet;
use std::io::Write;

use rps_lab::{Exercise, Grading, Settings};

libfuzzer_sys::fuzz_target!(|names: &str| {
    let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
    let mut zip = zip::ZipWriter::new(file.as_file());
    let options = zip::write::SimpleFileOptions::default();
    for name in names.lines().collect::<BTreeSet<_>>() {
        zip.start_file(name, options).unwrap();
        zip.write_all(b"int main() {}").unwrap();
    }
    zip.finish().unwrap();
    if let Ok(grading) = Grading::new(Exercise::Judge, [file.path().to_str().unwrap()], &Settings::new()) {
        let students = grading.students();
        assert!(!students.is_empty());
        assert_eq!(students.iter().collect::<BTreeSet<_>>().len(), students.len(), "{students:?}");
    }
});
