//! The `grade` command: it finds the solutions, grades them and writes the feedback.

use std::path::PathBuf;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::feedback::{feedback, moodle_zip, prepare_feedback};
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::grade::{Exercise, Grade, Grading};
use rps_lab_course::gradebook::Gradebook;
use rps_lab_files::FileKind;
use serde::Deserialize;

use super::{Command, Format, Output};

/// The name of the zip for Moodle, which is written in the feedback folder.
const MOODLE_ZIP: &str = "moodle.zip";

/// The options of the `grade` command. [`Grading`] gives more control over its steps.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct GradeSolutions {
    /// assignment, judge, fcc (freeCodeCamp's Rock Paper Scissors project), or your own exercise file
    pub exercise: String,
    /// Source files, executables, commands in quotes, folders of such files, or a class's zip or folder
    #[cfg_attr(feature = "cli", arg(value_name = "PROGRAM", required = true))]
    pub programs: Vec<String>,
    /// Write feedback in words to this folder, a file for each student
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub feedback: Option<PathBuf>,
    /// Count only direct calls; without this, a function of `assignment` that cannot be called is tested through
    /// `main`
    #[cfg_attr(feature = "cli", arg(long))]
    pub functions: bool,
    /// A gradebook exported from Canvas, Moodle or D2L; print it with the marks filled in, in place of the
    /// table
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for the marks, if it has several
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub column: Option<String>,
    /// Save each student's result in this file, so that the next run grades only new or changed work
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub save: Option<PathBuf>,
    /// Allow other text around the answer, such as "Enter a case:"
    #[cfg_attr(feature = "cli", arg(long))]
    pub ignore_prompts: bool,
    /// Take each folder or zip as one student's submission, not as a class
    #[cfg_attr(feature = "cli", arg(long))]
    pub submission: bool,
    /// For fcc: how many times to run the test, each with its own seed [default: 20]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = rps_lab_core::values::count))]
    pub runs: Option<u64>,
    /// For fcc: the RPS_game.py to test every bot against [default: the one in each bot's folder]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub game: Option<PathBuf>,
}

/// What the `grade` command finds.
#[derive(Debug)]
pub struct Graded {
    /// A grade for each solution.
    pub grades: Vec<Grade>,
    /// The text of the gradebook with the marks filled in, if one was given.
    pub gradebook: Option<String>,
    /// A failure to write feedback is held back until the marks have been shown, so that they are not lost too.
    feedback: Result<()>,
}

/// A built-in exercise, or else an exercise file. `None` is freeCodeCamp's project.
pub(super) fn exercise_named(name: &str) -> Result<Option<ExerciseFile>> {
    match name.parse::<Exercise>() {
        Err(_) if FileKind::of(name.as_ref()) == FileKind::Strategy => ExerciseFile::read(name).map(Some),
        builtin => builtin.map(Exercise::file),
    }
}

impl Command for GradeSolutions {
    type Result = Graded;

    fn run(self, output: &Output, settings: &Settings) -> Result<Graded> {
        let mut exercise = exercise_named(&self.exercise)?;
        if self.functions && !exercise.iter().flat_map(|file| &file.parts).any(|part| part.is_function) {
            let message = "`functions` is only for an exercise that has functions, such as `assignment`";
            return Err(Error::input(message).about("functions"));
        } else if self.column.is_some() && self.gradebook.is_none() {
            return Err(Error::input("`column` needs `gradebook` too").about("column").about("gradebook"));
        }
        if exercise.is_some() && (self.runs.is_some() || self.game.is_some()) {
            let message = "`runs` and `game` are only for `rps grade fcc`; leave them out";
            return Err(Error::input(message).about("runs").about("game"));
        }
        exercise.iter_mut().for_each(|file| file.is_through_main &= !self.functions);
        let grading = Grading::empty(exercise);
        let mut grading = match self.submission {
            true => grading.with_submissions(&self.programs, settings)?,
            false => grading.with_programs(&self.programs, settings)?,
        };
        if let Some(file) = &self.save {
            grading = grading.save(file);
        }
        if let Some(runs) = self.runs {
            grading = grading.runs(runs);
        }
        if let Some(game) = self.game {
            grading = grading.game(game);
        }
        let count = grading.students().len();
        if output.format == Format::Gradescope && count != 1 {
            let message = format!(
                "`format` gradescope is for one submission, and there are {count}; \
                 name one, or add `submission` if these files are all one student's"
            );
            return Err(Error::input(message).about("format").about("submission"));
        }
        let read =
            |file: &PathBuf| Gradebook::read(file, self.column.as_deref(), grading.solutions(), settings);
        let gradebook = self.gradebook.as_ref().map(read).transpose()?;
        let notes = match &self.feedback {
            Some(folder) => prepare_feedback(folder, &grading)?,
            None => Vec::new(),
        };
        let is_from_moodle =
            grading.solutions().iter().any(|solution| solution.label.feedback_name.is_some());
        let zip = self
            .feedback
            .as_ref()
            .filter(|_| is_from_moodle && gradebook.is_some())
            .map(|folder| folder.join(MOODLE_ZIP));
        // This comes after the feedback folder is made, since the marks may go there too.
        output.check_saving(&notes, self.save.as_deref())?;

        let grading = grading.ignore_prompts(self.ignore_prompts);
        let grades = grading.run(settings)?;
        let write_note = |(file, grade): (&PathBuf, &Grade)| {
            output.write(file, |out| out.write_all(feedback(grade).as_bytes()))
        };
        let mut feedback = notes.iter().zip(&grades).try_for_each(write_note);
        if let Some(file) = zip {
            feedback =
                feedback.and(output.write(&file, |out| out.write_all(&moodle_zip(&grading, &grades)?)));
        }
        Ok(Graded { gradebook: gradebook.map(|book| book.filled(&grades)), grades, feedback })
    }

    fn conclude(Graded { grades, feedback, .. }: &Graded) -> Result<bool> {
        feedback
            .clone()
            .map(|()| grades.iter().all(|grade| grade.passed == grade.total && grade.unjudged.is_none()))
    }
}
