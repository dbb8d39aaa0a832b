//! Runs other people's solutions to the exercises on every input.

mod adjustment;
mod answers;
mod attempt;
mod examine;
mod fcc;
mod hints;
#[cfg(browser)]
mod in_steps;
mod key;
mod main_file;
mod marks;
mod miss;
mod pattern;
mod prompts;
mod run;
mod saved;
mod score;
mod solutions;
mod timeout;
mod warnings;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use adjustment::{Adjustment, LATE_PENALTY};
pub use fcc::run::{PERCENT_NEEDED, shown_win_rate};
pub use fcc::summary::{FccOpponent, FccTest};
#[cfg(browser)]
pub use in_steps::ExaminedWork;
pub use marks::{Failure, FunctionGrade, Grade, to_hundredths};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::excerpt;
use rps_lab_files::class::Class;
use rps_lab_files::destination::is_inside;
use rps_lab_runs::players::count_as_inputs;
pub use score::{score_on_both_sides, shown_score};
use solutions::Solutions;
pub use solutions::{Solution, SourceFiles};

use super::file::ExerciseFile;

/// Which exercise to grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exercise {
    /// The three strategies and the round scorer: see [`assignment`](crate::assignment).
    Assignment,
    /// The best-of-three judge: see [`judge`](crate::judge).
    Judge,
    /// freeCodeCamp's Rock Paper Scissors project: an `RPS.py` against the four opponents in its `RPS_game.py`.
    Fcc,
}

impl FromStr for Exercise {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "assignment" => Ok(Self::Assignment),
            "judge" => Ok(Self::Judge),
            "fcc" => Ok(Self::Fcc),
            _ => Err(Error::input(format!(
                "the exercise is `assignment`, `judge`, `fcc` or an exercise file (.toml), not `{}`",
                excerpt(name)
            ))),
        }
    }
}

impl Exercise {
    /// `None` for freeCodeCamp's project, which is tested by its own script.
    #[doc(hidden)]
    pub fn file(self) -> Option<ExerciseFile> {
        match self {
            Self::Assignment => Some(ExerciseFile::assignment()),
            Self::Judge => Some(ExerciseFile::judge()),
            Self::Fcc => None,
        }
    }
}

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
    /// `None` for freeCodeCamp's project.
    exercise: Option<ExerciseFile>,
    save: Option<PathBuf>,
    /// The answers that the web page has found already, by each solution's `program`.
    examined: HashMap<String, answers::Answers>,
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
        Self::empty(exercise.file()).with_programs(programs, settings)
    }

    /// Grades an exercise of your own. Its functions are only ever called directly, whatever a solution's `main` does.
    pub fn of_functions(
        exercise: ExerciseFile,
        programs: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        Self::empty(Some(ExerciseFile { is_through_main: false, ..exercise }))
            .with_programs(programs, settings)
    }

    /// A class's zip that is held in memory, or any other file as one student's submission.
    ///
    /// `name` is the file's name. It is unpacked in a temporary folder.
    pub fn from_bytes(exercise: Exercise, name: &str, bytes: &[u8], settings: &Settings) -> Result<Self> {
        let mut grading = Self::empty(exercise.file());
        grading.solutions.add_class(name.as_ref(), &Class::from_bytes(name, bytes)?, settings);
        Ok(grading)
    }

    /// A grading with no solutions yet. With no exercise file, it is of freeCodeCamp's project.
    #[doc(hidden)]
    pub fn empty(exercise: Option<ExerciseFile>) -> Self {
        let solutions = Solutions::new(exercise.as_ref());
        Self {
            exercise,
            save: None,
            examined: HashMap::new(),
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
        self.solutions.keep_apart(programs.len() == 1 && Path::new(&programs[0]).is_file());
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

    pub(crate) fn solutions_mut(&mut self) -> impl Iterator<Item = &mut Solution> {
        self.solutions.all.iter_mut()
    }

    /// Puts any number of solutions in the place of each. A group's member who has a namesake gets their id after
    /// their name.
    pub(crate) fn replace_solutions(&mut self, replace: impl FnMut(Solution) -> Vec<Solution>) {
        self.solutions.all = self.solutions.all.drain(..).flat_map(replace).collect();
        let mut namesakes = HashMap::<String, usize>::new();
        self.solutions().iter().for_each(|one| *namesakes.entry(one.student.clone()).or_default() += 1);
        for one in self.solutions_mut().filter(|one| namesakes[&one.student] > 1) {
            if let Some(group) = &one.group {
                one.student = format!("{} ({})", one.student, one.label.id.as_ref().unwrap_or(group));
            }
        }
    }

    /// One solution for each piece of work, which a group's members share. Then the place among those of each
    /// solution's work.
    pub(crate) fn submissions(&self) -> (Vec<&Solution>, Vec<usize>) {
        let (mut submissions, mut places, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for solution in self.solutions() {
            let place = *known.entry(&solution.program).or_insert(submissions.len());
            submissions.extend((place == submissions.len()).then_some(solution));
            places.push(place);
        }
        (submissions, places)
    }

    /// The name and the marks of each part.
    pub(crate) fn parts(&self) -> Vec<(&str, f64)> {
        match &self.exercise {
            Some(exercise) => exercise.parts.iter().map(|part| (part.name.as_str(), part.marks)).collect(),
            None => fcc::run::OPPONENTS.map(|name| (name, 100.0 / fcc::run::OPPONENTS.len() as f64)).into(),
        }
    }

    /// Makes a folder for results, which must lie outside the classes. `contents` says what it is for.
    pub(crate) fn make_folder_for(&self, contents: &str, folder: &Path) -> Result<()> {
        if let Some(class) = self.classes().iter().find(|class| is_inside(folder, class)) {
            return Err(Error::input(format!(
                "{} is inside {}, where {contents} would mix with the students' work; choose a folder outside it",
                folder.display(),
                class.display()
            )));
        }
        std::fs::create_dir_all(folder).map_err(|cause| Error::file("write", folder, cause))
    }
}
