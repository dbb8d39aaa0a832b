//! The requests about code: an exercise's starter file, checking and running a solution, and grading a class.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use rps_lab::commands::{Check, Command, GradeSolutions, Output, Starter};
use rps_lab::page::code;
use rps_lab::report::{Format, Report};
use rps_lab::{ExerciseFile, Settings};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;

/// The cases run one after another here, and a student is waiting, so this is less than the command allows.
const TIME_FOR_A_CASE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "kind", content = "question", rename_all = "lowercase")]
pub enum CodeRequest {
    Starter { exercise: String, language: String },
    Share { exercise: String },
    Check { exercise: String, file: String },
    Run { file: String, input: String },
    Grade(GradeSolutions),
}

pub fn respond(request: CodeRequest, settings: Settings) -> Result<Value> {
    match request {
        CodeRequest::Starter { exercise, language } => starter(&exercise, &language),
        CodeRequest::Share { exercise } => share(&exercise),
        CodeRequest::Check { exercise, file } => check(&exercise, &file, settings),
        CodeRequest::Run { file, input } => Ok(code::run_program(file.as_ref(), &input)?),
        CodeRequest::Grade(options) => grade(options, settings),
    }
}

/// Returns `None` for the judge exercise, which has no functions.
fn exercise_file(exercise: &str) -> Result<Option<ExerciseFile>> {
    Ok(match exercise {
        "judge" => None,
        "assignment" => Some(ExerciseFile::assignment()),
        path => Some(ExerciseFile::read(path)?),
    })
}

fn starter(exercise: &str, language: &str) -> Result<Value> {
    let options = Starter::deserialize(json!({ "exercise": exercise, "language": language }))?;
    let about = exercise_file(exercise)?.as_ref().map(code::describe);
    Ok(json!({ "text": options.run(&Output::default(), &Settings::new())?.text, "about": about }))
}

fn share(exercise: &str) -> Result<Value> {
    let name = Path::new(exercise).file_name().unwrap_or_default().to_string_lossy();
    Ok(json!(code::without_secrets(&ExerciseFile::read(exercise)?, &name)?))
}

fn check(exercise: &str, file: &str, settings: Settings) -> Result<Value> {
    let mut options = Check::default();
    (options.players, options.exercise) = (vec![file.into()], Some(exercise.into()));
    let checkup = options.run(&Output::default(), &settings.move_time(TIME_FOR_A_CASE))?.remove(0);
    let is_beyond = checkup.solution.as_ref().is_some_and(|solution| code::is_ungraded(&solution.grade));
    Ok(json!({
        "checkup": checkup,
        "isBeyondThePage": is_beyond,
        "prints": code::take_prints(),
        "strategies": code::strategies(file.as_ref()),
    }))
}

fn grade(options: GradeSolutions, settings: Settings) -> Result<Value> {
    let (sender, remarks) = mpsc::channel();
    let settings = settings.on_warning(move |warning| drop(sender.send(warning.to_owned())));
    let moodle = options.feedback.as_ref().map(|folder| folder.join("moodle.zip"));
    let mut graded = options.run(&Output::default(), &settings)?;
    let ungraded = graded.grades.extract_if(.., |grade| code::is_ungraded(grade));
    let ungraded =
        Vec::from_iter(ungraded.map(|grade| json!({ "name": grade.student, "reason": grade.problem })));
    let gradebook = graded.gradebook.take();
    let row = |grade: &rps_lab::Grade| {
        let wrong = grade.functions.iter().filter(|one| one.passed < one.total).map(|one| one.name);
        json!({ "student": grade.student, "mark": grade.mark, "problem": grade.problem, "wrong": Vec::from_iter(wrong) })
    };
    Ok(json!({
        "marks": Vec::from_iter(graded.grades.iter().map(row)),
        "ungraded": ungraded,
        "csv": graded.text(Format::Csv),
        "gradebook": gradebook,
        "feedback": code::feedback_zip(&graded.grades)?,
        "moodle": moodle.and_then(|file| std::fs::read(file).ok()),
        "warnings": Vec::from_iter(remarks.try_iter()),
    }))
}
