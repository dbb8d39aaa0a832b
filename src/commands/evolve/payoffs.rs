//! Each player's payoff per round against each other player. It is exact for two finite-state players, and
//! for uniformly random play against a player that cannot forfeit. Otherwise it is estimated by playing matches.

use rps_lab_core::analysis::expected_total;
use rps_lab_core::engine::{Batch, ForfeitSummary, RunContext};
use rps_lab_core::error::Result;
use rps_lab_core::game::Outcome;
use rps_lab_core::machine::Machine;
use rps_lab_runs::players::Player;
use rps_lab_runs::schedule::plan::{Plan, Subjects};
use rps_lab_runs::schedule::runner::Runner;
use serde::Serialize;

/// A pair whose payoffs were estimated by playing matches.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SampledPair {
    /// The two names.
    pub players: [String; 2],
    /// The first player's score per round: wins minus losses, whatever the payoffs for them are.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` after a single match, as in a walkover.
    pub ci95: Option<[f64; 2]>,
}

pub struct Payoffs {
    /// The payoff of the row's player against the column's player.
    pub table: Vec<Vec<f64>>,
    /// The margin of error of each payoff, which is 0 if the payoff is exact.
    pub margins: Vec<Vec<f64>>,
    pub sampled: Vec<SampledPair>,
    pub forfeits: Vec<ForfeitSummary>,
    /// The payoffs for a win, a tie and a loss.
    stakes: [f64; 3],
}

/// Whether the two sides' payoffs always add up to the same, so that the score alone gives them.
pub fn is_constant_sum([win, tie, loss]: [f64; 3]) -> bool {
    win + loss == 2.0 * tie
}

impl Payoffs {
    pub fn of(
        players: &[Player],
        stakes: [f64; 3],
        matches: u64,
        seed: u64,
        run: &RunContext,
    ) -> Result<Self> {
        let count = players.len();
        let table = vec![vec![stakes[1]; count]; count];
        let margins = vec![vec![0.0; count]; count];
        let mut payoffs = Self { table, margins, sampled: Vec::new(), forfeits: Vec::new(), stakes };
        // Against itself a player scores 0, so only its ties can matter.
        let first_opponent = usize::from(is_constant_sum(stakes));
        let pairs = (0..count).flat_map(|i| (i + first_opponent..count).map(move |j| [i, j]));
        let slipping = |player: &Player| Some(player.proven_machine()?.with_noise(run.settings.noise));
        let machines: Vec<Option<Machine>> = players.iter().map(slipping).collect();
        let (solved, played): (Vec<_>, Vec<_>) =
            pairs.partition(|pair| pair.iter().all(|&one| machines[one].is_some()));

        let (rounds, cancel, progress) =
            (run.rounds(), &run.settings.cancel, run.settings.progress(solved.len() as u64));
        let totals = run.settings.in_parallel(&solved, |pair| {
            let named =
                pair.map(|one| (players[one].name(), machines[one].as_ref().expect("both are machines")));
            progress.advance(1);
            let score = expected_total(named, |round| round.outcome().score() as f64, rounds, cancel)?;
            let ties =
                || expected_total(named, |round| f64::from(round.outcome() == Outcome::Tie), rounds, cancel);
            Ok([score, if is_constant_sum(stakes) { 0.0 } else { ties()? }])
        })?;
        for (pair, totals) in solved.into_iter().zip(totals) {
            payoffs.set(pair, totals.map(|total| total / rounds as f64));
        }
        // Against uniformly random moves, anyone wins, ties and loses a third of the rounds.
        let is_uniform = |one: usize| players[one].proven_machine().is_some_and(Machine::is_uniform);
        let plays_on = |one: usize| players[one].backend().is_ok_and(|backend| !backend.can_forfeit());
        let (even, played): (Vec<_>, Vec<_>) = played.into_iter().partition(|pair| {
            pair.iter().any(|&one| is_uniform(one)) && pair.iter().all(|&one| plays_on(one))
        });
        for pair in even {
            payoffs.set(pair, [0.0, 1.0 / 3.0]);
        }
        payoffs.play(players, &played, matches, seed, run)?;
        Ok(payoffs)
    }

    /// Plays the sorted `pairs` with the random numbers of a tournament of the same seed.
    fn play(
        &mut self,
        players: &[Player],
        pairs: &[[usize; 2]],
        matches: u64,
        seed: u64,
        run: &RunContext,
    ) -> Result<()> {
        if pairs.is_empty() {
            return Ok(());
        }
        // Everyone is entered on both sides, since a player may have to meet itself.
        let (count, both_sides) = (players.len(), [players, players].concat());
        let subjects = Subjects { count, label: None, has_walkovers: true };
        let plan = Plan::new(&both_sides, seed, matches, &run.settings)?.with(subjects);
        let mut runner = Runner::new(&plan, &both_sides, run)?;
        runner.progress = run.settings.progress(matches * pairs.len() as u64);
        let mut ties = vec![vec![0; count]; count];
        let take = |[i, j]: [usize; 2], batch: &Batch| {
            ties[i][j - count] += batch.ties.expect("only a pair of machines goes to the kernel");
        };
        runner.play(matches, |[i, j]| pairs.binary_search(&[i, j - count]).is_ok(), take)?;
        let rounds = run.rounds() as f64;
        for &[i, j] in pairs {
            let score = runner.total([i, count + j]).sample(run.rounds()).estimate();
            let (mean, ci95) = (score.mean / rounds, score.ci95.map(|ends| ends.map(|end| end / rounds)));
            self.set([i, j], [mean, ties[i][j] as f64 / (rounds * matches as f64)]);
            // A single match has no interval, so the score a round could be anything from -1 to 1.
            let radius = ci95.map_or(1.0, |[low, high]| (high - low) / 2.0);
            let margin = radius * (self.stakes[0] - self.stakes[2]).abs() / 2.0;
            (self.margins[i][j], self.margins[j][i]) = (margin, margin);
            self.sampled.push(SampledPair {
                players: [i, j].map(|one| players[one].name().into()),
                mean,
                ci95,
            });
            self.forfeits.extend(runner.forfeits([i, count + j]));
        }
        Ok(())
    }

    /// Sets both payoffs of a pair, from the first player's score per round and the fraction of tied rounds.
    fn set(&mut self, [i, j]: [usize; 2], [score, ties]: [f64; 2]) {
        let [win, tie, loss] = self.stakes;
        let both_get = tie + (1.0 - ties) * ((win + loss) / 2.0 - tie);
        let edge = if i == j { 0.0 } else { score * (win - loss) / 2.0 };
        (self.table[i][j], self.table[j][i]) = (both_get + edge, both_get - edge);
    }
}
