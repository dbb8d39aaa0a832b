//! `regret-matching`: throws each move in proportion to how much it regrets not always throwing it.
//!
//! Hart and Mas-Colell, "A simple adaptive procedure leading to correlated equilibrium" (2000).

use super::{Builtin, Factory, Strategy};
use crate::game::{Move, Round};
use crate::rng::Stream;

pub const ENTRY: Builtin =
    Builtin::new("regret-matching", "Prefers the moves that would have scored best so far", &[], |_| {
        Ok(Factory::learner(|| RegretMatching { regrets: [0.0; 3] }))
    });

struct RegretMatching {
    regrets: [f64; 3],
}

impl Strategy for RegretMatching {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        rng.weighted_move(self.regrets)
    }

    fn observe(&mut self, round: Round) {
        for (regret, instead) in self.regrets.iter_mut().zip(Move::ALL) {
            *regret += (instead.against(round.theirs).score() - round.outcome().score()) as f64;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::strategies::contract::mean_score;

    #[test]
    fn it_nears_the_best_single_move() {
        assert!(mean_score("regret-matching", "rock") > 990.0);
        assert!(mean_score("regret-matching", "biased") > 200.0);
    }
}
