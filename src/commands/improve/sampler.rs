//! Plays candidate strategies against learners and bots. All candidates get the same random numbers, so the
//! differences between their scores are less noisy.

use rps_lab_core::analysis::{Named, TOLERANCE, mean_over_pool};
use rps_lab_core::engine::{Batch, ForfeitSummary, Forfeits, RunContext};
use rps_lab_core::error::{Error, Result};
use rps_lab_core::machine::Machine;
use rps_lab_core::stats::{Estimate, Sums};
use rps_lab_core::text::{listed, printable};
use rps_lab_runs::players::{LeftOut, Player};
use rps_lab_runs::schedule::plan::{Plan, Subjects};
use rps_lab_runs::schedule::runner::Runner;
use serde::Serialize;

/// The label that seeds the first set of matches. The second set is seeded by the player's own name, as in
/// any other run.
const FIRST_SET: &str = "(ranking)";

/// The part of an [`Improvement`](crate::Improvement) that comes from playing matches, because it cannot be
/// computed exactly.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Sampling {
    /// The seed that was given, or else chosen at random.
    pub seed: u64,
    /// Matches in each of the two sets, for each candidate and opponent.
    pub matches: u64,
    /// The learners and bots. The other opponents were solved exactly.
    pub opponents: Vec<String>,
    /// The opponents against which the player's score never varied. A rare outcome may have been missed.
    pub may_miss_rare_outcome: Vec<String>,
    /// The forfeits of the second set, against all candidates together.
    pub forfeits: Vec<ForfeitSummary>,
}

pub struct Variant {
    player: Player,
    /// The candidate's mean score against the finite-state opponents.
    exact: f64,
}

impl Variant {
    pub fn new(machine: &Machine, exact: f64) -> Self {
        Self { player: Player::from_machine("", machine.clone()), exact }
    }
}

/// A candidate's result against all opponents, both those solved exactly and those sampled.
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
    opponents: Vec<Player>,
    /// How many other opponents are finite-state.
    solved: usize,
    run: &'a RunContext,
    report: Sampling,
    /// The forfeits in the latest set of matches, by opponent.
    forfeits: Vec<Forfeits>,
}

impl<'a> Sampler<'a> {
    /// Returns `None` if there is no opponent to sample. Opponents that time out in a trial match are added
    /// to `left_out`.
    pub fn new(
        (name, machine): Named<'a>,
        everyone: &'a [Player],
        matches: u64,
        run: &'a RunContext,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Option<Self>> {
        let seed = run.settings.seed_or_fresh();
        let unsolved = everyone.iter().filter(|opponent| opponent.proven_machine().is_none()).cloned();
        let players = Vec::from_iter([Variant::new(machine, 0.0).player].into_iter().chain(unsolved));
        let solved = everyone.len() + 1 - players.len();
        // A bot that hangs would cost thousands of time-outs, and say nothing about any rule.
        let subjects = Subjects { count: 1, label: Some(name.into()), has_walkovers: true };
        let plan = Plan::new(&players, seed, 1, &run.settings)?.with(subjects);
        let mut trial = Runner::new(&plan, &players, run)?;
        trial.play(
            1,
            |[_, opponent]| players[opponent].backend().is_ok_and(|bot| bot.can_forfeit()),
            |_, _| {},
        )?;
        let (mut opponents, mut slow) = (Vec::new(), Vec::new());
        for (pair, opponent) in players[1..].iter().enumerate() {
            match trial.ledger.walkover(pair) {
                Some(_) => slow.push(opponent.name()),
                None => opponents.push(opponent.clone()),
            }
        }
        if opponents.is_empty() && solved == 0 {
            let slow = printable(&listed(&slow));
            let reason = format!(
                "{slow} timed out in a first match, so no opponent is left; allow more `move_time` or `match_time`"
            );
            return Err(Error::input(reason).about("move_time").about("match_time"));
        }
        let reason = "it timed out in its first match; `rps check PLAYER` shows how long it takes";
        left_out.extend(slow.into_iter().map(|name| LeftOut::new(name.into(), reason.into())));
        let report = Sampling {
            seed,
            matches,
            opponents: opponents.iter().map(|opponent| opponent.name().into()).collect(),
            may_miss_rare_outcome: Vec::new(),
            forfeits: Vec::new(),
        };
        let sampler = Self { name, opponents, solved, run, report, forfeits: Vec::new() };
        Ok(Some(sampler).filter(|sampler| !sampler.opponents.is_empty()))
    }

    /// The number of matches in each of the two sets.
    pub fn matches(&self) -> u64 {
        self.report.matches
    }

    /// The fraction of the opponents that are sampled, not solved exactly.
    pub fn sampled_share(&self) -> f64 {
        self.opponents.len() as f64 / (self.opponents.len() + self.solved) as f64
    }

    /// The score of each candidate, with the random numbers that `label` seeds. `candidates` must not be
    /// empty.
    pub fn means(&mut self, label: &str, matches: u64, candidates: &[Variant]) -> Result<Vec<f64>> {
        let (sums, others) = self.measure(label, matches, &candidates[0], &candidates[1..])?;
        let first = mean_over_pool(candidates[0].exact, self.solved, &sums);
        Ok([first].into_iter().chain(others.iter().map(|one| one.score)).map(|score| score.mean).collect())
    }

    pub fn first_set(&mut self, current: &Variant, candidates: &[Variant]) -> Result<Vec<Measure>> {
        self.measure(FIRST_SET, self.matches(), current, candidates).map(|(_, measures)| measures)
    }

    /// Plays the second set. Returns the score of `current`, and the result of each candidate.
    pub fn second_set(
        &mut self,
        current: &Variant,
        candidates: &[Variant],
    ) -> Result<(Estimate, Vec<Measure>)> {
        let (sums, measures) = self.measure(self.name, self.matches(), current, candidates)?;
        let unvaried = self.opponents.iter().zip(&sums).filter(|(_, sums)| sums.spread() == Some(0));
        self.report.may_miss_rare_outcome = unvaried.map(|(opponent, _)| opponent.name().into()).collect();
        Ok((mean_over_pool(current.exact, self.solved, &sums), measures))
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
        label: &str,
        matches: u64,
        current: &Variant,
        candidates: &[Variant],
    ) -> Result<(Vec<Sums>, Vec<Measure>)> {
        let (count, seed) = (1 + candidates.len(), self.report.seed);
        let subjects = [current].into_iter().chain(candidates).map(|candidate| &candidate.player);
        let players = Vec::from_iter(subjects.chain(&self.opponents).cloned());
        let subjects = Subjects { count, label: Some(label.into()), has_walkovers: false };
        let plan = Plan::new(&players, seed, matches, &self.run.settings)?.with(subjects);
        let mut runner = Runner::new(&plan, &players, self.run)?;

        let mut baseline = vec![vec![0; matches as usize]; self.opponents.len()];
        let keep = |[_, opponent]: [usize; 2], batch: &Batch| {
            baseline[opponent - count][batch.matches.start as usize..][..batch.scores.len()]
                .copy_from_slice(&batch.scores);
        };
        runner.play(matches, |[subject, _]| subject == 0, keep)?;
        let mut gains = vec![vec![Sums::default(); self.opponents.len()]; candidates.len()];
        let compare = |[subject, opponent]: [usize; 2], batch: &Batch| {
            for (score, before) in
                batch.scores.iter().zip(&baseline[opponent - count][batch.matches.start as usize..])
            {
                gains[subject - 1][opponent - count].record(score - before, 1);
            }
        };
        runner.play(matches, |_| true, compare)?;

        self.forfeits = vec![Forfeits::default(); self.opponents.len()];
        plan.pairs().for_each(|pair| self.forfeits[pair[1] - count].merge(runner.total(pair).forfeits));
        let scores =
            |subject| Vec::from_iter((count..players.len()).map(|other| runner.total([subject, other]).sums));
        let measures = candidates.iter().enumerate().map(|(index, candidate)| Measure {
            score: mean_over_pool(candidate.exact, self.solved, &scores(index + 1)),
            gain: mean_over_pool(candidate.exact - current.exact, self.solved, &gains[index]),
        });
        Ok((scores(0), measures.collect()))
    }
}
