//! Runs other people's solutions to the exercises on every input.

mod attempt;
mod cases;
mod fcc;
mod main_file;
mod marks;
mod pattern;
mod prompts;
mod solutions;
mod timeout;

use std::path::{Path, PathBuf};
use std::slice;
use std::sync::{Arc, Mutex};

use crate::class::Class;
use crate::engine::RunContext;
use crate::error::{Error, ErrorKind, Result};
use crate::program::Program;
use crate::settings::Settings;
use crate::sort::Sort;
use crate::text::{listed, printable};
use attempt::{GradedProgram, Miss};
pub use cases::Exercise;
pub use fcc::run::{PERCENT_NEEDED, shown_win_rate};
pub use fcc::summary::{FccOpponent, FccTest};
pub use marks::{Failure, FunctionGrade, Grade};
use solutions::Solutions;
pub use solutions::{Solution, SourceFiles};
use timeout::AdaptiveTimeout;

/// On the progress bar, building a program counts as this many cases.
const CASES_A_BUILD: u64 = 150;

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
    solutions: Solutions,
    ignores_prompts: bool,
    fcc: fcc::grading::FccOptions,
}

impl Grading {
    /// `programs` are as for [`grade`]. `settings` hears of the files that are left out.
    pub fn new(
        exercise: Exercise,
        programs: impl IntoIterator<Item = impl AsRef<str>>,
        settings: &Settings,
    ) -> Result<Self> {
        let mut solutions = Solutions::new(exercise);
        for program in programs {
            solutions.add(program.as_ref(), settings)?;
        }
        solutions.drop_sources_of_executables(settings);
        Ok(Self::of(exercise, solutions))
    }

    /// Takes each folder, zip or file as one student's whole submission, whatever it holds.
    pub fn of_submissions(
        exercise: Exercise,
        submissions: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &Settings,
    ) -> Result<Self> {
        let mut solutions = Solutions::new(exercise);
        for path in submissions {
            solutions.add_class(path.as_ref(), &Class::of_one(path.as_ref())?, settings);
        }
        Ok(Self::of(exercise, solutions))
    }

    /// A class's zip that is held in memory, or any other file as one student's submission.
    ///
    /// `name` is the file's name. No disk is used, so the solutions are graded with [`grade`](Self::grade).
    pub fn from_bytes(exercise: Exercise, name: &str, bytes: &[u8], settings: &Settings) -> Result<Self> {
        let mut solutions = Solutions::new(exercise);
        solutions.add_class(name.as_ref(), &Class::in_memory(name, bytes)?, settings);
        Ok(Self::of(exercise, solutions))
    }

    fn of(exercise: Exercise, solutions: Solutions) -> Self {
        Self { exercise, solutions, ignores_prompts: false, fcc: fcc::grading::FccOptions::default() }
    }

    /// For [`Exercise::Fcc`]: how many times the test is run, each with its own seed. The default is 20.
    pub fn runs(mut self, runs: u64) -> Self {
        self.fcc.runs = runs;
        self
    }

    /// For [`Exercise::Fcc`]: the `RPS_game.py` that every bot meets, in place of the one beside it.
    pub fn game(mut self, file: impl Into<PathBuf>) -> Self {
        let file = file.into();
        self.solutions.files.push(file.clone());
        self.fcc.game = Some(file);
        self
    }

    /// Whether the answer may stand among other text. It is then the last whole number, or the only verdict.
    pub fn ignore_prompts(self, ignores_prompts: bool) -> Self {
        Self { ignores_prompts, ..self }
    }

    /// Whose each grade will be, in order.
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

    /// Every file that their students handed in, and the other files that grading reads.
    pub fn files(&self) -> &[PathBuf] {
        &self.solutions.files
    }

    /// A grade for every solution, even one that does not build.
    pub fn run(&self, settings: &Settings) -> Result<Vec<Grade>> {
        settings.validate(u64::MAX)?;
        let (solutions, mut run) = (self.solutions(), RunContext::new(settings));
        run.private_paths = self.solutions.private_paths.clone();
        run.private_paths
            .extend(solutions.iter().flat_map(Solution::origin).map(|origin| origin.main.clone()));
        if self.exercise == Exercise::Fcc {
            return fcc::grading::grade(solutions, &self.fcc, &run);
        }
        self.solutions.check_tools()?;
        self.run_cases(solutions, |solution| Ok(Arc::new(solution.prepare(&run)?)), &run)
    }

    /// Grades one of the [`solutions`](Self::solutions), which you have built from its [`source`](Solution::source).
    ///
    /// If `program` is an error of [input](ErrorKind::Input), such as a compiler's message, the mark is 0 for that
    /// reason. Any other error is no fault of the student, and is returned.
    pub fn grade(
        &self,
        solution: &Solution,
        program: Result<impl Program + 'static>,
        settings: &Settings,
    ) -> Result<Grade> {
        settings.validate(u64::MAX)?;
        if self.exercise == Exercise::Fcc {
            return Err(Error::input(
                "freeCodeCamp's project is played by Python itself; use `Grading::run`",
            ));
        }
        let program = program.map(|program| Arc::new(program) as Arc<dyn Program>);
        let grades =
            self.run_cases(slice::from_ref(solution), |_| program.clone(), &RunContext::new(settings));
        Ok(grades?.remove(0))
    }

    fn run_cases(
        &self,
        solutions: &[Solution],
        build: impl Fn(&Solution) -> Result<Arc<dyn Program>> + Sync,
        run: &RunContext,
    ) -> Result<Vec<Grade>> {
        let (settings, cases) = (&run.settings, cases::of(self.exercise)?);
        let build_cost = |solution: &Solution| u64::from(solution.needs_building()) * CASES_A_BUILD;
        let progress =
            settings.progress(solutions.iter().map(|one| build_cost(one) + cases.len() as u64).sum());
        let programs = settings.in_parallel(solutions, |solution| {
            let graded = match build(solution) {
                Ok(program) => Ok(GradedProgram {
                    program,
                    timeout: Mutex::new(AdaptiveTimeout::new(settings)),
                    exercise: self.exercise,
                    ignores_prompts: self.ignores_prompts,
                    is_from_source: solution.needs_building(),
                }),
                Err(error) if error.kind() == ErrorKind::Input => Err(error.to_string()),
                Err(error) => return Err(error),
            };
            progress.advance(build_cost(solution));
            Ok(graded)
        })?;

        let order = cases::spread_order(&cases);
        let mut attempts = Vec::new();
        for graded in &programs {
            attempts.extend(order.iter().map(|&index| (graded, index)));
        }
        let mut misses = settings.in_parallel(&attempts, |&(graded, index)| {
            let miss = match graded {
                Ok(graded) => graded.attempt(&cases[index], run)?,
                Err(_) => Some(Miss::because("was not run")),
            };
            progress.advance(1);
            Ok((index, miss))
        })?;

        let mut grades = Vec::new();
        for ((solution, graded), misses) in solutions.iter().zip(programs).zip(misses.chunks_mut(cases.len()))
        {
            misses.order_by_key(|miss| miss.0);
            let results = Vec::from_iter(cases.iter().zip(misses.iter_mut().map(|miss| miss.1.take())));
            let warnings = graded.iter().flat_map(|graded| graded.program.warnings()).collect();
            grades.push(Grade { warnings, ..Grade::new(solution, &results, graded.err()) });
        }
        warn_of_prompts(&grades, settings);
        Ok(grades)
    }
}

fn warn_of_prompts(grades: &[Grade], settings: &Settings) {
    let has_prompts = |grade: &&Grade| {
        let mut patterns = grade.functions.iter().filter_map(|function| function.pattern.as_ref());
        patterns.any(|pattern| pattern.ends_with(pattern::ONLY_PROMPTS))
    };
    let students = Vec::from_iter(grades.iter().filter(has_prompts).map(|grade| printable(&grade.student)));
    if !students.is_empty() {
        let students = listed(&students);
        settings.warn(&format!(
            "{students} lost marks for text around right answers; --ignore-prompts allows it"
        ));
    }
}
