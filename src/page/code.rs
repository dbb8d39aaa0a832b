//! What the page's Code needs: a student's program, an exercise to share, and a class's marks and feedback.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rps_lab_bots::os::{CommandLine, Crash, Ending, RunLimits};
use rps_lab_bots::program::Program;
pub use rps_lab_bots::take_prints;
use rps_lab_bots::{CommandProgram, Origin, build};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::feedback::feedback;
use rps_lab_course::feedback_folder::{feedback_names, zipped};
use rps_lab_course::file::ExerciseFile;
pub use rps_lab_course::grade::ExaminedWork;
use rps_lab_course::grade::Grade;
use rps_lab_files::{is_python, name_of, read_source};
use rps_lab_runs::players::Functions;
use serde::Serialize;
use serde_json::json;
use walkdir::WalkDir;

use crate::commands::{Format, GradeSolutions, Graded, Output};

const RUN_LIMITS: RunLimits = RunLimits { time: Duration::from_secs(3), most_output: 64 << 10 };

/// One run of a student's whole program.
#[derive(Serialize)]
pub struct ProgramRun {
    printed: String,
    problem: Option<String>,
}

/// What the page shows of an exercise.
#[derive(Serialize)]
pub struct ExerciseOutline {
    title: String,
    /// The name of the teacher's own starter file.
    starter: Option<String>,
}

/// The functions of the file that can play.
pub fn strategies(file: &Path) -> Vec<String> {
    Functions::read(file)
        .map_or(Vec::new(), |found| found.strategies().into_iter().map(String::from).collect())
}

/// Runs the whole program on `input`.
pub fn run_program(file: &Path, input: &str) -> Result<ProgramRun> {
    let (origin, run) = (Origin::of_file(file), RunContext::new(&Settings::new()));
    let program = match is_python(file) {
        true => CommandProgram::of_command(
            CommandLine { program: "python".into(), arguments: vec![origin.main.clone().into()] },
            origin,
        ),
        false => build(&origin, &run)?,
    };
    let output = program.run(input, RUN_LIMITS, &run)?;
    let problem = match output.ending {
        Ending::Success => None,
        Ending::Crash(Crash::Trapped, _) => Some(rps_lab_bots::MISSING_RETURN.into()),
        Ending::Failure(how) | Ending::Crash(_, how) => Some(how),
        Ending::TimedOut => {
            Some(format!("was stopped after {:?}, so it may have a loop that never ends", RUN_LIMITS.time))
        }
        Ending::Flood => Some("was stopped, because it printed too much".into()),
    };
    let problem = problem.map(|how| format!("Your program {how}."));
    Ok(ProgramRun { printed: output.stdout + &output.stderr, problem })
}

/// What the page shows of `exercise`.
pub fn describe(exercise: &ExerciseFile) -> ExerciseOutline {
    ExerciseOutline { title: exercise.title.clone(), starter: exercise.starter.as_deref().map(name_of) }
}

/// The files of an exercise for students, by name. The students' copy of the exercise itself is `main`.
pub fn without_secrets(exercise: &ExerciseFile, main: &str) -> Result<BTreeMap<String, String>> {
    if exercise.parts.iter().all(|part| part.is_hidden || part.marks == 0.0) {
        return Err(Error::input("Every part that has marks is hidden, so a link would hold nothing."));
    }
    let (mut files, mut text) = (BTreeMap::new(), exercise.for_students(&Settings::new())?);
    // The page makes each student's first file from the link, so the link needs the teacher's starter file too.
    if let Some(starter) = &exercise.starter {
        // A string in JSON is a string in TOML too.
        text.insert_str(0, &format!("starter = {}\n", json!(name_of(starter))));
        files.insert(name_of(starter), read_source(starter)?);
    }
    files.insert(main.into(), text);
    Ok(files)
}

/// Examines the work of the student at `place` in the class.
pub fn examine(options: &GradeSolutions, place: usize, settings: &Settings) -> Result<ExaminedWork> {
    options.find_solutions(Format::Table, settings)?.examine_one(place, settings)
}

/// What `rps grade` gives, for a class whose work has been examined.
pub fn grade(
    options: &GradeSolutions,
    examined: BTreeMap<String, ExaminedWork>,
    settings: &Settings,
) -> Result<Graded> {
    let grading = options.find_solutions(Format::Table, settings)?.with_examined(examined)?;
    options.grade(grading, &Output::default(), settings)
}

/// A zip with a file of feedback for each student.
pub fn feedback_zip(grades: &[Grade]) -> std::io::Result<Vec<u8>> {
    let names = feedback_names(&Vec::from_iter(grades.iter().map(|grade| &grade.student)));
    zipped(names.into_iter().zip(grades.iter().map(|grade| feedback(grade).into_bytes())))
}

/// A zip of all the files in `folder`.
pub fn folder_zip(folder: &Path) -> std::io::Result<Vec<u8>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if let (true, Ok(inner)) = (path.is_file(), path.strip_prefix(folder)) {
            files.push((inner.display().to_string(), std::fs::read(&path)?));
        }
    }
    zipped(files)
}
