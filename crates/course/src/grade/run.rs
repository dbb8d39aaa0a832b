//! Grades all the solutions, several at a time.

use std::slice;
use std::sync::Arc;

use rps_lab_bots::program::Program;
use rps_lab_bots::{Definitions, TeachersFiles};
use rps_lab_core::conditions::VERSION;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::{counted, listed, printable, short_hash};
use rps_lab_files::{hash_files, is_python, name_of};
use rps_lab_runs::players::{Player, may_have_functions};

use super::answers::Answers;
use super::cases::{self, Case, Exercise};
use super::examine::{CASES_A_BUILD, ProgramMaker};
use super::saved::SavedGrades;
use super::{Grade, Grading, Solution, fcc, pattern};
use crate::file::Requirement;

impl Grading {
    /// A grade for every solution, even one that does not build.
    pub fn run(&self, settings: &Settings) -> Result<Vec<Grade>> {
        settings.validate(u64::MAX)?;
        TeachersFiles::check(settings)?;
        let (solutions, mut run) = (self.solutions(), RunContext::new(settings));
        run.private_paths = self.solutions.private_paths.iter().chain(&self.save).cloned().collect();
        run.private_paths
            .extend(solutions.iter().flat_map(Solution::origin).map(|origin| origin.main.clone()));
        if self.exercise == Exercise::Fcc && self.save.is_some() {
            return Err(Error::input("`save` is not for `rps grade fcc`, which plays new games in each run")
                .about("save"));
        } else if self.exercise == Exercise::Fcc {
            return fcc::grading::grade(solutions, &self.fcc, &run);
        }
        self.solutions.check_tools()?;
        let saved = self.save.as_deref().map(SavedGrades::open).transpose()?;
        for opponent in self.opponents() {
            let built = opponent.build(&run)?;
            built.map_err(|error| {
                error.clone().at(format_args!("the opponent {}", printable(opponent.name())))
            })?;
        }
        let build = |solution: &Solution, answers: &mut Answers| self.build(solution, answers, &run);
        let grades = self.run_cases(solutions, &build, saved.as_ref(), &run)?;
        self.warn_of_functions(&grades, settings);
        Ok(grades)
    }

    /// Grades one of the [`solutions`](Self::solutions), which you have built from its [`source`](Solution::source).
    ///
    /// If `program` is an error of [input](rps_lab_core::error::ErrorKind::Input), such as a compiler's message, the mark is 0 for that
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
        let grades = self.run_cases(
            slice::from_ref(solution),
            &|_, _| program.clone(),
            None,
            &RunContext::new(settings),
        );
        Ok(grades?.remove(0))
    }

    fn run_cases(
        &self,
        solutions: &[Solution],
        build: &ProgramMaker,
        saved: Option<&SavedGrades>,
        run: &RunContext,
    ) -> Result<Vec<Grade>> {
        let settings = &run.settings;
        let cases = match &self.file {
            Some(file) => cases::of_parts(&file.parts, self.calls_functions),
            None => cases::of_judge(),
        };
        let conditions = saved.map(|_| self.fingerprint(&cases, settings));
        let fingerprint =
            |solution: &Solution| Some(short_hash(conditions.clone()? + &solution.fingerprint()?));
        let work = Vec::from_iter(solutions.iter().map(|solution| (solution, fingerprint(solution))));
        let known = |key: &Option<String>| {
            saved?.get(key.as_ref()?).filter(|found| found.misses.len() == cases.len())
        };
        let new = work.iter().filter(|(_, key)| known(key).is_none()).count();
        if new < work.len() {
            let kept = counted((work.len() - new) as u64, "grade");
            settings.note(&format!("took {kept} from the saved file, which leaves {new} to do"));
        }
        let progress = settings.progress(new as u64 * (CASES_A_BUILD + cases.len() as u64));
        // If there are fewer solutions than threads, the spare threads run each solution's cases in parallel.
        let mut own_run = run.clone();
        own_run.settings.jobs = settings.jobs.div_ceil(new.max(1));
        let grades = settings.in_parallel(&work, |(solution, key)| {
            let answers = match known(key) {
                Some(answers) => answers.clone(),
                None => match self.answers_of(solution, build, &cases, &own_run, &progress) {
                    Err(error) if error.kind() == ErrorKind::Unavailable => {
                        Answers { is_unjudged: true, ..Answers::not_run(&cases, Some(error.to_string())) }
                    }
                    answers => answers?,
                },
            };
            // A solution that could not be run is not saved, so the next run tries it again. The cause may be
            // a missing compiler.
            if let (Some(saved), Some(fingerprint), None, None) = (saved, key, known(key), &answers.problem) {
                run.check_cancelled()?;
                saved.add(fingerprint, &answers)?;
            }
            Ok(Grade::new(solution, &cases, self.parts(), answers))
        })?;
        warn_of_prompts(&grades, settings);
        Ok(grades)
    }

    fn opponents(&self) -> impl Iterator<Item = &Player> {
        self.parts().iter().flat_map(|part| match &part.requirement {
            Requirement::Score { opponents, .. } => opponents.as_slice(),
            _ => &[],
        })
    }

    /// A hash of everything that decides a solution's answers, apart from its own files. The marks for each
    /// part are not included, since they change no answer.
    fn fingerprint(&self, cases: &[Case], settings: &Settings) -> String {
        let cases = Vec::from_iter(cases.iter().map(|case| (case.function, &case.input, &case.expected)));
        let opponents =
            Vec::from_iter(self.opponents().map(|one| one.backend().and_then(|it| it.fingerprint()).ok()));
        let starter = self.file.iter().flat_map(|file| &file.starter);
        let files =
            hash_files(starter.chain(&settings.with_files).map(|file| (name_of(file), file.as_path())));
        let options = (
            self.calls_functions,
            self.ignores_prompts,
            settings.seed,
            settings.sandbox,
            settings.bot_limits(),
        );
        let compilers = ["CC", "CXX"].map(std::env::var_os);
        short_hash(format!("{VERSION} {cases:?} {opponents:?} {files} {options:?} {compilers:?}"))
    }

    /// Warns about missing functions or a changed `main`. A whole program gets its marks whatever its
    /// functions are named, but a teacher will want to know.
    fn warn_of_functions(&self, grades: &[Grade], settings: &Settings) {
        for (solution, grade) in self.solutions().iter().zip(grades) {
            let student = printable(&grade.student);
            if self.calls_functions {
                grade.notes[solution.notes.len()..]
                    .iter()
                    .for_each(|note| settings.warn(&format!("{student}: {note}")));
                continue;
            }
            let source = solution
                .origin()
                .ok()
                .filter(|origin| may_have_functions(&origin.main) && !is_python(&origin.main));
            let Some(found) = source.and_then(|origin| Definitions::read(&origin.main).ok()) else {
                continue;
            };
            let (defined, missing): (Vec<_>, Vec<_>) =
                self.parts().iter().map(|part| part.function).partition(|name| found.has(name));
            if grade.problem.is_some() && !defined.is_empty() && !(found.has("main") && missing.is_empty()) {
                settings.warn(&format!("{student} has no whole program, but has written {}; --functions gives marks for each function", listed(&defined)));
            } else if grade.passed > 0 && !missing.is_empty() && found.headers.is_empty() {
                settings.warn(&format!("{student} has no function called {}; the marks here do not depend on that, but with --functions they do", listed(&missing)));
            }
        }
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
