//! An exercise file that reads gives a hand-out and a starter file in each language.
#![no_main]

use rps_lab::ExerciseFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A path could lead to a file on this machine, which would then be built and run.
    if !text.contains(['/', '.', '\\'])
        && let Ok(exercise) = ExerciseFile::from_toml(text)
    {
        assert!(exercise.handout().starts_with("# "));
        for language in ["cpp", "c", "python", "java"] {
            exercise.starter(language.parse().unwrap()).unwrap();
        }
    }
});
