//! What a person tends to do after a win, a tie and a loss.

use std::cmp::Reverse;

use rps_lab_core::game::{Outcome, Round};
use rps_lab_core::machine::Word;
use rps_lab_core::sort::Sort;
use rps_lab_core::strategies::classic;
use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

/// Nine reactions and three strategies are tested. Bonferroni's correction keeps the chance of any false
/// positive within 5%.
const SIGNIFICANCE: f64 = 0.05 / 12.0;
/// With fewer reactions, even a habit that is followed two times in three is usually not significant.
pub const ENOUGH_REACTIONS: u64 = 30;

/// The patterns in one player's moves, as `rps play` shows them. Start with `explain_games`.
///
/// ```
/// use rps_lab::{Habits, Move, Round};
///
/// let rounds: Vec<Round> = (0..40).map(|i| Round::new(Move::ALL[i % 3], Move::Rock)).collect();
/// let habits = Habits::of(&rounds);
/// assert_eq!((habits.nearest, habits.agreeing, habits.beyond_chance), ("cycle", 39, true));
/// ```
#[doc(hidden)]
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Habits {
    /// After a win, a tie and a loss.
    pub after: [Habit; 3],
    /// The number of moves that followed another move, which is one fewer than the number of rounds.
    pub reactions: u64,
    /// The classic strategy that would have made most of those moves.
    pub nearest: &'static str,
    /// How many of them it would have made.
    pub agreeing: u64,
    /// Whether that is more than chance explains.
    pub beyond_chance: bool,
}

/// What followed one outcome.
#[doc(hidden)]
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Habit {
    /// `win`, `tie` or `loss`.
    pub outcome: &'static str,
    /// Times the same move was thrown again.
    pub stick: u64,
    /// Times the next move was the one that beats the last.
    pub up: u64,
    /// Times the next move was the one that the last beats.
    pub down: u64,
    /// Whether the commonest of the three is commoner than chance explains.
    pub beyond_chance: bool,
}

impl Habits {
    /// The habits of the player whose moves are `own` in `rounds`.
    pub fn of(rounds: &[Round]) -> Self {
        let following = |rule: &dyn Fn(Outcome) -> Option<Word>| {
            let follows = |pair: &&[Round]| {
                rule(pair[0].outcome()).and_then(|word| word.after(pair[0]).as_pure()) == Some(pair[1].own)
            };
            rounds.windows(2).filter(follows).count() as u64
        };
        let after = Outcome::ALL.map(|outcome| {
            let [stick, up, down] = [Word::Stick, Word::Up, Word::Down]
                .map(|word| following(&|last| (last == outcome).then_some(word)));
            Habit {
                outcome: outcome.word(),
                stick,
                up,
                down,
                beyond_chance: is_beyond_chance(stick.max(up).max(down), stick + up + down),
            }
        });
        let mut classics = classic::ALL.map(|(name, rule)| (name, following(&|last| Some(rule(last)))));
        classics.order_by_key(|classic| Reverse(classic.1));
        let ((nearest, agreeing), reactions) = (classics[0], rounds.len().saturating_sub(1) as u64);
        Self { after, reactions, nearest, agreeing, beyond_chance: is_beyond_chance(agreeing, reactions) }
    }
}

/// An exact one-sided binomial test against a probability of 1/3.
fn is_beyond_chance(hits: u64, tries: u64) -> bool {
    hits > 0 && Binomial::new(1.0 / 3.0, tries).is_ok_and(|chance| chance.sf(hits - 1) < SIGNIFICANCE)
}

#[cfg(test)]
mod tests {
    use rps_lab_core::rng::Stream;

    use super::*;

    #[test]
    fn five_in_a_row_is_the_least_that_counts() {
        // 3^-4 = 0.0123 is above 0.05/12 = 0.00417, and 3^-5 = 0.00412 is below.
        assert!(!is_beyond_chance(4, 4) && is_beyond_chance(5, 5));
    }

    #[test]
    fn a_random_player_is_seldom_told_of_a_habit() {
        let mut rng = Stream::new(4);
        let accused = (0..1_000).filter(|_| {
            let habits = Habits::of(&Vec::from_iter(
                (0..60).map(|_| Round::new(rng.uniform_move(), rng.uniform_move())),
            ));
            habits.beyond_chance || habits.after.iter().any(|habit| habit.beyond_chance)
        });
        assert!(accused.count() <= 50);
    }
}
