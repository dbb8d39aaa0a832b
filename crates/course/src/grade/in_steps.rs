//! Grading in the web page: each student is examined in a worker, and the marks are then worked out together.
//!
//! The page's compiler, speed and limits are not the command's. A failure that they may explain gives no mark, until
//! the teacher says that it counts.

use std::collections::BTreeMap;
use std::path::Path;

use rps_lab_bots::calls::{Question, Value};
use rps_lab_bots::os::browser::{PageEnding, page_limit, take_doubts};
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_files::{FileKind, Language, first_bytes, has_shebang};
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::{Grading, Solution};
use crate::file::{Case, ExerciseFile, Expected};

/// What the page has found of one student's work.
#[derive(Serialize, Deserialize)]
pub struct ExaminedWork {
    /// In JSON that only the library reads.
    answers: String,
    /// Why the page gives no mark for a failure, which the command may well have too.
    doubt: Option<String>,
    /// For each part that could not be tested, the reason.
    unjudged: BTreeMap<String, String>,
    /// Whether the teacher has given 0 for all that failed or could not be tested.
    is_settled: bool,
}

impl Grading {
    /// Examines the solution at `place` among the [`solutions`](Self::solutions).
    pub fn examine_one(&self, place: usize, settings: &Settings) -> Result<ExaminedWork> {
        let (exercise, run) = (self.exercise_in_page()?, RunContext::new(settings));
        exercise.build_opponents(&run)?;
        let exercise = exercise.with_answers(settings)?;
        // Those so far are about the teacher's own files.
        take_doubts();
        let solution = &self.solutions()[place];
        let examiner = self.examiner(&exercise, run);
        let mut answers = match solution.origin().is_err() && solution.files_handed_in().any(is_runnable) {
            true => examiner.answers_after(page_limit("It has only an executable or a script."))?,
            false => examiner.answers_of(solution)?,
        };
        // Which file seems likeliest depends on the rest of the class, which may change.
        answers.file = answers.file.or(solution.file.clone());
        Ok(ExaminedWork {
            answers: serde_json::to_string(&answers).map_err(|cause| Error::system(cause.to_string()))?,
            doubt: doubt_about(&answers, &exercise)
                .or_else(|| doubt_about_width(solution, &answers, &exercise)),
            unjudged: answers.unjudged,
            is_settled: false,
        })
    }

    /// Has [`run`](Self::run) take these findings, by the place of each student's work, and examine nothing again.
    pub fn with_examined(mut self, examined: BTreeMap<String, ExaminedWork>) -> Result<Self> {
        for (place, work) in examined {
            let mut answers: Answers =
                serde_json::from_str(&work.answers).map_err(|cause| Error::system(cause.to_string()))?;
            if !work.is_settled {
                answers.unjudged = work.unjudged;
                for part in &self.exercise_in_page()?.parts {
                    answers.unjudged.extend(work.doubt.clone().map(|doubt| (part.name.clone(), doubt)));
                }
            }
            self.examined.insert(place, answers);
        }
        Ok(self)
    }

    fn exercise_in_page(&self) -> Result<&ExerciseFile> {
        self.exercise.as_ref().ok_or_else(|| Error::input("the page does not grade freeCodeCamp's project"))
    }
}

/// Whether the command could run the file as it is. The page's files have no permission bits to say so.
fn is_runnable(file: &Path) -> bool {
    has_shebang(file) || first_bytes(file).starts_with(b"\x7fELF")
}

/// A `long` has 32 bits in WebAssembly, and 64 on Linux.
fn doubt_about_width(solution: &Solution, answers: &Answers, exercise: &ExerciseFile) -> Option<String> {
    let is_wide = |value: &Value| matches!(value, Value::Integer(number) if i32::try_from(*number).is_err());
    let has_wide_value = |case: &Case| {
        matches!(&case.question, Question::Call { arguments, .. } if arguments.iter().any(is_wide))
            || matches!(&case.expected, Some(Expected::Returns(value)) if is_wide(value))
    };
    let is_c = FileKind::of(&solution.callable()?.main).language().is_some_and(Language::is_c_or_cpp);
    let mut cases = exercise.cases().zip(&answers.misses);
    (is_c && cases.any(|((_, case), miss)| miss.is_some() && has_wide_value(case)))
        .then(|| "it fails a case with a large number, and a `long` has only 32 bits in the page".into())
}

fn doubt_about(answers: &Answers, exercise: &ExerciseFile) -> Option<String> {
    let has_failed = answers.problem.is_none() && answers.misses.iter().any(Option::is_some);
    let programs = exercise.parts.iter().filter(|part| !part.is_function);
    let unbuilt =
        answers.problem.as_ref().or(programs.flat_map(|part| answers.missing.get(&part.name)).next());
    let not_built = |why| format!("the page's compiler refuses it, and GCC may not: {why}");
    take_doubts().into_iter().find_map(|doubt| match doubt.ending {
        // The compiler also refuses a trial call of a function that is not there, as GCC would.
        PageEnding::Refused => unbuilt.map(not_built),
        PageEnding::Unlinked => unbuilt.or(answers.missing.values().next()).map(not_built),
        PageEnding::Timeout => {
            has_failed.then(|| "it took too long in the page, which is slower than the rps command".into())
        }
        _ => has_failed.then(|| format!("it {}, and the page's own limits may be the cause", doubt.how)),
    })
}
