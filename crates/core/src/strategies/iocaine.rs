//! `iocaine`: the design of Dan Egnor's Iocaine Powder, which won the first RoShamBo competition.
//!
//! Predictors guess both the opponent's next move and our own, as the opponent might guess it. Each
//! of the two guesses is answered in three ways, which covers every depth of "I know that you
//! know". For each of several horizons the answer with the best recent score is put forward, and
//! the horizon whose picks have done best plays.

use std::array::from_fn;

use super::recall::{Recall, WINDOW, Whose};
use super::{Builtin, Factory, Strategy};
use crate::game::{Move, Round};
use crate::rng::Stream;

pub const ENTRY: Builtin = Builtin::new(
    "iocaine",
    "Predicts its opponent in many ways, and follows the one that has worked lately",
    &[],
    |_| Ok(Factory::learner(Iocaine::new)),
);

/// How many rounds back predictors look, and answers are scored.
const HORIZONS: [usize; 6] = [1000, 100, 10, 5, 2, 1];
/// Each horizon has three history matchers and one frequency counter, and each of those guesses both players'
/// moves. One random guess is added.
const GUESSES: usize = HORIZONS.len() * 4 * 2 + 1;
const ANSWERS: usize = GUESSES * 3;
const _: () = assert!(HORIZONS[0] < WINDOW);

struct Iocaine {
    recall: Recall,
    /// A ring buffer of recent rounds, with what each answer would have scored in them.
    past: Vec<(Round, [i8; ANSWERS])>,
    played: usize,
    horizons: [Horizon; HORIZONS.len()],
    guesses: [Move; GUESSES],
}

struct Horizon {
    own_counts: [u16; 3],
    their_counts: [u16; 3],
    scores: [i16; ANSWERS],
    pick: Move,
    picks_score: i64,
}

impl Iocaine {
    fn new() -> Self {
        let horizon = |_| Horizon {
            own_counts: [0; 3],
            their_counts: [0; 3],
            scores: [0; ANSWERS],
            pick: Move::Rock,
            picks_score: 0,
        };
        Self {
            recall: Recall::new(),
            past: Vec::new(),
            played: 0,
            horizons: from_fn(horizon),
            guesses: [Move::Rock; GUESSES],
        }
    }
}

impl Strategy for Iocaine {
    fn choose(&mut self, rng: &mut Stream) -> Move {
        pick_with_widest_vectors(self, rng)
    }

    fn forecast(&self, chosen: Move) -> Option<[f64; 3]> {
        Some(Move::ALL.map(|theirs| f64::from(theirs.up() == chosen)))
    }

    fn observe(&mut self, round: Round) {
        learn_with_widest_vectors(self, round);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn pick_with_widest_vectors(iocaine: &mut Iocaine, rng: &mut Stream) -> Move {
    iocaine.pick(rng)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn learn_with_widest_vectors(iocaine: &mut Iocaine, round: Round) {
    iocaine.learn(round);
}

impl Iocaine {
    #[inline(always)]
    fn pick(&mut self, rng: &mut Stream) -> Move {
        let random = rng.uniform_move();
        let commonest = |counts: [u16; 3]| {
            let candidates = [random, random.up(), random.down()].into_iter();
            candidates.max_by_key(|thrown| counts[thrown.index()]).unwrap_or(random)
        };
        self.guesses = [random; GUESSES];
        for ((guesses, horizon), rounds) in self.guesses.chunks_mut(8).zip(&self.horizons).zip(HORIZONS) {
            for (pair, whose) in guesses.chunks_mut(2).zip(Whose::ALL) {
                if let Some(sequel) = self.recall.sequel(whose, rounds) {
                    pair.copy_from_slice(&[sequel.theirs, sequel.own]);
                }
            }
            guesses[6..].copy_from_slice(&[commonest(horizon.their_counts), commonest(horizon.own_counts)]);
        }
        for horizon in &mut self.horizons {
            let top = horizon.scores.iter().fold(i16::MIN, |top, &score| top.max(score));
            let answer = horizon.scores.iter().position(|&score| score == top).unwrap_or(0);
            horizon.pick = Move::wrapping(self.guesses[answer % GUESSES].index() + answer / GUESSES);
        }
        self.horizons
            .iter()
            .rev()
            .max_by_key(|horizon| horizon.picks_score)
            .map_or(random, |horizon| horizon.pick)
    }

    #[inline(always)]
    fn learn(&mut self, round: Round) {
        let mut payoffs = [0; ANSWERS];
        for (shift, payoffs) in payoffs.chunks_mut(GUESSES).enumerate() {
            // Shifting a guess up by `shift` scores the same as shifting the opponent's move down by `shift`.
            let theirs = Move::wrapping(round.theirs.index() + 3 - shift);
            let (wins, loses) = (theirs.up(), theirs.down());
            for (payoff, &guess) in payoffs.iter_mut().zip(&self.guesses) {
                *payoff = i8::from(guess == wins) - i8::from(guess == loses);
            }
        }
        for (horizon, rounds) in self.horizons.iter_mut().zip(HORIZONS) {
            horizon.picks_score += horizon.pick.against(round.theirs).score();
            horizon.count(round, &payoffs, 1);
            if let Some(expired) = self.played.checked_sub(rounds) {
                let (round, payoffs) = &self.past[expired % WINDOW];
                horizon.count(*round, payoffs, -1);
            }
        }
        match self.past.get_mut(self.played % WINDOW) {
            Some(oldest) => *oldest = (round, payoffs),
            None => self.past.push((round, payoffs)),
        }
        self.played += 1;
        self.recall.record(round);
    }
}

impl Horizon {
    #[inline(always)]
    fn count(&mut self, round: Round, payoffs: &[i8; ANSWERS], sign: i16) {
        for count in [&mut self.own_counts[round.own.index()], &mut self.their_counts[round.theirs.index()]] {
            *count = count.wrapping_add_signed(sign);
        }
        for (score, &payoff) in self.scores.iter_mut().zip(payoffs) {
            *score = score.wrapping_add(sign * i16::from(payoff));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::strategies::contract::mean_score;

    #[test]
    fn it_crushes_patterns_and_reactions() {
        for opponent in ["rock", "cycle", "stick-or-switch", "stick-or-win", "beat-last", "sequence:RRPSSPR"]
        {
            assert!(mean_score("iocaine", opponent) > 950.0, "{opponent}");
        }
    }

    #[test]
    fn it_second_guesses_the_simpler_learners() {
        for (opponent, at_least) in [("frequency", 300.0), ("history-match", 500.0), ("markov", 30.0)] {
            assert!(mean_score("iocaine", opponent) > at_least, "{opponent}");
        }
    }
}
