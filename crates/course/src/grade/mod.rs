//! Runs other people's solutions to the exercises on every input.

mod answers;
mod attempt;
mod cases;
mod examine;
mod fcc;
mod functions;
mod main_file;
mod marks;
mod pattern;
mod prompts;
mod run;
mod saved;
mod score;
mod solutions;
mod timeout;

use std::path::{Path, PathBuf};

pub use cases::Exercise;
pub use fcc::run::{PERCENT_NEEDED, shown_win_rate};
pub use fcc::summary::{FccOpponent, FccTest};
pub use marks::{Failure, FunctionGrade, Grade};
use rps_lab_core::error::Result;
use rps_lab_core::settings::Settings;
use rps_lab_files::class::Class;
use rps_lab_runs::players::count_as_inputs;
pub use score::{expected_score, shown_score};
use solutions::Solutions;
pub use solutions::{Solution, SourceFiles};

use super::file::{ExerciseFile, Part};

/// Grades each of `programs`: a source file, an executable, a command, a folder of such files, or a class.
///
/// [`Grading`] has more options.
///
/// ```
/// use rps_lab::{Exercise, Settings};
///
/// // Always answering 0 is right for the three ties.
/// let grades = rps_lab::grade(Exercise::Assignment, ["echo 0"], &Settings::new())?;
/// assert_eq!((grades[0].passed, grades[0].total), (3, 171));
/// # Ok::<(), rps_lab::Error>(())
/// ```
pub fn grade(
    exercise: Exercise,
    programs: impl IntoIterator<Item = impl AsRef<str>>,
    settings: &Settings,
) -> Result<Vec<Grade>> {
    Grading::new(exercise, programs, settings)?.run(settings)
}

/// Solutions that have been found, and are yet to be built and graded.
///
/// ```
/// use rps_lab::{Exercise, Grading, Settings, report};
///
/// let settings = Settings::new();
/// let grading = Grading::new(Exercise::Assignment, ["echo The answer is 0"], &settings)?;
/// let grades = grading.ignore_prompts(true).run(&settings)?;
/// assert_eq!(grades[0].mark, 8.33); // a third of one function in four
/// assert!(report::feedback(&grades[0]).contains("score_round: 3 of 9"));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Grading {
    exercise: Exercise,
    /// The exercise's parts; `None` for the judge and for freeCodeCamp's project.
    file: Option<ExerciseFile>,
    calls_functions: bool,
    save: Option<PathBuf>,
    solutions: Solutions,
    ignores_prompts: bool,
    fcc: fcc::grading::FccOptions,
}

impl Grading {
    /// `programs` are as for [`grade`]. Files that are left out are reported as warnings through `settings`.
    pub fn new(
        exercise: Exercise,
        programs: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        Self::empty(exercise, None).with_programs(programs, settings)
    }

    /// Calls each of the exercise's functions directly, whatever a solution's `main` does.
    pub fn of_functions(
        exercise: ExerciseFile,
        programs: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        Self::empty(Exercise::Assignment, Some(exercise)).with_programs(programs, settings)
    }

    /// A class's zip that is held in memory, or any other file as one student's submission.
    ///
    /// `name` is the file's name. It is unpacked in a temporary folder.
    pub fn from_bytes(exercise: Exercise, name: &str, bytes: &[u8], settings: &Settings) -> Result<Self> {
        let mut grading = Self::empty(exercise, None);
        grading.solutions.add_class(name.as_ref(), &Class::from_bytes(name, bytes)?, settings);
        Ok(grading)
    }

    /// A grading with no solutions yet. If `called` is given, its functions are called directly, in place of
    /// the exercise's own cases.
    #[doc(hidden)]
    pub fn empty(exercise: Exercise, called: Option<ExerciseFile>) -> Self {
        let names = called.iter().flat_map(|file| &file.parts).map(|part| part.function).collect();
        let mut solutions = Solutions::new(exercise, names);
        solutions.private_paths.extend(called.iter().flat_map(|file| file.files.clone()));
        Self {
            exercise,
            calls_functions: called.is_some(),
            file: called.or_else(|| (exercise == Exercise::Assignment).then(ExerciseFile::assignment)),
            save: None,
            solutions,
            ignores_prompts: false,
            fcc: fcc::grading::FccOptions::default(),
        }
    }

    #[doc(hidden)]
    pub fn with_programs(
        mut self,
        programs: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        let programs = Vec::from_iter(programs.into_iter().map(|program| program.as_ref().to_owned()));
        count_as_inputs(&programs);
        for program in &programs {
            self.solutions.add(program, settings)?;
        }
        self.solutions.drop_sources_of_executables(settings);
        Ok(self)
    }

    #[doc(hidden)]
    pub fn with_submissions(
        mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &Settings,
    ) -> Result<Self> {
        for path in paths {
            self.solutions.add_class(path.as_ref(), &Class::of_one(path.as_ref())?, settings);
        }
        Ok(self)
    }

    /// Keeps each finished student in this file. A later run with the same file grades only new or changed work.
    pub fn save(self, file: impl Into<PathBuf>) -> Self {
        Self { save: Some(file.into()), ..self }
    }

    /// For [`Exercise::Fcc`]: how many times the test is run, each with its own seed. The default is 20.
    pub fn runs(mut self, runs: u64) -> Self {
        self.fcc.runs = runs;
        self
    }

    /// For [`Exercise::Fcc`]: the `RPS_game.py` that every bot meets, in place of the one beside it.
    pub fn game(mut self, file: impl Into<PathBuf>) -> Self {
        self.fcc.game = Some(file.into());
        self
    }

    /// Whether the answer may stand among other text. It is then the last whole number, or the only verdict.
    pub fn ignore_prompts(self, ignores_prompts: bool) -> Self {
        Self { ignores_prompts, ..self }
    }

    /// The name of each student, in the order of the grades.
    pub fn students(&self) -> Vec<&str> {
        self.solutions().iter().map(Solution::student).collect()
    }

    /// What each of them handed in.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions.all
    }

    /// The zips and folders that were taken as classes.
    pub fn classes(&self) -> &[PathBuf] {
        &self.solutions.classes
    }

    /// The exercise, if its functions are called directly.
    fn called(&self) -> Option<&ExerciseFile> {
        self.file.as_ref().filter(|_| self.calls_functions)
    }

    fn parts(&self) -> &[Part] {
        self.file.as_ref().map_or(&[], |file| &file.parts)
    }
}
