//! A table is refused as a gradebook, as groups and as adjustments, or gives marks that are numbers from 0 up.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use rps_lab::fuzz::Gradebook;
use rps_lab::{Exercise, Grade, Grading, Settings};

/// A download from Moodle. It has no code, so no program is started.
static CLASS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for student in ["Ann Lee_101", "Bo Chen_102"] {
        let name = format!("{student}_assignsubmission_file_essay.pdf");
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"%PDF").unwrap();
    }
    zip.finish().unwrap().into_inner()
});

fn graded(grading: Grading, settings: &Settings) -> Vec<Grade> {
    let grades = grading.run(settings).unwrap();
    for grade in grades.iter().filter(|grade| grade.unjudged.is_none()) {
        assert!(grade.mark.is_finite() && grade.mark >= 0.0, "{}", grade.mark);
    }
    grades
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((kind, table)) = bytes.split_first() else { return };
    let file = std::env::temp_dir().join(format!("rps-fuzz-{}.csv", std::process::id()));
    std::fs::write(&file, table).unwrap();
    let settings = Settings::new().jobs(1);
    let mut class = Grading::from_bytes(Exercise::Judge, "class.zip", &CLASS, &settings).unwrap();
    match kind % 3 {
        0 => drop(class.groups(&file, &settings).map(|class| graded(class, &settings))),
        1 => drop(class.adjustments(&file).map(|class| graded(class, &settings))),
        _ => {
            if let Ok(gradebook) = Gradebook::read(&file, None, &mut class, &settings) {
                assert!(!gradebook.filled(&graded(class, &settings), true, &settings).is_empty());
            }
        }
    }
    std::fs::remove_file(file).unwrap();
});
