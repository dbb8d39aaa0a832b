//! `rps grade`

use crate::failure::{Finding, Outcome};
use crate::options::{self, BotFlags, Jobs};
use crate::output::Output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Exercise {
    Assignment,
    Judge,
}

#[derive(clap::Args)]
pub struct Args {
    /// Which exercise the programs solve
    exercise: Exercise,
    /// Executables, Python files, commands in quotes, or folders of executables and Python files
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output<true, false>,
    #[command(flatten)]
    limits: BotFlags,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(&self.programs)?;
        let exercise = match self.exercise {
            Exercise::Assignment => rps_lab::Exercise::Assignment,
            Exercise::Judge => rps_lab::Exercise::Judge,
        };
        let grades =
            rps_lab::grade(exercise, &self.programs, &options::settings(&[&self.jobs, &self.limits]))?;
        self.output.show_or_csv(grades.as_slice())?;
        Ok(Finding::fine_if(grades.iter().all(|grade| grade.passed == grade.total)))
    }
}
