//! Candidates against learners and bots. All candidates get the same dice, so their differences are less noisy.

use serde::Serialize;

use crate::analysis::{Named, TOLERANCE};
use crate::engine::scheduler::{self, Job, Series};
use crate::engine::{Batch, ForfeitSummary, Forfeits, Pairing, RunContext, StrategyBackend, Walkover};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::players::{LeftOut, Player};
use crate::settings::Progress;
use crate::stats::{Average, Estimate, Sums};
use crate::text::{listed, printable};

/// Chooses the dice of the first set. The second has those of the player's own name, as in any other run.
const FIRST_SET: &str = "(ranking)";

/// The part of an [`Improvement`](crate::Improvement) that was played and not solved.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Sampling {
    /// The seed, given or drawn.
    pub seed: u64,
    /// Matches in each of the two sets, for each candidate and opponent.
    pub matches: u64,
    /// The learners and bots. The other opponents were solved exactly.
    pub opponents: Vec<String>,
    /// Those against whom the player's score never varied: a rare outcome may have been missed.
    pub may_miss_rare_outcome: Vec<String>,
    /// The forfeits of the second set, against all candidates together.
    pub forfeits: Vec<ForfeitSummary>,
}

pub struct Candidate {
    backend: StrategyBackend,
    /// Its mean against the finite-state opponents.
    exact: f64,
}

impl Candidate {
    pub fn new(machine: &Machine, exact: f64) -> Self {
        Self { backend: StrategyBackend::of_machine(machine.clone()), exact }
    }
}

/// A candidate against all the opponents, solved and sampled.
pub struct Measure {
    pub score: Estimate,
    pub gain: Estimate,
}

impl Measure {
    pub fn is_gain(&self) -> bool {
        self.gain.ci95.is_some_and(|[low, _]| low > TOLERANCE)
    }
}

pub struct Sampler<'a> {
    name: &'a str,
    opponents: Vec<&'a Player>,
    /// How many other opponents are finite-state.
    solved: usize,
    run: &'a RunContext,
    progress: Progress<'a>,
    report: Sampling,
    /// By opponent, in the latest set.
    forfeits: Vec<Forfeits>,
}

impl<'a> Sampler<'a> {
    /// Nothing if there is nobody to sample. Adds to `left_out` those who time out in a first match.
    pub fn new(
        (name, machine): Named<'a>,
        everyone: &'a [Player],
        matches: u64,
        run: &'a RunContext,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Option<Self>> {
        let (seed, player) = (run.settings.seed_or_fresh(), Candidate::new(machine, 0.0));
        let unsolved: Vec<&Player> = everyone.iter().filter(|opponent| opponent.machine().is_err()).collect();
        let solved = everyone.len() - unsolved.len();
        // A bot that hangs would cost thousands of time-outs, and say nothing about any rule.
        let hangs = run.settings.in_parallel(&unsolved, |opponent| {
            let pairing =
                Pairing::new([&player.backend, opponent.backend()?], [name, opponent.name()], seed, run);
            Ok(pairing.can_forfeit() && Walkover::after(&pairing.play_batch(0..1)?.forfeits).is_some())
        })?;
        let those_who =
            |hang: bool| unsolved.iter().zip(&hangs).filter(move |one| *one.1 == hang).map(|one| *one.0);
        let (opponents, slow): (Vec<_>, Vec<_>) =
            (those_who(false).collect(), those_who(true).map(Player::name).collect());
        if opponents.is_empty() && solved == 0 {
            let slow = printable(&listed(&slow));
            let reason = format!(
                "{slow} timed out in a first match, so no opponent is left; allow more `move_time` or `match_time`"
            );
            return Err(Error::input(reason).about("move_time").about("match_time"));
        }
        let reason = "it timed out in its first match; `rps check PLAYER` shows how long it takes";
        left_out.extend(slow.into_iter().map(|name| LeftOut { name: name.into(), reason: reason.into() }));
        let report = Sampling {
            seed,
            matches,
            opponents: opponents.iter().map(|opponent| opponent.name().into()).collect(),
            may_miss_rare_outcome: Vec::new(),
            forfeits: Vec::new(),
        };
        let sampler = Self {
            name,
            opponents,
            solved,
            run,
            progress: run.settings.progress(0),
            report,
            forfeits: Vec::new(),
        };
        Ok(Some(sampler).filter(|sampler| !sampler.opponents.is_empty()))
    }

    /// Tells the progress bar how many candidates both sets hold together.
    pub fn expect(&mut self, candidates: usize) {
        self.progress =
            self.run.settings.progress((candidates * self.opponents.len()) as u64 * self.report.matches);
    }

    pub fn first_set(&mut self, current: &Candidate, candidates: &[Candidate]) -> Result<Vec<Measure>> {
        self.measure(FIRST_SET, current, candidates).map(|(_, measures)| measures)
    }

    /// The score of `current` comes first.
    pub fn second_set(
        &mut self,
        current: &Candidate,
        candidates: &[Candidate],
    ) -> Result<(Estimate, Vec<Measure>)> {
        let (sums, measures) = self.measure(self.name, current, candidates)?;
        let unvaried = self.opponents.iter().zip(&sums).filter(|(_, sums)| sums.spread() == Some(0));
        self.report.may_miss_rare_outcome = unvaried.map(|(opponent, _)| opponent.name().into()).collect();
        Ok((self.over_everyone(current.exact, &sums), measures))
    }

    pub fn finish(self) -> Sampling {
        let by_opponent = self.opponents.iter().zip(&self.forfeits);
        let forfeits =
            by_opponent.flat_map(|(opponent, all)| all.summaries([self.name, opponent.name()])).collect();
        Sampling { forfeits, ..self.report }
    }

    /// The sums of `current` against each opponent, and each candidate's measure.
    fn measure(
        &mut self,
        dice: &str,
        current: &Candidate,
        candidates: &[Candidate],
    ) -> Result<(Vec<Sums>, Vec<Measure>)> {
        let count = self.opponents.len();
        let mut baseline = vec![vec![0; self.report.matches as usize]; count];
        self.forfeits = vec![Forfeits::default(); count];
        self.play(dice, std::slice::from_ref(current), |_, opponent, batch| {
            baseline[opponent][batch.matches.start as usize..batch.matches.end as usize]
                .copy_from_slice(&batch.scores);
        })?;
        let mut scores = vec![vec![Sums::default(); count]; candidates.len()];
        let mut gains = scores.clone();
        self.play(dice, candidates, |candidate, opponent, batch| {
            for (&score, before) in
                batch.scores.iter().zip(&baseline[opponent][batch.matches.start as usize..])
            {
                scores[candidate][opponent].record(score, 1);
                gains[candidate][opponent].record(score - before, 1);
            }
        })?;
        let measures = candidates.iter().enumerate().map(|(index, candidate)| Measure {
            score: self.over_everyone(candidate.exact, &scores[index]),
            gain: self.over_everyone(candidate.exact - current.exact, &gains[index]),
        });
        Ok((baseline.into_iter().map(Sums::from_iter).collect(), measures.collect()))
    }

    /// Gives `take` each batch, after the numbers of its candidate and its opponent.
    fn play(
        &mut self,
        dice: &str,
        candidates: &[Candidate],
        mut take: impl FnMut(usize, usize, &Batch) + Send,
    ) -> Result<()> {
        let (mut jobs, Sampling { seed, matches, .. }) = (Vec::new(), &self.report);
        for opponent in &self.opponents {
            for candidate in candidates {
                let pairing = Pairing::new(
                    [&candidate.backend, opponent.backend()?],
                    [dice, opponent.name()],
                    *seed,
                    self.run,
                );
                jobs.push(Job::new(jobs.len(), Series::without_walkover(pairing), 0..*matches));
            }
        }
        let (total, mut forfeits) = (jobs.len() as u64 * matches, vec![Forfeits::default(); jobs.len()]);
        scheduler::run(jobs.into_iter(), total, self.run, |tag, batch| {
            self.progress.advance(batch.scores.len() as u64);
            take(tag % candidates.len(), tag / candidates.len(), &batch);
            forfeits[tag].merge(batch.forfeits);
            Ok(())
        })?;
        // In a fixed order, so that the case that is quoted does not depend on the threads.
        for (tag, of_job) in forfeits.into_iter().enumerate() {
            self.forfeits[tag / candidates.len()].merge(of_job);
        }
        Ok(())
    }

    /// Every opponent weighs the same, and the solved ones add no noise.
    fn over_everyone(&self, exact: f64, samples: &[Sums]) -> Estimate {
        let sampled = Average::of(samples).map_or(Estimate::around(0.0, None), Average::estimate);
        let weight = samples.len() as f64 / (samples.len() + self.solved) as f64;
        let radius = sampled.ci95.map(|[low, high]| weight * (high - low) / 2.0);
        Estimate::around((1.0 - weight) * exact + weight * sampled.mean, radius)
    }
}
