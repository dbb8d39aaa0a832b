//! Everything exact about one pair of machines.

use serde::Serialize;

use super::chain::{Chain, Reward, rounds_between};
use super::{Named, TOLERANCE, long_run, tidy};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Round, Tally};
use crate::machine::{Machine, Orbit};

/// The exact result of one pair, from the side of the first of its `players`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ExactPair {
    /// The two names.
    pub players: [String; 2],
    /// The expected score of a match.
    pub expected: f64,
    /// The expected score per round, in the long run.
    pub long_run: f64,
    /// The expected score given each player's first move; `None` where a player never opens with that move.
    pub by_opening: [[Option<f64>; 3]; 3],
    /// What the opening decides.
    pub opening_effect: OpeningEffect,
    /// If neither plays at random after opening, the cycles that they can fall into.
    pub cycles: Vec<Cycle>,
}

/// What the first round decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OpeningEffect {
    /// Every possible opening gives the same expected score.
    None,
    /// The same player is ahead after every opening, by differing amounts.
    Margin,
    /// Who is ahead, or whether anyone is, depends on the opening.
    Winner,
}

/// Rounds that repeat for ever.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The openings that lead here, such as `RP`.
    pub openings: Vec<String>,
    /// Each player's moves through one turn of the cycle.
    pub moves: [String; 2],
    /// The first player's score over one turn.
    pub score: i64,
}

/// A pair's possible openings, and the chain that follows them.
pub struct Openings {
    possible: Vec<(Round, f64)>,
    chain: Chain,
    roots: Vec<usize>,
    reward: Reward,
}

/// The expected sum of `reward` over a match.
pub fn expected_total(players: [Named; 2], reward: Reward, rounds: u64, cancel: &Cancel) -> Result<f64> {
    Openings::rewarding(players, reward)?.expected(rounds, cancel).map(tidy)
}

impl Openings {
    pub fn of(players: [Named; 2]) -> Result<Self> {
        Self::rewarding(players, |round| round.outcome().score() as f64)
    }

    fn rewarding([first, second]: [Named; 2], reward: Reward) -> Result<Self> {
        let possible: Vec<(Round, f64)> =
            rounds_between(&first.1.states()[0], &second.1.states()[0]).collect();
        let rounds: Vec<Round> = possible.iter().map(|opening| opening.0).collect();
        let (chain, roots) = Chain::after_openings([first.1, second.1], &rounds, reward)
            .map_err(|error| error.at(format_args!("{} v {}", first.0, second.0)))?;
        Ok(Self { possible, chain, roots, reward })
    }

    /// Each opening, its probability, and the expected score of a match that starts with it.
    pub fn scores(&self, rounds: u64, cancel: &Cancel) -> Result<Vec<(Round, f64, f64)>> {
        let totals = self.chain.totals(rounds - 1, cancel)?;
        let scored =
            |(&(round, p), &root): (&(Round, f64), &usize)| (round, p, (self.reward)(round) + totals[root]);
        Ok(self.possible.iter().zip(&self.roots).map(scored).collect())
    }

    pub fn expected(&self, rounds: u64, cancel: &Cancel) -> Result<f64> {
        Ok(self.scores(rounds, cancel)?.iter().map(|&(_, p, score)| p * score).sum())
    }
}

impl ExactPair {
    pub(super) fn of(players: [Named; 2], rounds: u64, cancel: &Cancel) -> Result<Self> {
        let openings = Openings::of(players)?;
        let scores = openings.scores(rounds, cancel)?;
        let mut by_opening = [[None; 3]; 3];
        for &(round, _, score) in &scores {
            by_opening[round.own.index()][round.theirs.index()] = Some(tidy(score));
        }
        let gains = long_run::gains(&openings.chain, cancel)?;
        let long_run =
            openings.possible.iter().zip(&openings.roots).map(|(&(_, p), &root)| p * gains[root]).sum();
        let machines = players.map(|player| player.1);
        let is_deterministic = machines.iter().all(|machine| machine.is_deterministic());
        Ok(Self {
            players: players.map(|player| player.0.to_owned()),
            expected: tidy(scores.iter().map(|&(_, p, score)| p * score).sum()),
            long_run: tidy(long_run),
            opening_effect: OpeningEffect::of(range(&by_opening)),
            by_opening,
            cycles: if is_deterministic { cycles(machines, &openings.possible) } else { Vec::new() },
        })
    }

    /// The lowest and the highest score in `by_opening`.
    #[doc(hidden)]
    pub fn range(&self) -> [f64; 2] {
        range(&self.by_opening)
    }
}

fn range(by_opening: &[[Option<f64>; 3]; 3]) -> [f64; 2] {
    by_opening
        .iter()
        .flatten()
        .flatten()
        .fold([f64::MAX, f64::MIN], |[low, high], &x| [low.min(x), high.max(x)])
}

impl OpeningEffect {
    fn of([low, high]: [f64; 2]) -> Self {
        if high - low < TOLERANCE {
            OpeningEffect::None
        } else if low > TOLERANCE || high < -TOLERANCE {
            OpeningEffect::Margin
        } else {
            OpeningEffect::Winner
        }
    }
}

fn cycles(machines: [&Machine; 2], openings: &[(Round, f64)]) -> Vec<Cycle> {
    let mut found: Vec<Cycle> = Vec::new();
    for &(opening, _) in openings {
        let orbit = Orbit::new(machines, opening, u64::MAX);
        let turn = simplest_turn(orbit.cycle());
        let moves =
            [turn.iter().map(|r| r.own.letter()).collect(), turn.iter().map(|r| r.theirs.letter()).collect()];
        match found.iter_mut().find(|cycle| cycle.moves == moves) {
            Some(cycle) => cycle.openings.push(opening.letters()),
            None => {
                let score = turn.into_iter().collect::<Tally>().score();
                found.push(Cycle { openings: vec![opening.letters()], moves, score });
            }
        }
    }
    found
}

/// The shortest run of rounds that repeats to make `cycle`, rotated to come first in lexicographic order.
fn simplest_turn(cycle: &[Round]) -> Vec<Round> {
    let repeats_after = |period: &usize| {
        cycle.len().is_multiple_of(*period) && cycle[*period..] == cycle[..cycle.len() - period]
    };
    let turn = &cycle[..(1..cycle.len()).find(repeats_after).unwrap_or(cycle.len())];
    let from = |start: usize| turn[start..].iter().chain(&turn[..start]).copied();
    let first = (0..turn.len()).min_by(|&a, &b| from(a).map(Round::index).cmp(from(b).map(Round::index)));
    from(first.unwrap_or(0)).collect()
}
