//! What the page's Code needs: a student's program, an exercise to share, and a class's feedback.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::time::Duration;

use rps_lab_bots::os::{CommandLine, Crash, Ending, RunLimits};
use rps_lab_bots::program::Program;
pub use rps_lab_bots::take_prints;
use rps_lab_bots::{CommandProgram, Origin, build};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::Round;
use rps_lab_core::settings::Settings;
use rps_lab_core::strategies::classic;
use rps_lab_course::feedback::{feedback, feedback_names};
use rps_lab_course::file::{ExerciseFile, Part, Requirement};
use rps_lab_course::grade::Grade;
use rps_lab_files::{is_python, name_of, read_source};
use rps_lab_runs::players::{Functions, Player};
use serde::Serialize;
use serde_json::json;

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

/// The files of an exercise for students, by name. The exercise itself is `main`.
///
/// They are written afresh, so they hold no hidden part, no comment, and none of the teacher's own solution.
pub fn without_secrets(exercise: &ExerciseFile, main: &str) -> Result<BTreeMap<String, String>> {
    // A string in JSON is a string in TOML too.
    let (mut files, mut text) = (BTreeMap::new(), format!("title = {}\n", json!(exercise.title)));
    if let Some(starter) = &exercise.starter {
        text += &format!("starter = {}\n", json!(name_of(starter)));
        files.insert(name_of(starter), read_source(starter)?);
    }
    if exercise.parts.iter().all(|part| part.is_hidden || part.marks == 0.0) {
        return Err(Error::input("Every part that has marks is hidden, so a link would hold nothing."));
    }
    for part in exercise.parts.iter().filter(|part| !part.is_hidden) {
        let requirement = match &part.requirement {
            Requirement::ScoreRound => "like = \"score_round\"".into(),
            Requirement::Classic(rule) => {
                let is_it = |entry: &&(_, classic::Rule)| {
                    rps_lab_core::game::Outcome::ALL.map(entry.1)
                        == rps_lab_core::game::Outcome::ALL.map(rule)
                };
                format!("like = {}", json!(classic::ALL.iter().find(is_it).map(|entry| entry.0)))
            }
            Requirement::Table(moves) => {
                let rules = Round::all().map(|last| format!("{}={}", last.letters(), moves[last.index()]));
                format!("like = \"react:{}\"", rules.join(","))
            }
            Requirement::Score { opponents, at_least } => {
                let forms =
                    Result::<Vec<_>>::from_iter(opponents.iter().map(|one| form_of(one, &mut files)))?;
                format!("against = {}\nat_least = {at_least}", json!(forms))
            }
        };
        let Part { function, marks, is_all_or_nothing, .. } = part;
        text += &format!(
            "\n[[parts]]\nfunction = \"{function}\"\n{requirement}\nmarks = {marks}\nall_or_nothing = {is_all_or_nothing}\n"
        );
        text.extend(
            part.description.iter().map(|description| format!("description = {}\n", json!(description))),
        );
    }
    files.insert(main.into(), text);
    Ok(files)
}

/// A built-in goes by its name, and any other opponent as a strategy file, which is added to `files`.
fn form_of(opponent: &Player, files: &mut BTreeMap<String, String>) -> Result<String> {
    if !opponent.form().contains('/') {
        return Ok(opponent.form().into());
    }
    let name = opponent.name();
    let no_table = |_| {
        Error::input(format!(
            "A link cannot hold the opponent {name}, because it is code and no fixed table."
        ))
    };
    let file = format!("{}.toml", feedback_names(&[name])[0].trim_end_matches(".txt"));
    files.insert(file.clone(), opponent.machine().map_err(no_table)?.to_toml());
    Ok(file)
}

/// A zip with a file of feedback for each student.
pub fn feedback_zip(grades: &[Grade]) -> std::io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let names = feedback_names(&Vec::from_iter(grades.iter().map(|grade| &grade.student)));
    for (name, grade) in names.into_iter().zip(grades) {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(feedback(grade).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
