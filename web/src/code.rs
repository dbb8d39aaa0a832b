//! The requests about code: an exercise's starter file, checking and running a solution, and grading a class.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use rps_lab::commands::{Check, Command, GradeSolutions, Output, SolutionCheck, Starter};
use rps_lab::page::code::{self, ExaminedWork};
use rps_lab::report::{Format, Report};
use rps_lab::{Checkup, Exercise, ExerciseFile, Grade, Settings};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Result;
use crate::protocol::Entry;

/// The cases run one after another here, and a student is waiting, so this is less than the command allows.
const TIME_FOR_A_CASE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "kind", content = "question", rename_all = "lowercase")]
pub enum CodeRequest {
    Starter { exercise: String, language: String },
    Share { exercise: String },
    Check { exercise: String, file: String },
    Run { file: String, input: String },
    Build { entry: Entry },
    Test { options: GradeSolutions, student: usize },
    Grade { options: GradeSolutions, examined: BTreeMap<String, ExaminedWork> },
}

#[derive(Serialize)]
pub struct StarterFile {
    text: String,
    about: Option<code::ExerciseOutline>,
}

/// What `rps check` says of a solution, and what the page adds to that.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    checkup: Checkup,
    solution: SolutionCheck,
    is_beyond_the_page: bool,
    /// Each call or input on which the code printed, with what it printed.
    prints: Vec<(String, String)>,
    /// The functions that can play.
    strategies: Vec<String>,
}

#[derive(Serialize)]
pub struct Marks {
    marks: Vec<StudentMark>,
    ungraded: Vec<UnmarkedStudent>,
    csv: String,
    gradebook: Option<String>,
    /// The bytes of a zip.
    feedback: Vec<u8>,
    moodle: Option<Vec<u8>>,
    warnings: Vec<String>,
    /// The page of 1.2 stored marks without these three.
    notes: Option<Vec<String>>,
    /// A web page about the class.
    report: Option<String>,
    /// The bytes of a zip.
    sources: Option<Vec<u8>>,
}

/// A student whose work the page could not judge.
#[derive(Serialize)]
struct UnmarkedStudent {
    name: String,
    reason: String,
    /// Where their work was in the download. The page of 1.2 stored marks without it.
    place: Option<String>,
}

#[derive(Serialize)]
struct StudentMark {
    student: String,
    /// `None` if the work could not be judged, and until the parts that are marked by hand have their marks.
    mark: Option<f64>,
    problem: Option<String>,
    /// The parts that are not right.
    wrong: Vec<String>,
}

pub fn starter(exercise: &str, language: &str) -> Result<StarterFile> {
    let options = Starter::deserialize(json!({ "exercise": exercise, "language": language }))?;
    let file = exercise
        .parse()
        .map_or_else(|_| ExerciseFile::read(exercise).map(Some), |builtin| Ok(Exercise::file(builtin)))?;
    let about = file.as_ref().map(code::describe);
    Ok(StarterFile { text: options.run(&Output::default(), &Settings::new())?.text, about })
}

pub fn share(exercise: &str) -> Result<BTreeMap<String, String>> {
    let name = Path::new(exercise).file_name().unwrap_or_default().to_string_lossy();
    Ok(code::without_secrets(&ExerciseFile::read(exercise)?, &name)?)
}

pub fn check(exercise: &str, file: &str, settings: Settings) -> Result<Checked> {
    let mut options = Check::default();
    (options.players, options.exercise) = (vec![file.into()], Some(exercise.into()));
    let mut checkup = options.run(&Output::default(), &settings.move_time(TIME_FOR_A_CASE))?.remove(0);
    let solution = checkup.solution.take().ok_or("The file was not read as a solution.")?;
    Ok(Checked {
        checkup,
        is_beyond_the_page: solution.grade.problem.is_some() && could_not_be_judged(&solution.grade),
        solution,
        prints: code::take_prints(),
        strategies: code::strategies(file.as_ref()),
    })
}

fn could_not_be_judged(grade: &Grade) -> bool {
    grade.unjudged.is_some() && !grade.waits_for_teacher()
}

pub fn grade(
    options: &GradeSolutions,
    examined: BTreeMap<String, ExaminedWork>,
    settings: Settings,
) -> Result<Marks> {
    let [(warn, warnings), (note, notes)] = [mpsc::channel(), mpsc::channel()];
    let settings = settings
        .on_warning(move |warning| drop(warn.send(warning.to_owned())))
        .on_note(move |text| drop(note.send(text.to_owned())));
    let moodle = options.feedback.as_ref().map(|folder| folder.join("moodle.zip"));
    let mut graded = code::grade(options, examined, &settings)?;
    let report = graded.text(Format::Html);
    let unmarked = |grade: &Grade| UnmarkedStudent {
        name: grade.student.clone(),
        reason: grade.unjudged.clone().unwrap_or_default(),
        place: Some(grade.program.clone()),
    };
    let ungraded =
        Vec::from_iter(graded.grades.iter().filter(|grade| could_not_be_judged(grade)).map(unmarked));
    let gradebook = graded.gradebook.take();
    let row = |grade: &Grade| {
        let wrong = grade.functions.iter().filter(|one| one.passed < one.total).map(|one| one.name.clone());
        StudentMark {
            student: grade.student.clone(),
            mark: grade.unjudged.is_none().then_some(grade.mark),
            problem: grade.problem.clone(),
            wrong: Vec::from_iter(wrong),
        }
    };
    Ok(Marks {
        marks: Vec::from_iter(graded.grades.iter().map(row)),
        ungraded,
        csv: graded.text(Format::Csv).unwrap_or_default(),
        gradebook,
        feedback: code::feedback_zip(&graded.grades)?,
        moodle: moodle.and_then(|file| std::fs::read(file).ok()),
        warnings: Vec::from_iter(warnings.try_iter()),
        notes: Some(Vec::from_iter(notes.try_iter())),
        report,
        sources: options.sources.as_deref().map(code::folder_zip).transpose()?,
    })
}
