//! Builds one solution, and runs it on every case.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rps_lab_bots::program::Program;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{ErrorKind, Result};
use rps_lab_core::settings::Progress;

use super::answers::Answers;
use super::attempt::GradedProgram;
use super::cases::Case;
use super::solutions::Solution;
use super::timeout::AdaptiveTimeout;
use super::{Grading, functions, score};

/// On the progress bar, building a program counts as this many cases.
pub const CASES_A_BUILD: u64 = 150;

/// Builds a solution into a program. It may add what it finds, such as missing functions, to the answers.
pub type ProgramMaker<'a> = dyn Fn(&Solution, &mut Answers) -> Result<Arc<dyn Program>> + Sync + 'a;

impl Grading {
    pub(super) fn build(
        &self,
        solution: &Solution,
        answers: &mut Answers,
        run: &RunContext,
    ) -> Result<Arc<dyn Program>> {
        Ok(Arc::new(match self.called() {
            Some(exercise) => functions::build(solution, exercise, answers, run)?,
            None => solution.prepare(run)?,
        }))
    }

    pub(super) fn answers_of(
        &self,
        solution: &Solution,
        build: &ProgramMaker,
        cases: &[Case],
        run: &RunContext,
        progress: &Progress,
    ) -> Result<Answers> {
        let mut answers = Answers::not_run(cases, None);
        let built = build(solution, &mut answers);
        progress.advance(CASES_A_BUILD);
        let program = match built {
            Ok(program) => program,
            Err(error) if error.kind() == ErrorKind::Input => {
                progress.advance(cases.len() as u64);
                return Ok(Answers { problem: Some(error.to_string()), missing: BTreeMap::new(), ..answers });
            }
            Err(error) => return Err(error),
        };
        answers.warnings = program.warnings();
        let graded = GradedProgram {
            program,
            timeout: Mutex::new(AdaptiveTimeout::new(&run.settings)),
            exercise: self.exercise,
            ignores_prompts: self.ignores_prompts && !self.calls_functions,
            is_from_source: solution.needs_building(),
        };
        let defined = (0..cases.len()).filter(|&index| !answers.missing.contains_key(cases[index].function));
        let (scored, called): (Vec<_>, Vec<_>) = defined.partition(|&index| cases[index].input.is_empty());
        progress.advance((cases.len() - called.len()) as u64);
        let inputs = Vec::from_iter(called.iter().map(|&index| &cases[index]));
        for (index, miss) in called.into_iter().zip(graded.attempt_all(&inputs, run, || progress.advance(1))?)
        {
            answers.misses[index] = miss;
        }
        for index in scored {
            let part = self.parts().iter().find(|part| part.function == cases[index].function);
            let (score, miss) =
                score::attempt(solution.origin()?, part.expect("each case is of a part"), run)?;
            answers.scores.extend(score.map(|score| (cases[index].function.into(), score)));
            answers.misses[index] = miss;
        }
        Ok(answers)
    }
}
