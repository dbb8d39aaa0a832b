//! `rps compare`

use rps_lab::{Compare, Player};

use super::failure::{Finding, Outcome};
use super::options::{self, Function, Play};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The version before the change
    old: String,
    /// The version after it; the verdict is about this one
    new: String,
    /// The pool of opponents
    #[arg(long, value_name = "PLAYER", num_args = 1.., default_value = "@builtin")]
    against: Vec<String>,
    /// The largest difference, in points a match, that counts as equivalent
    #[arg(long, value_name = "X", default_value_t = 5.0, allow_negative_numbers = true)]
    margin: f64,
    /// Give up after this many matches for each opponent
    #[arg(long, value_name = "M", default_value = "1000", value_parser = options::count)]
    max_matches: u64,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    play: Play,
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(self.against.iter().chain([&self.old, &self.new]))?;
        let compare = Compare::new(
            Player::parse(&self.old)?,
            Player::parse(&self.new)?,
            self.function.players(&self.against)?,
        );
        let found = compare
            .margin(self.margin)
            .max_matches(self.max_matches)
            .play(&options::settings(&[&self.play]))?;
        self.output.show(&found).map(|()| Finding::Fine)
    }
}
