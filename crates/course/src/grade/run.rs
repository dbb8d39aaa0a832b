//! Grades all the solutions, several at a time.

use std::sync::Arc;

use rps_lab_bots::TeachersFiles;
use rps_lab_bots::program::Program;
use rps_lab_core::conditions::VERSION;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{counted, printable, short_hash};
use rps_lab_files::{hash_files, name_of, real_path};

use super::examine::{Examiner, Subject};
use super::prompts::Prompts;
use super::saved::SavedGrades;
use super::warnings::{warn_of_marks, warn_of_work};
use super::{Grade, Grading, Solution, fcc};
use crate::file::{ExerciseFile, Part};

impl Grading {
    /// A grade for every solution, even one that does not build.
    pub fn run(&self, settings: &Settings) -> Result<Vec<Grade>> {
        settings.validate(u64::MAX)?;
        TeachersFiles::check(settings)?;
        let (solutions, mut run) = (self.solutions(), RunContext::new(settings));
        let students_files = solutions.iter().flat_map(Solution::origin).map(|origin| &origin.main);
        let private_paths = self.solutions.private_paths.iter().chain(&self.save).chain(students_files);
        run.private_paths = private_paths.map(|path| real_path(path)).collect();
        let Some(exercise) = &self.exercise else {
            if self.save.is_some() {
                let message = "`save` is not for `rps grade fcc`, which plays new games in each run";
                return Err(Error::input(message).about("save"));
            }
            return fcc::grading::grade(solutions, &self.fcc, &run);
        };
        self.solutions.check_tools()?;
        for solution in solutions.iter().filter(|_| exercise.lateness.penalty.is_some()) {
            exercise
                .lateness
                .is_late(&solution.label)
                .map_err(|error| error.at(printable(&solution.student)))?;
        }
        let saved = self.save.as_deref().map(SavedGrades::open).transpose()?;
        exercise.build_opponents(&run)?;
        let grades = self.grade_all(&exercise.with_answers(settings)?, saved.as_ref(), run)?;
        warn_of_work(&grades, solutions, settings);
        warn_of_marks(&grades, exercise, settings);
        Ok(grades)
    }

    /// Grades one of the [`solutions`](Self::solutions), which you have built from its [`source`](Solution::source).
    ///
    /// If `program` is an error of [input](rps_lab_core::error::ErrorKind::Input), such as a compiler's message, the mark is 0 for that
    /// reason. An error that is [unavailable](rps_lab_core::error::ErrorKind::Unavailable) leaves the solution unjudged, and
    /// any other error is returned.
    pub fn grade(
        &self,
        solution: &Solution,
        program: Result<impl Program + 'static>,
        settings: &Settings,
    ) -> Result<Grade> {
        settings.validate(u64::MAX)?;
        let not_for_fcc =
            || Error::input("freeCodeCamp's project is played by Python itself; use `Grading::run`");
        let exercise = self.exercise.as_ref().ok_or_else(not_for_fcc)?.with_answers(settings)?;
        let examiner = self.examiner(&exercise, RunContext::new(settings));
        let answers = match program {
            Ok(program) => examiner.examine(Subject::Built(&(Arc::new(program) as Arc<dyn Program>)))?,
            Err(error) => examiner.answers_after(error)?,
        };
        Ok(Grade::new(solution, &exercise, answers))
    }

    pub(super) fn examiner<'a>(&self, exercise: &'a ExerciseFile, run: RunContext) -> Examiner<'a> {
        let prompts = Prompts::new(exercise, self.ignores_prompts);
        Examiner { exercise, prompts, may_use_main: exercise.is_through_main, run }
    }

    fn grade_all(
        &self,
        exercise: &ExerciseFile,
        saved: Option<&SavedGrades>,
        mut run: RunContext,
    ) -> Result<Vec<Grade>> {
        let settings = run.settings.clone();
        let conditions = saved.map(|_| self.fingerprint(exercise, &settings));
        let fingerprint = |solution: &Solution| {
            Some(short_hash(conditions.clone()? + &solution.fingerprint(&run.private_paths)?))
        };
        let (submissions, places) = self.submissions();
        let work = Vec::from_iter(submissions.into_iter().map(|solution| (solution, fingerprint(solution))));
        let known = |key: &Option<String>| {
            saved?.get(key.as_ref()?).filter(|found| found.misses.len() == exercise.cases().count())
        };
        let new = work.iter().filter(|(_, key)| known(key).is_none()).count();
        if new < work.len() {
            let kept = counted((work.len() - new) as u64, "grade");
            settings.note(&format!("took {kept} from the saved file, which leaves {new} to do"));
        }
        let progress = settings.progress(new as u64);
        // If there are fewer solutions than threads, the spare threads run each solution's cases in parallel.
        run.settings.jobs = settings.jobs.div_ceil(new.max(1));
        let examiner = self.examiner(exercise, run);
        let answers = settings.in_parallel(&work, |(solution, key)| {
            if let Some(answers) = self.examined.get(&solution.program).or(known(key)) {
                return Ok(answers.clone());
            }
            let answers = examiner.answers_of(solution)?;
            progress.advance(1);
            if let (Some(saved), Some(fingerprint), true) = (saved, key, answers.are_final()) {
                examiner.run.check_cancelled()?;
                saved.add(fingerprint, &answers)?;
            }
            Ok(answers)
        })?;
        let students = Vec::from_iter(self.solutions().iter().zip(places));
        settings.in_parallel(&students, |&(solution, place)| {
            Ok(Grade::new(solution, exercise, answers[place].clone()))
        })
    }

    /// A hash of everything that decides a solution's answers, apart from its own files. The marks for each
    /// part are not included, since they change no answer.
    fn fingerprint(&self, exercise: &ExerciseFile, settings: &Settings) -> String {
        let cases =
            Vec::from_iter(exercise.cases().map(|(part, case)| (part, &case.question, &case.expected)));
        let targets = Vec::from_iter(exercise.parts.iter().filter_map(Part::target).map(|target| {
            let opponents =
                target.opponents.iter().map(|one| one.backend().and_then(|it| it.fingerprint()).ok());
            (Vec::from_iter(opponents), target.at_least)
        }));
        let tested = exercise.parts.iter().filter(|part| !part.is_by_hand());
        let parts = Vec::from_iter(tested.map(|part| (&part.name, &part.coding, &part.random_in)));
        let files = exercise.starter.iter().chain(&settings.with_files);
        let files = hash_files(files.map(|file| (name_of(file), file.as_path())));
        let options = (
            exercise.is_through_main,
            self.ignores_prompts,
            settings.seed,
            settings.sandbox,
            settings.bot_limits(),
        );
        let tools = ["CC", "CXX", "RPS_PYTHON", "PYTHONPATH"].map(std::env::var_os);
        short_hash(format!("{VERSION} {cases:?} {targets:?} {parts:?} {files} {options:?} {tools:?}"))
    }
}
