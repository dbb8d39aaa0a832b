//! `rps list`

use crate::failure::{Finding, Outcome};
use crate::output::Output;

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
