//! The teacher's own solution, which gives the answers that the exercise file leaves out.

use rps_lab_bots::Origin;
use rps_lab_bots::calls::{Answer, CaseLimits, CaseRequest, Harness, Question, Reply};
use rps_lab_bots::program::Ending;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::settings::Settings;
use rps_lab_core::text::printable;

use super::examine::{Examiner, Subject, language_of};
use super::miss::Miss;
use super::prompts::Prompts;
use super::{Grade, Solution};
use crate::feedback::with_failures;
use crate::file::{Case, ExerciseFile, Expected, Part, Requirement};

/// A few of a part's cases are tried with this many other seeds, to see whether its answers depend on chance.
const OTHER_SEEDS: u32 = 24;

impl ExerciseFile {
    /// The same exercise, with an answer for every case. It is an error if the teacher's solution would not get full
    /// marks.
    #[doc(hidden)]
    pub fn with_answers(&self, settings: &Settings) -> Result<Self> {
        let mut exercise = self.clone();
        // The teacher's own code needs no sandbox, and its warnings are not about a student.
        let run = RunContext::new(&settings.clone().sandbox(false).on_warning(|_| {}));
        let path = exercise.solution.take();
        let place = |error: Error| match &path {
            Some(path) => error.at(format_args!("nothing can be graded by the solution {}", path.display())),
            None => error,
        };
        let origin = path.as_deref().map(Origin::of_file);
        if let Some(origin) = &origin {
            exercise.take_answers(origin, &run).map_err(place)?;
        }
        for part in exercise.parts.iter_mut().filter(|part| matches!(part.requirement, Requirement::Listed)) {
            part.cases =
                part.cases.drain(..).map(|case| case.with_plain_features(&part.parameters)).collect();
        }
        origin.map_or(Ok(()), |origin| exercise.check_full_marks(&origin, run).map_err(place))?;
        Ok(exercise)
    }

    fn take_answers(&mut self, origin: &Origin, run: &RunContext) -> Result<()> {
        for is_function in [true, false] {
            let lacks_answers = |part: &&mut Part| {
                let is_listed = matches!(part.requirement, Requirement::Listed);
                is_listed
                    && part.is_function == is_function
                    && part.cases.iter().any(|case| case.expected.is_none())
            };
            let parts = Vec::from_iter(self.parts.iter_mut().filter(lacks_answers));
            let signatures = Vec::from_iter(parts.iter().filter_map(|part| part.signature()));
            let harness = match is_function {
                _ if parts.is_empty() => continue,
                true => Harness::of_functions(origin, &signatures, run)?,
                false => Harness::of_program(origin, run)?,
            };
            take_answers_of(parts, &harness, language_of(origin), run)?;
        }
        Ok(())
    }

    fn check_full_marks(&self, origin: &Origin, run: RunContext) -> Result<()> {
        self.build_opponents(&run)?;
        let examiner =
            Examiner { exercise: self, prompts: Prompts::new(self, false), may_use_main: false, run };
        let mut grade =
            Grade::new(&Solution::of_file(&origin.main), self, examiner.examine(Subject::Source(origin))?);
        grade.problem.take().map_or(Ok(()), |problem| Err(Error::input(problem)))?;
        // The teacher may see the hidden cases.
        grade.failures.iter_mut().for_each(|failure| failure.hidden = false);
        grade.functions.iter_mut().for_each(|function| function.hidden = false);
        grade.functions.iter().find(|function| function.passed < function.total).map_or(Ok(()), |function| {
            let failures = with_failures(&grade, function, 1);
            Err(Error::input(format!("it does not get full marks itself. {}: {failures}", function.name)))
        })
    }

    pub(super) fn build_opponents(&self, run: &RunContext) -> Result<()> {
        for opponent in self.parts.iter().filter_map(Part::target).flat_map(|target| &target.opponents) {
            let place = format!("the opponent {}", printable(opponent.name()));
            opponent.build(run)?.map_err(|error| error.clone().at(place))?;
        }
        Ok(())
    }
}

fn take_answers_of(
    mut parts: Vec<&mut Part>,
    harness: &Harness,
    language: &str,
    run: &RunContext,
) -> Result<()> {
    // For each part, its cases that lack an answer, and then some of them again with other seeds.
    let mut requests = Vec::new();
    for part in &parts {
        let open =
            Vec::from_iter(part.cases.iter().filter(|case| case.expected.is_none()).map(Case::request));
        requests.extend(&open);
        requests.extend(
            (1..=OTHER_SEEDS)
                .zip(open.iter().cycle())
                .map(|(step, case)| CaseRequest { seed: case.seed + step, ..*case }),
        );
    }
    let mut replies = replies_to(&requests, harness, run)?.into_iter();
    for part in &mut parts {
        let (name, mut taken) = (&part.name, Vec::new());
        for case in part.cases.iter_mut().filter(|case| case.expected.is_none()) {
            let reply = replies.next().expect("each request has a reply");
            case.expected = Some(answer_in(&reply).ok_or_else(|| no_answer(name, case, &reply))?);
            taken.push(case.expected.clone());
        }
        let again = replies.by_ref().take(OTHER_SEEDS as usize).zip(taken.iter().cycle());
        if again.filter(|(reply, first)| answer_in(reply) != **first).count() > 0 {
            part.random_in = Some(language.into());
        }
    }
    Ok(())
}

/// A reply to each request. After a time-out, the rest are taken to time out too.
fn replies_to(requests: &[CaseRequest], harness: &Harness, run: &RunContext) -> Result<Vec<Reply>> {
    const BATCH: usize = 1_000;
    let (mut replies, limits) =
        (Vec::<Reply>::new(), CaseLimits::within(run.settings.bot_limits().move_time));
    while replies.len() < requests.len() {
        let rest = &requests[replies.len()..];
        replies.extend(harness.answer(&rest[..rest.len().min(BATCH)], limits, run)?);
        if let Some(last) = replies.last().filter(|last| last.answer == Answer::Ended(Ending::TimedOut)) {
            replies.resize(requests.len(), last.clone());
        }
    }
    Ok(replies)
}

/// What the solution returns, or if it returns nothing, what it prints.
fn answer_in(reply: &Reply) -> Option<Expected> {
    match &reply.answer {
        answer if answer.is_arbitrary() => None,
        Answer::Returned(value) => Some(Expected::Returns(value.clone())),
        Answer::ReturnedNothing | Answer::Ended(Ending::Success) => Some(Expected::printing(&reply.printed)),
        _ => None,
    }
}

fn no_answer(part: &str, case: &Case, reply: &Reply) -> Error {
    let subject = match &case.question {
        Question::Call { arguments, .. } => {
            format!("{part}({})", Vec::from_iter(arguments.iter().map(ToString::to_string)).join(", "))
        }
        Question::Run(input) => format!("on the input {input:?} it"),
    };
    let problem = match &reply.answer {
        Answer::Absent => {
            return Error::input(format!("it has no function `{part}` that takes these arguments"));
        }
        Answer::Broken(what) => return Error::input(format!("it {what}")),
        Answer::ReturnedOther(what) => {
            format!("returned {what}, and an answer is a whole number, text, true or false")
        }
        _ => Miss::problem_in(reply).unwrap_or_default(),
    };
    Error::input(printable(&format!("{subject} {problem}")))
}
