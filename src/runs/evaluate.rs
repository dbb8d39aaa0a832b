//! One player against a pool: the three figures of the RRPS benchmark.
//!
//! Lanctot et al., "Population-based Evaluation in Repeated Rock-Paper-Scissors as a Benchmark for
//! Multiagent Reinforcement Learning" (TMLR 2023).

use std::collections::HashSet;

use serde::Serialize;

use super::{chance, preflight, recipe};
use crate::bots::RRPS_BOTS;
use crate::engine::scheduler::{self, Job, Series};
use crate::engine::{ForfeitSummary, Forfeits, Pairing, Walkover};
use crate::error::Result;
use crate::limits;
use crate::players::{LeftOut, Player, seat_names};
use crate::settings::Settings;
use crate::stats::{Average, Estimate, Sample, Sums};

/// With fewer matches an opponent, noise alone lifts `max_of_means` by ten points or more.
pub const TRUSTED_MATCHES: u64 = 30;
const PUBLISHED_ROUNDS: u64 = 1_000;
const PUBLISHED: [PublishedResult; 3] = [
    PublishedResult { name: "greenberg", population_return: 288.15, exploitability: 3.65, aggregate: 284.50 },
    PublishedResult {
        name: "iocainebot",
        population_return: 255.00,
        exploitability: 5.01,
        aggregate: 250.00,
    },
    PublishedResult { name: "biopic", population_return: 196.36, exploitability: 36.66, aggregate: 159.70 },
];

/// One player against each of a pool of opponents.
///
/// ```
/// use rps_lab::{Evaluate, Player, Settings};
///
/// let pool = Player::parse_all(["rock", "paper", "paper"])?;
/// let found = Evaluate::new(Player::parse("scissors")?, pool).play(&Settings::new().rounds(30))?;
/// assert_eq!(found.population_return.mean, 10.0);
/// assert_eq!((found.exploitability.max_of_means, found.aggregate), (30.0, -20.0));
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Evaluate {
    player: Player,
    pool: Vec<Player>,
    matches: u64,
}

/// The result of an [`Evaluate`] run.
#[derive(Debug, Clone, Serialize)]
pub struct Evaluation {
    /// The player's name.
    pub player: String,
    /// The seed, given or drawn.
    pub seed: u64,
    /// Rounds in a match.
    pub rounds: u64,
    /// Matches against each opponent.
    pub matches: u64,
    /// The score a match, averaged over the pool.
    pub population_return: Estimate,
    /// What the player's worst opponent takes from it.
    pub exploitability: Exploitability,
    /// The population return less `exploitability.max_of_means`.
    pub aggregate: f64,
    /// Whether there were so few matches that noise may dominate the exploitability.
    pub too_few_matches: bool,
    /// Worst first.
    pub opponents: Vec<OpponentResult>,
    /// Every forfeit on either side, summed by bot, opponent and cause.
    pub forfeits: Vec<ForfeitSummary>,
    /// The leaders in Lanctot et al. (2023), if this run used their pool and match length.
    pub published: Vec<PublishedResult>,
    /// Those who were named or found, and did not play.
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    pub(crate) command: Option<String>,
}

/// Two estimates of what a player's worst opponent in the pool takes from it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Exploitability {
    /// The benchmark's figure: the largest mean loss. Noise biases it upward.
    pub max_of_means: f64,
    /// The loss in the second half of the matches to whoever did most harm in the first. It may be
    /// negative, and is `None` after a single match.
    pub held_out: Option<f64>,
    /// The 95% interval of `held_out`.
    pub held_out_ci95: Option<[f64; 2]>,
    /// The opponent that `held_out` is measured on.
    pub held_out_opponent: Option<String>,
    /// Whether `held_out_ci95` has no width though chance may have had a part: a rare outcome may have been missed.
    pub may_miss_rare_outcome: bool,
}

/// The player's result against one opponent.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct OpponentResult {
    /// The opponent's name.
    pub name: String,
    /// The player's score a match.
    pub mean: f64,
    /// The 95% interval of `mean`; `None` after a single match, as in a walkover.
    pub ci95: Option<[f64; 2]>,
    /// Matches that the player forfeited.
    pub forfeits: u64,
    /// Matches that the opponent forfeited.
    pub opponent_forfeits: u64,
    /// Whether `ci95` has no width though chance may have had a part: a rare outcome may have been missed.
    pub may_miss_rare_outcome: bool,
}

/// A bot's figures in Lanctot et al. (2023).
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct PublishedResult {
    /// The bot's name.
    pub name: &'static str,
    /// Its mean score against the 43.
    pub population_return: f64,
    /// Its largest mean loss to one of them.
    pub exploitability: f64,
    /// The first less the second.
    pub aggregate: f64,
}

struct Record {
    rounds: u64,
    has_chance: bool,
    halves: [Sums; 2],
    forfeits: Forfeits,
}

impl Record {
    fn new(players: [&Player; 2], rounds: u64) -> Self {
        let has_chance = chance::has_a_part(players, rounds);
        Self { rounds, has_chance, halves: Default::default(), forfeits: Forfeits::default() }
    }

    /// `sums` are of all its matches, or of some.
    fn sample(&self, sums: Sums) -> Sample {
        Sample::new(sums, Walkover::after(&self.forfeits).is_some(), self.rounds)
    }

    fn sums(&self) -> Sums {
        let mut sums = self.halves[0];
        sums += self.halves[1];
        sums
    }
}

impl Evaluate {
    /// 50 matches against each of `pool`.
    pub fn new(player: Player, pool: Vec<Player>) -> Self {
        Self { player, pool, matches: 50 }
    }

    /// Matches against each opponent.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// Plays them.
    pub fn play(self, settings: &Settings) -> Result<Evaluation> {
        let (mut subject, mut pool, matches) = ([self.player], self.pool, self.matches);
        limits::check_setting("matches", matches, limits::MATCHES)?;
        let run = preflight::prepare(&mut subject, &mut pool, settings)?;
        let (pool, left_out) = preflight::working(&subject, pool, &run)?;
        let ([player], seed, rounds) = (&subject, settings.seed_or_fresh(), settings.rounds);
        let mut jobs = Vec::new();
        for (tag, opponent) in pool.iter().enumerate() {
            let [own, theirs] = seat_names(player, opponent);
            let pairing = Pairing::new([player.backend()?, opponent.backend()?], [&own, &theirs], seed, &run);
            jobs.push(Job::new(tag, Series::new(pairing), 0..matches));
        }
        let mut records: Vec<Record> =
            pool.iter().map(|opponent| Record::new([player, opponent], rounds)).collect();
        let total = matches * pool.len() as u64;
        let progress = settings.progress(total);
        scheduler::run(jobs.into_iter(), total, &run, |tag, batch| {
            progress.advance(batch.scores.len() as u64);
            for (index, score) in batch.matches.zip(batch.scores) {
                records[tag].halves[usize::from(index >= matches / 2)].record(score, 1);
            }
            records[tag].forfeits.merge(batch.forfeits);
            Ok(())
        })?;

        let mut rows: Vec<(&str, Record)> = pool.iter().map(Player::name).zip(records).collect();
        rows.sort_by_key(|(name, record)| (record.sums().sum, *name));
        let samples: Vec<Sample> = rows.iter().map(|(_, record)| record.sample(record.sums())).collect();
        let population_return = Average::of(&samples).map_or(Estimate::around(0.0, None), Average::estimate);
        let exploitability = Exploitability::of(&rows);
        let words = ["evaluate", player.form(), "--against"].into_iter().chain(pool.iter().map(Player::form));
        let command = recipe::Conditions::new(pool.iter().chain([player]), settings).command(words, seed);
        Ok(Evaluation {
            player: player.name().into(),
            seed,
            rounds,
            matches,
            aggregate: population_return.mean - exploitability.max_of_means,
            population_return,
            exploitability,
            too_few_matches: matches < TRUSTED_MATCHES,
            opponents: rows.iter().map(OpponentResult::of).collect(),
            forfeits: rows
                .iter()
                .flat_map(|(name, record)| record.forfeits.summaries([player.name(), name]))
                .collect(),
            published: if rounds == PUBLISHED_ROUNDS && is_the_benchmark(&pool) {
                PUBLISHED.into()
            } else {
                Vec::new()
            },
            left_out,
            command: command.map(|command| format!("{command} --matches {matches}")),
        })
    }
}

impl Exploitability {
    /// `rows` is worst first.
    fn of(rows: &[(&str, Record)]) -> Self {
        // Ties go by name, never by the order of `rows`, which has seen the second half.
        let chosen = rows
            .iter()
            .filter(|row| row.1.halves[0].count > 0)
            .min_by_key(|(name, record)| (record.halves[0].sum, *name));
        let held_out = chosen.map(|(_, record)| record.sample(record.halves[1]).negated().estimate());
        Self {
            max_of_means: rows.first().map_or(0.0, |row| row.1.sums().negated().mean()),
            held_out: held_out.map(|estimate| estimate.mean),
            held_out_ci95: held_out.and_then(|estimate| estimate.ci95),
            held_out_opponent: chosen.map(|row| row.0.into()),
            may_miss_rare_outcome: held_out.is_some_and(Estimate::has_no_width)
                && chosen.is_some_and(|row| row.1.has_chance),
        }
    }
}

impl OpponentResult {
    fn of((name, record): &(&str, Record)) -> Self {
        let estimate = record.sample(record.sums()).estimate();
        Self {
            name: (*name).into(),
            mean: estimate.mean,
            ci95: estimate.ci95,
            forfeits: record.forfeits.count(0),
            opponent_forfeits: record.forfeits.count(1),
            may_miss_rare_outcome: estimate.has_no_width() && record.has_chance,
        }
    }
}

fn is_the_benchmark(pool: &[Player]) -> bool {
    let entered: HashSet<&str> = pool.iter().map(Player::identity).collect();
    pool.len() == RRPS_BOTS.len()
        && RRPS_BOTS.iter().all(|name| entered.contains(format!("openspiel:{name}").as_str()))
}
