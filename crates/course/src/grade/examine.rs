//! Builds one solution, and tests it on every case.

use std::sync::Arc;

use rps_lab_bots::Origin;
use rps_lab_bots::calls::{Answer, Harness, Reply};
use rps_lab_bots::program::Program;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_core::text::{listed, printable};
use rps_lab_files::{FileKind, name_of};

use super::answers::Answers;
use super::attempt::Tested;
use super::miss::Miss;
use super::prompts::Prompts;
use super::solutions::Solution;
use super::timeout::Patience;
use super::{hints, score};
use crate::file::{Case, ExerciseFile, Part, Requirement};

/// At most this many of the lines that fail outside a file's functions get a note.
const MOST_FAILED_LINES: usize = 3;
const OUT_OF_TIME: &str =
    "so many cases took too long that there was no time for the others; --match-time allows more";

/// What every solution is held to.
pub struct Examiner<'a> {
    /// It has its answers.
    pub exercise: &'a ExerciseFile,
    pub prompts: Prompts,
    /// Whether a function that cannot be called may be tested through `main`.
    pub may_use_main: bool,
    pub run: RunContext,
}

/// The code that is examined.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A source file that has a harness.
    Source(&'a Origin),
    /// Any other solution, which can only be run.
    Runnable(&'a Solution),
    /// A program that the caller has built.
    Built(&'a Arc<dyn Program>),
}

impl Examiner<'_> {
    /// If a student's likeliest file lacks some of the functions, the one that lacks the fewest is graded.
    pub fn answers_of(&self, solution: &Solution) -> Result<Answers> {
        let Some(origin) = solution.callable() else { return self.examine(Subject::Runnable(solution)) };
        let mut best = self.examine(Subject::Source(origin))?;
        for (name, other) in &solution.other_sources {
            if best.missing.is_empty() {
                break;
            }
            let answers = self.examine(Subject::Source(other))?;
            if answers.problem.is_none() && answers.missing.len() < best.missing.len() {
                best = Answers { file: Some(name.clone()), ..answers };
            }
        }
        Ok(best)
    }

    /// An error is no fault of this one solution, and ends the grading.
    pub fn examine(&self, subject: Subject) -> Result<Answers> {
        let patience = Patience::new(self.exercise.parts.len(), &self.run.settings);
        let mut examination =
            Examination { examiner: self, subject, answers: Answers::not_run(self.exercise), patience };
        match examination.take() {
            Ok(()) => Ok(examination.answers),
            Err(error) => self.answers_after(error),
        }
    }

    /// The answers of a solution that `error` has kept from being tested.
    pub fn answers_after(&self, error: Error) -> Result<Answers> {
        let mut answers = Answers { problem: Some(error.to_string()), ..Answers::not_run(self.exercise) };
        match error.kind() {
            ErrorKind::Input => {}
            ErrorKind::Unavailable => {
                answers
                    .unjudged
                    .extend(self.exercise.parts.iter().map(|part| (part.name.clone(), error.to_string())));
            }
            _ => return Err(error),
        }
        Ok(answers)
    }
}

struct Examination<'a> {
    examiner: &'a Examiner<'a>,
    subject: Subject<'a>,
    answers: Answers,
    patience: Patience,
}

/// A case, with its place among all the cases and the place of its part.
struct Placed {
    index: usize,
    part: usize,
    case: Case,
}

impl<'a> Examination<'a> {
    fn take(&mut self) -> Result<()> {
        match self.subject {
            Subject::Source(origin) => self.call_functions(origin)?,
            _ => self.do_without_calls()?,
        }
        self.run_program()?;
        self.play_for_scores()?;
        self.find_what_cannot_be_judged();
        if let Subject::Source(origin) = self.subject {
            self.answers.notes.extend(hints::note_on_main(&origin.main, self.examiner.exercise)?);
        }
        Ok(())
    }

    fn parts(&self) -> &'a [Part] {
        &self.examiner.exercise.parts
    }

    fn cases_where(&self, is_wanted: impl Fn(&Part) -> bool) -> Vec<Placed> {
        let cases = self
            .examiner
            .exercise
            .cases()
            .enumerate()
            .filter(|(_, (part, _))| is_wanted(&self.parts()[*part]));
        cases.map(|(index, (part, case))| Placed { index, part, case: case.clone() }).collect()
    }

    fn call_functions(&mut self, origin: &Origin) -> Result<()> {
        let signatures = Vec::from_iter(self.parts().iter().filter_map(Part::signature));
        if signatures.is_empty() {
            return Ok(());
        }
        let harness = Harness::of_functions(origin, &signatures, &self.examiner.run)?;
        let cases = self.cases_where(|part| part.is_function);
        let replies = self.put(&Tested::Harness(Box::new(harness.clone())), &cases)?;
        if replies.iter().flatten().any(|reply| reply.answer.is_arbitrary()) {
            self.answers.warnings = harness.closer_warnings(&self.examiner.run);
        }
        let mut is_absent = Vec::from_iter(self.parts().iter().map(|part| part.signature().is_some()));
        for (placed, reply) in cases.iter().zip(&replies) {
            is_absent[placed.part] &= reply.as_ref().is_some_and(|reply| reply.answer == Answer::Absent);
        }
        for (part, _) in self.parts().iter().zip(is_absent).filter(|(_, is_absent)| *is_absent) {
            let refusal = harness
                .unbuilt
                .iter()
                .find(|(name, _)| *name == part.name)
                .map(|(_, refusal)| refusal.as_str());
            let why = hints::why_missing(part, self.examiner.exercise, &origin.main, refusal);
            self.answers.missing.insert(part.name.clone(), why);
        }
        Ok(())
    }

    fn do_without_calls(&mut self) -> Result<()> {
        let name = match self.subject {
            Subject::Runnable(solution) => printable(&name_of(&solution.origin()?.main)),
            _ => "it".into(),
        };
        let why = format!(
            "{name} is not a C, C++, Java, JavaScript or Python source file, so its functions cannot be called"
        );
        if !self.examiner.may_use_main && self.examiner.exercise.has_only_functions() {
            return Err(Error::input(why));
        }
        let functions = self.parts().iter().filter(|part| part.signature().is_some());
        self.answers.missing.extend(functions.map(|part| (part.name.clone(), format!("{why}."))));
        Ok(())
    }

    /// Runs the whole program for its own parts, and for the functions that could not be called.
    fn run_program(&mut self) -> Result<()> {
        let goes_through_main = |part: &Part| {
            self.examiner.may_use_main
                && part.target().is_none()
                && self.answers.missing.contains_key(&part.name)
        };
        let mut cases = self.cases_where(|part| !part.is_function || goes_through_main(part));
        if cases.is_empty() {
            return Ok(());
        }
        for placed in cases.iter_mut().filter(|placed| self.parts()[placed.part].is_function) {
            placed.case = placed.case.through_main(placed.part + 1);
        }
        let run = &self.examiner.run;
        let tested = match self.subject {
            Subject::Source(origin) => {
                Harness::of_program(origin, run).map(|harness| Tested::Harness(Box::new(harness)))
            }
            Subject::Runnable(solution) => {
                solution.prepare(run).map(|program| Tested::Plain(Arc::new(program)))
            }
            Subject::Built(program) => Ok(Tested::Plain(program.clone())),
        };
        let is_source = matches!(self.subject, Subject::Source(_));
        match tested.and_then(|tested| self.put(&tested, &cases)) {
            // The functions that could be called keep their marks.
            Err(error)
                if error.kind() == ErrorKind::Input
                    && is_source
                    && self.parts().iter().any(|part| part.is_function) =>
            {
                let whole = self.parts().iter().filter(|part| !part.is_function);
                self.answers.missing.extend(whole.map(|part| (part.name.clone(), error.to_string())));
                return Ok(());
            }
            replies => replies?,
        };
        let functions = Vec::from_iter(self.parts().iter().filter(|part| part.is_function));
        let has_no_function = functions.iter().all(|part| self.answers.missing.contains_key(&part.name));
        let mut through_main = Vec::new();
        for cases in cases.chunk_by(|a, b| a.part == b.part) {
            let part = &self.parts()[cases[0].part];
            // If `main` does not even attempt it, it is more use to hear that the function is missing.
            let is_attempted = |placed: &Placed| match &self.answers.misses[placed.index] {
                None => true,
                Some(miss) => {
                    miss.is_only_prompts
                        || has_no_function && (miss.problem.is_some() || !miss.printed.is_empty())
                }
            };
            if part.is_function && (!is_source || cases.iter().any(is_attempted)) {
                self.answers.missing.remove(&part.name);
                through_main.push(part.name.clone());
            }
        }
        let is_file = matches!(self.subject, Subject::Runnable(solution) if !solution.is_command());
        if !through_main.is_empty() && (is_source || is_file) {
            let names = if through_main.len() == functions.len() {
                "its functions".into()
            } else {
                listed(&through_main)
            };
            self.answers
                .notes
                .push(format!("{names} could not be called directly, so `main` was tested instead"));
        }
        self.answers.through_main.extend(through_main);
        Ok(())
    }

    /// Puts `cases` to `tested`, and records how each went.
    fn put(&mut self, tested: &Tested, cases: &[Placed]) -> Result<Vec<Option<Reply>>> {
        let asked = Vec::from_iter(cases.iter().map(|placed| (placed.part, &placed.case)));
        let replies = tested.replies(&asked, &mut self.patience, &self.examiner.run)?;
        for warning in tested.warnings() {
            if !self.answers.warnings.contains(&warning) {
                self.answers.warnings.push(warning);
            }
        }
        for (placed, reply) in cases.iter().zip(&replies) {
            let name = &self.parts()[placed.part].name;
            match (reply.as_ref().map(|reply| &reply.answer), self.subject) {
                (Some(Answer::Broken(what)), Subject::Source(origin)) => {
                    return Err(Error::input(printable(&format!("{} {what}", name_of(&origin.main)))));
                }
                (Some(Answer::Lacks(error)), _) => {
                    drop(self.answers.unjudged.insert(name.clone(), lacking(error)))
                }
                (None, _) => drop(self.answers.unjudged.insert(name.clone(), OUT_OF_TIME.into())),
                _ => {}
            }
            if let Some(reply) = reply {
                self.answers.misses[placed.index] = Miss::of(&placed.case, reply, &self.examiner.prompts);
            }
        }
        let failed_lines =
            replies.iter().flatten().map(|reply| &reply.failed_lines).find(|lines| !lines.is_empty());
        for (number, failure) in failed_lines.into_iter().flatten().enumerate() {
            let (Answer::Raised(error) | Answer::Lacks(error)) = failure else { continue };
            if matches!(failure, Answer::Lacks(_)) {
                self.answers.lacks.get_or_insert(lacking(error));
            }
            let note =
                || format!("a line outside the functions was skipped, because it stopped with {error}");
            self.answers.notes.extend((number < MOST_FAILED_LINES).then(note));
        }
        Ok(replies)
    }

    fn play_for_scores(&mut self) -> Result<()> {
        let Subject::Source(origin) = self.subject else { return Ok(()) };
        for Placed { index, part, .. } in self.cases_where(|part| part.target().is_some()) {
            let part = &self.parts()[part];
            if !self.answers.missing.contains_key(&part.name)
                && !self.answers.unjudged.contains_key(&part.name)
            {
                let (score, mut miss) = score::attempt(origin, part, &self.examiner.run)?;
                // What its one call returned shows whether it has been written at all.
                if let (None, Some(miss), Some(called)) = (score, &mut miss, &self.answers.misses[index]) {
                    miss.returned.clone_from(&called.returned);
                }
                self.answers.scores.extend(score.map(|score| (part.name.clone(), score)));
                self.answers.misses[index] = miss;
            }
        }
        Ok(())
    }

    /// A failure counts only if nothing but the student's own code can explain it.
    fn find_what_cannot_be_judged(&mut self) {
        let language = match self.subject {
            Subject::Source(origin) => language_of(origin),
            _ => "another language",
        };
        let mut has_failed = vec![false; self.parts().len()];
        for ((part, _), miss) in self.examiner.exercise.cases().zip(&self.answers.misses) {
            has_failed[part] |= miss.is_some();
        }
        for (part, has_failed) in self.parts().iter().zip(has_failed) {
            let is_missing = self.answers.missing.contains_key(&part.name);
            let reason = match &part.random_in {
                _ if matches!(part.requirement, Requirement::Withheld) => {
                    Some("this copy of the exercise does not have the cases of this part".into())
                }
                _ if !has_failed => None,
                Some(theirs) if theirs != language && !is_missing => Some(format!(
                    "its answers depend on the random numbers of {theirs}, which a program in {language} cannot draw"
                )),
                _ => self.answers.lacks.clone(),
            };
            self.answers.unjudged.extend(reason.map(|reason| (part.name.clone(), reason)));
        }
    }
}

fn lacking(error: &str) -> String {
    format!("it imports a library that was not handed in and is not installed here: {error}")
}

/// C and C++ count as one, since they have the same `rand`.
pub fn language_of(origin: &Origin) -> &'static str {
    match FileKind::of(&origin.main).language() {
        Some(language) if language.is_c_or_cpp() => "C and C++",
        Some(language) => language.name,
        None => "Python",
    }
}
