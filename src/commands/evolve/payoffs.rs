//! What each player earns a round against each: solved between machines, and otherwise played.

use serde::Serialize;

use crate::analysis::expected_total;
use crate::engine::scheduler::{self, Job, Series};
use crate::engine::{ForfeitSummary, Pairing, RunContext, Totals};
use crate::error::Result;
use crate::game::Outcome;
use crate::machine::Machine;
use crate::players::{Player, seat_names};

/// A pair whose payoffs were played for, and not solved.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SampledPair {
    /// The two names.
    pub players: [String; 2],
    /// The first one's score a round: wins less losses, whatever they pay.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` after a single match, as in a walkover.
    pub ci95: Option<[f64; 2]>,
}

pub struct Payoffs {
    /// Row against column.
    pub table: Vec<Vec<f64>>,
    pub sampled: Vec<SampledPair>,
    pub forfeits: Vec<ForfeitSummary>,
    /// For a win, a tie and a loss.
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
        let mut payoffs = Self { table, sampled: Vec::new(), forfeits: Vec::new(), stakes };
        // Against itself a player scores 0, so only its ties can matter.
        let first_opponent = usize::from(is_constant_sum(stakes));
        let pairs = (0..count).flat_map(|i| (i + first_opponent..count).map(move |j| [i, j]));
        let slipping = |player: &Player| Some(player.machine().ok()?.with_noise(run.settings.noise));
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
        payoffs.play(players, &played, matches, seed, run)?;
        Ok(payoffs)
    }

    /// With the dice of a tournament of the same seed.
    fn play(
        &mut self,
        players: &[Player],
        pairs: &[[usize; 2]],
        matches: u64,
        seed: u64,
        run: &RunContext,
    ) -> Result<()> {
        let backends = players.iter().map(Player::backend).collect::<Result<Vec<_>>>()?;
        let jobs = pairs.iter().enumerate().map(|(tag, &[i, j])| {
            let [first, second] = seat_names(&players[i], &players[j]);
            let pairing = Pairing::new([backends[i], backends[j]], [&first, &second], seed, run);
            Job::new(tag, Series::new(pairing), 0..matches)
        });
        let (mut results, total) = (vec![(Totals::default(), 0); pairs.len()], matches * pairs.len() as u64);
        let progress = run.settings.progress(total);
        scheduler::run(jobs, total, run, |tag, batch| {
            progress.advance(batch.scores.len() as u64);
            let (played, ties) = &mut results[tag];
            *ties += batch.ties.expect("only a pair of machines goes to the kernel");
            played.add(batch);
            Ok(())
        })?;
        let rounds = run.rounds() as f64;
        for (&pair, (played, ties)) in pairs.iter().zip(results) {
            let names = pair.map(|one| players[one].name());
            let score = played.sample(run.rounds()).estimate();
            let (mean, ci95) = (score.mean / rounds, score.ci95.map(|ends| ends.map(|end| end / rounds)));
            self.set(pair, [mean, ties as f64 / (rounds * matches as f64)]);
            self.sampled.push(SampledPair { players: names.map(String::from), mean, ci95 });
            self.forfeits.extend(played.forfeits.summaries(names));
        }
        Ok(())
    }

    /// From the first player's score a round, and the share of rounds that are tied.
    fn set(&mut self, [i, j]: [usize; 2], [score, ties]: [f64; 2]) {
        let [win, tie, loss] = self.stakes;
        let both_get = tie + (1.0 - ties) * ((win + loss) / 2.0 - tie);
        let edge = if i == j { 0.0 } else { score * (win - loss) / 2.0 };
        (self.table[i][j], self.table[j][i]) = (both_get + edge, both_get - edge);
    }
}
