//! Scores every pair of a population: exactly where that is possible, and otherwise in matches.

use rps_lab_core::analysis::Scorer;
use rps_lab_core::engine::{Batch, ForfeitSummary, RunContext};
use rps_lab_core::error::Result;
use rps_lab_runs::players::Player;
use rps_lab_runs::schedule::plan::{Plan, Subjects};
use rps_lab_runs::schedule::runner::Runner;
use serde::Serialize;

use crate::commands::payoffs::{Payoffs, is_constant_sum};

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

pub struct ScoredPairs {
    pub payoffs: Payoffs,
    pub sampled: Vec<SampledPair>,
    pub forfeits: Vec<ForfeitSummary>,
}

impl ScoredPairs {
    pub fn of(
        players: &[Player],
        stakes: [f64; 3],
        matches: u64,
        seed: u64,
        run: &RunContext,
    ) -> Result<Self> {
        let (count, rounds, settings) = (players.len(), run.rounds(), &run.settings);
        // Against itself a player scores 0, so only its ties can matter.
        let first_opponent = usize::from(is_constant_sum(stakes));
        let pairs = Vec::from_iter((0..count).flat_map(|i| (i + first_opponent..count).map(move |j| [i, j])));

        let scorer = Scorer { rounds, noise: settings.noise, cancel: &settings.cancel };
        let progress = settings.progress(pairs.len() as u64);
        let exact = settings.in_parallel(&pairs, |pair| {
            let sides = pair.map(|one| players[one].side());
            progress.advance(1);
            let ties = if is_constant_sum(stakes) { Some(0.0) } else { scorer.ties(sides)? };
            Ok(scorer.score(sides)?.zip(ties))
        })?;
        let (mut payoffs, mut to_play) = (Payoffs::new(count, stakes, rounds), Vec::new());
        for (pair, exact) in pairs.into_iter().zip(exact) {
            match exact {
                Some((score, ties)) => payoffs.set_exact(pair, score, ties / rounds as f64),
                None => to_play.push(pair),
            }
        }
        let mut scored = Self { payoffs, sampled: Vec::new(), forfeits: Vec::new() };
        scored.play(players, &to_play, matches, seed, run)?;
        Ok(scored)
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
            self.payoffs.set_sampled([i, j], score, ties[i][j] as f64 / (rounds * matches as f64));
            self.sampled.push(SampledPair {
                players: [i, j].map(|one| players[one].name().into()),
                mean,
                ci95,
            });
            self.forfeits.extend(runner.forfeits([i, count + j]));
        }
        Ok(())
    }
}
