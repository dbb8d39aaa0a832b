//! `history-match`: finds the longest earlier run of moves that matches the latest moves, and expects the
//! opponent to repeat what followed it.

use super::recall::{Recall, WINDOW, Whose};
use super::{Builtin, Factory, Parameter, Strategy};
use crate::game::{Move, Round};
use crate::rng::Stream;

const PARAMETERS: &[Parameter] = &[
    Parameter::new("window", "1024", "how many rounds back it searches, at most 1024"),
    Parameter::new("context", "both", "whose moves must match: theirs, own or both"),
];

pub const ENTRY: Builtin = Builtin::new(
    "history-match",
    "Finds the last time that the game went this way, and beats what came next",
    PARAMETERS,
    |arguments| {
        let window = arguments.number("window", 1..=WINDOW)?;
        let whose = arguments
            .choice("context", &[("theirs", Whose::Theirs), ("own", Whose::Own), ("both", Whose::Both)])?;
        Ok(Factory::learner(move || HistoryMatch { recall: Recall::new(), window, whose }))
    },
);

struct HistoryMatch {
    recall: Recall,
    window: usize,
    whose: Whose,
}

impl Strategy for HistoryMatch {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        self.recall
            .sequel(self.whose, self.window)
            .map_or_else(|| rng.uniform_move(), |round| round.theirs.up())
    }

    fn forecast(&self, _: Move) -> Option<[f64; 3]> {
        let sequel = self.recall.sequel(self.whose, self.window);
        Some(Move::ALL.map(|theirs| f64::from(sequel.is_some_and(|round| round.theirs == theirs))))
    }

    fn observe(&mut self, round: Round) {
        self.recall.record(round);
    }
}

#[cfg(test)]
mod tests {
    use crate::strategies::contract::mean_score;

    #[test]
    fn it_learns_long_patterns_and_reactions() {
        assert!(mean_score("history-match:context=theirs", "sequence:RRRRRPRRRRSPPSRSSPSS") > 950.0);
        assert!(mean_score("history-match", "stick-or-win") > 970.0);
        assert!(mean_score("history-match:context=own", "copy") > 970.0);
    }
}
