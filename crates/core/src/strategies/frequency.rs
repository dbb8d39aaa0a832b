//! `frequency`: beats the move that the opponent has thrown most.

use super::{Builtin, Factory, Parameter, Strategy, most_frequent};
use crate::game::{Move, Round};
use crate::rng::Stream;

const PARAMETERS: &[Parameter] = &[Parameter::new("decay", "1", "what counts are multiplied by each round")];

pub const ENTRY: Builtin = Builtin::new(
    "frequency",
    "Throws the move that beats its opponent's most frequent move",
    PARAMETERS,
    |arguments| {
        let decay = arguments.number("decay", 0.0..=1.0)?;
        Ok(Factory::learner(move || Frequency { counts: [0.0; 3], decay }))
    },
);

/// Smaller counts are dropped before they turn subnormal, which is slow.
const NEGLIGIBLE: f64 = 1e-100;

struct Frequency {
    counts: [f64; 3],
    decay: f64,
}

impl Strategy for Frequency {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        most_frequent(self.counts, rng).up()
    }

    fn forecast(&self, _: Move) -> Option<[f64; 3]> {
        Some(self.counts)
    }

    fn observe(&mut self, round: Round) {
        self.counts = self.counts.map(|count| if count > NEGLIGIBLE { count * self.decay } else { 0.0 });
        self.counts[round.theirs.index()] += 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strategies::contract::mean_score;

    #[test]
    fn it_takes_what_a_bias_offers() {
        assert!(mean_score("frequency", "scissors") >= 998.0);
        // Paper against 2:1:1 earns 1/2 - 1/4 a round.
        assert!((mean_score("frequency", "biased") - 250.0).abs() < 30.0);
    }

    #[test]
    fn its_forecast_is_what_it_has_counted() {
        let mut learner = Frequency { counts: [0.0; 3], decay: 1.0 };
        for theirs in [Move::Rock, Move::Scissors, Move::Rock] {
            learner.observe(Round::new(Move::Rock, theirs));
        }
        assert_eq!(learner.forecast(Move::Paper), Some([2.0, 0.0, 1.0]));
    }

    #[test]
    fn decay_lets_it_follow_a_change() {
        let slow_cycle = format!("sequence:{}{}{}", "R".repeat(50), "P".repeat(50), "S".repeat(50));
        assert!(mean_score("frequency:decay=0.5", &slow_cycle) > 900.0);
    }
}
