//! An exercise file that reads gives a hand-out, a starter file in each language, and a students' copy that reads too.
#![no_main]

use rps_lab::ExerciseFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A path could lead to a file on this machine, which would then be built and run.
    if !text.contains(['/', '.', '\\'])
        && let Ok(exercise) = ExerciseFile::from_toml(text)
    {
        assert!(exercise.handout().starts_with("# "));
        for language in ["cpp", "c", "python", "java", "javascript"] {
            exercise.starter(language.parse().unwrap()).unwrap();
        }
        if let Ok(copy) = exercise.for_students(&rps_lab::Settings::new()) {
            ExerciseFile::from_toml(&copy).unwrap();
        }
    }
});
