//! `rps evolve`

use rps_lab::{Evolve, Process};

use super::failure::{Finding, Outcome};
use super::options::{self, Function, Play};
use super::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Strategies, files, functions, folders, classes or groups
    #[arg(value_name = "PLAYER", default_value = "@builtin")]
    players: Vec<String>,
    /// An infinite population, or a finite one in which chance has a part [default: replicator, unless a flag for moran is given]
    #[arg(long, value_name = "replicator|moran")]
    process: Option<Process>,
    /// A weight at the start for each player, in their order [default: equal]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = options::fraction, allow_hyphen_values = true)]
    shares: Option<Vec<f64>>,
    /// How long to go on [default: 200, or 1000 for moran]
    #[arg(long, value_name = "G", value_parser = options::count)]
    generations: Option<u64>,
    /// What a round pays for a win, a tie and a loss
    #[arg(long, value_name = "W,T,L", default_value = "1,0,-1", value_parser = payoff, allow_hyphen_values = true)]
    payoff: [f64; 3],
    /// For moran: the number of individuals [default: 100]
    #[arg(long, value_name = "N", value_parser = options::count)]
    population: Option<u64>,
    /// For moran: how strongly the fitter are copied; 0 is not at all [default: 1]
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    selection: Option<f64>,
    /// For moran: the chance in a step of becoming a player drawn at random [default: 0]
    #[arg(long, value_name = "P", value_parser = options::fraction, allow_negative_numbers = true)]
    mutation: Option<f64>,
    /// Matches for each pair that cannot be solved exactly
    #[arg(long, value_name = "M", default_value = "20", value_parser = options::count)]
    matches: u64,
    #[command(flatten)]
    function: Function,
    #[command(flatten)]
    output: Output<true, true>,
    #[command(flatten)]
    play: Play,
}

fn payoff(text: &str) -> Result<[f64; 3], String> {
    let numbers = text.split(',').map(options::fraction).collect::<Result<Vec<f64>, String>>()?;
    numbers
        .try_into()
        .map_err(|_| "expected three numbers, for a win, a tie and a loss, such as 2,0,-1".into())
}

impl Args {
    pub fn run(self) -> Outcome {
        self.output.prepare(&self.players)?;
        let evolve =
            Evolve::new(self.function.players(&self.players)?).payoff(self.payoff).matches(self.matches);
        let evolve = self.process.into_iter().fold(evolve, Evolve::process);
        let evolve = self.shares.into_iter().fold(evolve, Evolve::shares);
        let evolve = self.generations.into_iter().fold(evolve, Evolve::generations);
        let evolve = self.population.into_iter().fold(evolve, Evolve::population);
        let evolve = self.selection.into_iter().fold(evolve, Evolve::selection);
        let evolve = self.mutation.into_iter().fold(evolve, Evolve::mutation);
        self.output.show_in_any_format(&evolve.play(&options::settings(&[&self.play]))?)?;
        Ok(Finding::Fine)
    }
}
