//! `rps grade`

use std::path::PathBuf;

use rps_lab::report::destination;
use rps_lab::{Grading, report};

use super::failure::{Failure, Finding, Outcome};
use super::options::{self, BotFlags, Jobs, Seed};
use super::output::{self, Output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Exercise {
    Assignment,
    Judge,
    Fcc,
}

#[derive(clap::Args)]
pub struct Args {
    /// Which exercise the programs solve; fcc is freeCodeCamp's Rock Paper Scissors project
    exercise: Exercise,
    /// Source files, executables, commands in quotes, folders of such files, or a class's zip or folder
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<String>,
    /// Write feedback in words to this folder, a file for each student
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Allow other text around the answer, such as "Enter a case:"
    #[arg(long)]
    ignore_prompts: bool,
    /// Take each folder or zip as one student's submission, not as a class
    #[arg(long)]
    submission: bool,
    /// For fcc: how many times to run the test, each with its own seed [default: 20]
    #[arg(long, value_name = "N", value_parser = options::count)]
    runs: Option<u64>,
    /// For fcc: the RPS_game.py that every bot meets [default: the one beside each]
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output<true, false, true>,
    #[command(flatten)]
    limits: BotFlags,
}

impl Args {
    pub fn run(self) -> Outcome {
        let settings = options::settings(&[&self.seed, &self.jobs, &self.limits]);
        let exercise = match self.exercise {
            Exercise::Assignment => rps_lab::Exercise::Assignment,
            Exercise::Judge => rps_lab::Exercise::Judge,
            Exercise::Fcc => rps_lab::Exercise::Fcc,
        };
        if exercise != rps_lab::Exercise::Fcc && (self.runs.is_some() || self.game.is_some()) {
            return Err(Failure::Error(
                "--runs and --game are only for `rps grade fcc`; leave them out".into(),
            ));
        }
        let grading = match self.submission {
            true => Grading::of_submissions(exercise, &self.programs, &settings)?,
            false => Grading::new(exercise, &self.programs, &settings)?,
        };
        let grading = self.runs.into_iter().fold(grading, Grading::runs);
        let grading = self.game.iter().fold(grading, Grading::game);
        let count = grading.students().len();
        if self.output.is_gradescope() && count != 1 {
            return Err(Failure::Error(format!(
                "--format gradescope is for one submission, and there are {count}; \
                 name one, or add --submission if these files are all one student's"
            )));
        }
        let notes = match &self.feedback {
            Some(folder) => destination::prepare_feedback(folder, &grading, &self.programs)?,
            None => Vec::new(),
        };
        // After the feedback folder is made, since the gradebook may go there too.
        self.output.prepare(&self.programs)?;
        self.output.prepare(grading.files().iter().chain(&notes))?;

        let grades = grading.ignore_prompts(self.ignore_prompts).run(&settings)?;
        // Each is written even if the other cannot be, as when the reader of a pipe has left.
        let shown = match self.output.is_gradescope() {
            true => self.output.json(&report::gradescope(&grades[0])),
            false => self.output.show_or_csv(grades.as_slice()),
        };
        for (path, grade) in notes.iter().zip(&grades) {
            output::save(path, &report::feedback(grade))?;
        }
        shown.map(|()| Finding::fine_if(grades.iter().all(|grade| grade.passed == grade.total)))
    }
}
