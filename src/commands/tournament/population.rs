//! How a population of a tournament's players would change, going by the tournament's scores.

use std::collections::HashMap;

use rps_lab_core::analysis::{Scorer, Side, largest_shift, replicator};
use rps_lab_core::cancel::Cancel;
use rps_lab_core::limits;
use rps_lab_core::stats::Estimate;

use super::results::TournamentResult;
use crate::commands::payoffs::{Payoffs, USUAL_STAKES};

const GENERATIONS: u64 = 200;
/// Each step costs the square of this.
const MOST_PLAYERS: usize = 500;
/// With more finite-state players than this, solving every pair would make a report slow to write.
const MOST_SOLVED: usize = 100;

/// Replicator dynamics from equal shares, for the best players in order of rank.
pub(crate) struct Outlook {
    pub trajectory: Vec<Vec<f64>>,
    /// The most that a final share can move within the margins of error of the scores.
    pub share_margin: f64,
}

impl TournamentResult {
    pub(crate) fn outlook(&self) -> Outlook {
        const NOT_CANCELLED: &str = "only cancelling fails it, and nobody can";
        let cancel = &Cancel::new();
        let Payoffs { table, margins, .. } = self.payoffs(cancel);
        let start = vec![1.0 / table.len() as f64; table.len()];
        let trajectory = replicator(&table, &start, GENERATIONS, cancel).expect(NOT_CANCELLED);
        let share_margin = largest_shift(&table, &margins, &trajectory, cancel).expect(NOT_CANCELLED);
        Outlook { trajectory, share_margin }
    }

    /// Pairs that have not met count as even.
    fn payoffs(&self, cancel: &Cancel) -> Payoffs {
        let rounds = self.conditions.rounds;
        let names = self.standings.iter().map(|standing| &standing.name);
        let ranks = HashMap::<_, _>::from_iter(names.zip(0..MOST_PLAYERS));
        let scorer = Scorer { rounds, noise: self.conditions.noise, cancel };
        let is_quick = rounds <= limits::ROUNDS && self.machines.len() <= MOST_SOLVED;
        let side = |rank: usize| {
            let standing = &self.standings[rank];
            let machine =
                self.machines.get(&standing.name).filter(|machine| is_quick || machine.is_uniform());
            Side { name: &standing.name, machine, may_forfeit: standing.forfeits > 0 }
        };
        let mut payoffs = Payoffs::new(ranks.len(), USUAL_STAKES, rounds);
        for pair in &self.pairs {
            let [Some(&i), Some(&j)] = pair.players.each_ref().map(|name| ranks.get(name)) else { continue };
            // With the usual stakes, ties make no difference to a payoff.
            match scorer.score([side(i), side(j)]) {
                Ok(Some(score)) => payoffs.set_exact([i, j], score, 0.0),
                _ => payoffs.set_sampled([i, j], Estimate { mean: pair.mean, ci95: pair.ci95 }, 0.0),
            }
        }
        payoffs
    }
}
