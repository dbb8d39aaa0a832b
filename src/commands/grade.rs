//! The `grade` command: it finds the solutions, grades them and writes the feedback.

use std::path::PathBuf;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_course::feedback_folder::FeedbackFolder;
use rps_lab_course::file::ExerciseFile;
use rps_lab_course::grade::{Exercise, Grade, Grading};
use rps_lab_course::gradebook::Gradebook;
use rps_lab_course::sources_folder::write_sources;
use rps_lab_files::FileKind;
use serde::Deserialize;

use super::{Command, Format, Output};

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
    /// A gradebook exported from Canvas, Moodle, D2L or Blackboard; print it with the marks filled in, in place of the
    /// table
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for the marks, if it has several
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub column: Option<String>,
    /// Also fill the gradebook's cells that hold another mark; an excused student's always stays
    #[cfg_attr(feature = "cli", arg(long))]
    pub replace_marks: bool,
    /// A table of students and their groups, such as Canvas exports; each member gets the group's mark
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub groups: Option<PathBuf>,
    /// A table of your own marks, with the columns student, part, marks and comment
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub adjustments: Option<PathBuf>,
    /// Copy each student's source files to a folder of their own in this folder, for JPlag or MOSS
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub sources: Option<PathBuf>,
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
        self.grade(self.find_solutions(output.format, settings)?, output, settings)
    }

    fn conclude(Graded { grades, feedback, .. }: &Graded) -> Result<bool> {
        feedback
            .clone()
            .map(|()| grades.iter().all(|grade| grade.passed == grade.total && grade.unjudged.is_none()))
    }
}

impl GradeSolutions {
    pub(crate) fn grade(&self, mut grading: Grading, output: &Output, settings: &Settings) -> Result<Graded> {
        if let Some(file) = &self.groups {
            grading = grading.groups(file, settings)?;
        }
        let read = |file: &PathBuf| Gradebook::read(file, self.column.as_deref(), &mut grading, settings);
        let gradebook = self.gradebook.as_ref().map(read).transpose()?;
        if let Some(file) = &self.adjustments {
            grading = grading.adjustments(file)?;
        }
        let notes =
            self.feedback.as_ref().map(|folder| FeedbackFolder::prepare(folder, &grading)).transpose()?;
        // This comes after the feedback folder is made, since the marks may go there too.
        output.check_saving(notes.iter().flat_map(|notes| &notes.files), self.save.as_deref())?;
        self.sources.iter().try_for_each(|folder| write_sources(folder, &grading, &output.writer))?;

        let grades = grading.run(settings)?;
        let feedback = notes.iter().try_for_each(|notes| {
            notes.write(&grades, &output.writer, settings)?;
            gradebook
                .iter()
                .try_for_each(|_| notes.add_moodle_zip(&grading, &grades, &output.writer, settings))
        });
        let gradebook = gradebook.map(|book| book.filled(&grades, self.replace_marks, settings));
        Ok(Graded { grades, gradebook, feedback })
    }

    pub(crate) fn find_solutions(&self, format: Format, settings: &Settings) -> Result<Grading> {
        let mut exercise = exercise_named(&self.exercise)?;
        self.check_options(exercise.as_ref())?;
        exercise.iter_mut().for_each(|file| file.is_through_main &= !self.functions);
        let grading = Grading::empty(exercise).ignore_prompts(self.ignore_prompts);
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
        if let Some(game) = &self.game {
            grading = grading.game(game);
        }
        let count = grading.students().len();
        if format == Format::Gradescope && count != 1 {
            let message = format!(
                "`format` gradescope is for one submission, and there are {count}; \
                 name one, or add `submission` if these files are all one student's"
            );
            return Err(Error::input(message).about("format").about("submission"));
        }
        Ok(grading)
    }

    fn check_options(&self, exercise: Option<&ExerciseFile>) -> Result<()> {
        if self.functions && !exercise.iter().flat_map(|file| &file.parts).any(|part| part.is_function) {
            let message = "`functions` is only for an exercise that has functions, such as `assignment`";
            return Err(Error::input(message).about("functions"));
        }
        for (option, is_given) in [("column", self.column.is_some()), ("replace_marks", self.replace_marks)] {
            if is_given && self.gradebook.is_none() {
                return Err(Error::input(format!("`{option}` needs `gradebook` too"))
                    .about(option)
                    .about("gradebook"));
            }
        }
        if exercise.is_some() && (self.runs.is_some() || self.game.is_some()) {
            let message = "`runs` and `game` are only for `rps grade fcc`; leave them out";
            return Err(Error::input(message).about("runs").about("game"));
        }
        Ok(())
    }
}
