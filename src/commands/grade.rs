//! The `grade` command: it finds the solutions, grades them and writes the feedback.

use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;

use super::{Command, Format, Output, output};
use crate::error::{Error, Result};
use crate::exercises::feedback::{feedback, prepare_feedback};
use crate::exercises::grade::{Exercise, Grade, Grading};
use crate::settings::Settings;
use crate::text::excerpt;

const EXERCISES: [(&str, Exercise); 3] =
    [("assignment", Exercise::Assignment), ("judge", Exercise::Judge), ("fcc", Exercise::Fcc)];

/// The options of the `grade` command. [`Grading`] gives more control over its steps.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct GradeSolutions {
    /// Which exercise the programs solve; fcc is freeCodeCamp's Rock Paper Scissors project
    #[cfg_attr(feature = "cli", arg(value_parser = EXERCISES.map(|(name, _)| name)))]
    pub exercise: String,
    /// Source files, executables, commands in quotes, folders of such files, or a class's zip or folder
    #[cfg_attr(feature = "cli", arg(value_name = "PROGRAM", required = true))]
    pub programs: Vec<String>,
    /// Write feedback in words to this folder, a file for each student
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub feedback: Option<PathBuf>,
    /// Allow other text around the answer, such as "Enter a case:"
    #[cfg_attr(feature = "cli", arg(long))]
    pub ignore_prompts: bool,
    /// Take each folder or zip as one student's submission, not as a class
    #[cfg_attr(feature = "cli", arg(long))]
    pub submission: bool,
    /// For fcc: how many times to run the test, each with its own seed [default: 20]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = crate::values::count))]
    pub runs: Option<u64>,
    /// For fcc: the RPS_game.py that every bot meets [default: the one beside each]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub game: Option<PathBuf>,
}

/// What the `grade` command finds.
#[derive(Debug)]
pub struct Graded {
    /// A grade for each solution.
    pub grades: Vec<Grade>,
    /// A failure to write feedback is held back until the marks have been shown, so that they are not lost too.
    feedback: Result<()>,
}

impl FromStr for Exercise {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = EXERCISES.into_iter().find_map(|(known, exercise)| (known == name).then_some(exercise));
        known.ok_or_else(|| {
            Error::input(format!("the exercise is `assignment`, `judge` or `fcc`, not `{}`", excerpt(name)))
        })
    }
}

impl Command for GradeSolutions {
    type Result = Graded;

    fn run(self, output: &Output, settings: &Settings) -> Result<Graded> {
        let exercise = self.exercise.parse()?;
        if exercise != Exercise::Fcc && (self.runs.is_some() || self.game.is_some()) {
            let message = "`runs` and `game` are only for `rps grade fcc`; leave them out";
            return Err(Error::input(message).about("runs").about("game"));
        }
        let mut grading = match self.submission {
            true => Grading::of_submissions(exercise, &self.programs, settings)?,
            false => Grading::new(exercise, &self.programs, settings)?,
        };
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
        let notes = match &self.feedback {
            Some(folder) => prepare_feedback(folder, &grading, &self.programs)?,
            None => Vec::new(),
        };
        // This comes after the feedback folder is made, since the marks may go there too.
        let programs = self.programs.iter().map(PathBuf::from);
        output.check(&Vec::from_iter(programs.chain(grading.files().iter().chain(&notes).cloned())), None)?;

        let grades = grading.ignore_prompts(self.ignore_prompts).run(settings)?;
        let feedback =
            notes.iter().zip(&grades).try_for_each(|(file, grade)| output::write(file, &feedback(grade)));
        Ok(Graded { grades, feedback })
    }

    fn conclude(Graded { grades, feedback }: &Graded) -> Result<bool> {
        feedback.clone().map(|()| grades.iter().all(|grade| grade.passed == grade.total))
    }
}
