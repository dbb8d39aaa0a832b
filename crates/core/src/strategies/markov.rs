//! `markov`: counts what followed each run of recent moves, and beats the likeliest.

use super::arguments::Arguments;
use super::{Builtin, Factory, Parameter, Strategy, most_frequent};
use crate::error::Result;
use crate::game::{Move, Round};
use crate::rng::Stream;

const PARAMETERS: &[Parameter] = &[
    Parameter::new("order", "2", "how many rounds it looks back: up to 12, or 6 with context=both"),
    Parameter::new("context", "theirs", "whose moves it looks at: theirs or both"),
];

pub const ENTRY: Builtin = Builtin::new(
    "markov",
    "Learns what usually follows its opponent's last few moves, and beats that",
    PARAMETERS,
    factory,
);

fn factory(arguments: &Arguments) -> Result<Factory> {
    let moves_a_round: u32 = arguments.choice("context", &[("theirs", 1), ("both", 2)])?;
    let order = arguments.number("order", 0..=12 / moves_a_round)?;
    let symbols = 3usize.pow(moves_a_round);
    Ok(Factory::learner(move || Markov { counts: vec![[0; 3]; symbols.pow(order)], context: 0, symbols }))
}

struct Markov {
    counts: Vec<[u32; 3]>,
    /// The last rounds, as the digits of a number in base `symbols`.
    context: usize,
    symbols: usize,
}

impl Strategy for Markov {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        most_frequent(self.counts[self.context], rng).up()
    }

    fn forecast(&self, _: Move) -> Option<[f64; 3]> {
        Some(self.counts[self.context].map(f64::from))
    }

    fn observe(&mut self, round: Round) {
        self.counts[self.context][round.theirs.index()] += 1;
        self.context = (self.context * self.symbols + round.index() % self.symbols) % self.counts.len();
    }
}

#[cfg(test)]
mod tests {
    use crate::strategies::contract::mean_score;

    #[test]
    fn it_learns_any_pattern_within_its_order() {
        assert!(mean_score("markov:order=1", "cycle") > 985.0);
        assert!(mean_score("markov", "sequence:RRPS") > 985.0);
        assert!(mean_score("markov:order=3", "sequence:RRRP") > 985.0);
        assert!(mean_score("markov:order=1", "sequence:RRRP") < 800.0);
    }

    #[test]
    fn seeing_both_sides_it_beats_a_reactive_opponent() {
        assert!(mean_score("markov:order=1,context=both", "stick-or-win") > 970.0);
    }
}
