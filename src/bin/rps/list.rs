//! `rps list`

use super::failure::{Finding, Outcome};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare([""; 0])?;
        self.output.show(rps_lab::Builtin::all()).map(|()| Finding::Fine)
    }
}
