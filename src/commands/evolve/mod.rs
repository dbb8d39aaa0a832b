//! Which strategy survives in a population?

mod pairs;
mod process;

use std::collections::BTreeMap;

pub use pairs::SampledPair;
use pairs::ScoredPairs;
pub use process::{Dynamics, Population, Process};
use process::{check_numbers, check_work};
use rps_lab_core::analysis::{
    Moran, equilibrium, largest_shift, replicator, steps_a_generation, symmetric_equilibrium,
};
use rps_lab_core::cancel::Cancel;
use rps_lab_core::conditions::Conditions;
use rps_lab_core::engine::ForfeitSummary;
use rps_lab_core::error::Result;
use rps_lab_core::limits;
use rps_lab_core::machine::{first_equivalents, share_evenly};
use rps_lab_core::rng::PairSeed;
use rps_lab_core::settings::Settings;
use rps_lab_core::text::listed;
use rps_lab_runs::players::{LeftOut, Player};
use rps_lab_runs::schedule::reproduce::flags_of;
use rps_lab_runs::schedule::{preflight, reproduce};
use serde::{Deserialize, Serialize};

use super::analyze::check_rounds;
use super::payoffs::{Payoffs, USUAL_STAKES, is_constant_sum};
use super::{Command, Entrant, Output};

const MOST_PLAYERS: u64 = 1_000;

/// A population of players, in which those who earn more spread.
///
/// ```
/// use rps_lab::{Evolve, Player, Process, Settings};
///
/// let evolve = Evolve::new(Player::parse_all(["rock", "paper"])?);
/// assert!(evolve.clone().play(&Settings::new())?.trajectory[200][1] > 0.999);
/// let neutral = evolve.process(Process::Moran).population(50).selection(0.0).play(&Settings::new())?;
/// assert_eq!(neutral.fixation.unwrap()[0][1], 0.02);
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[must_use]
#[non_exhaustive]
pub struct Evolve {
    /// Strategies, files, functions, folders, classes or groups
    #[serde(skip)]
    #[cfg_attr(feature = "cli", arg(value_name = "PLAYER", default_value = "@builtin"))]
    pub players: Vec<Entrant>,
    /// How the population changes
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", command(flatten))]
    pub dynamics: Dynamics,
    /// What a round pays for a win, a tie and a loss [default: 1,0,-1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "W,T,L", value_parser = payoff, allow_hyphen_values = true))]
    pub payoff: Option<[f64; 3]>,
    /// Matches for each pair that cannot be solved exactly
    #[cfg_attr(feature = "cli", arg(long, value_name = "M", default_value_t = Self::default().matches, value_parser = rps_lab_core::values::count))]
    pub matches: u64,
}

impl Default for Evolve {
    fn default() -> Self {
        Self { players: Vec::new(), dynamics: Dynamics::default(), payoff: None, matches: 20 }
    }
}

/// The result of an [`Evolve`] run. Its lists are in the order of `players`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Evolution {
    /// The names, in the order of entry.
    pub players: Vec<String>,
    /// How the population changes.
    pub process: Process,
    /// The settings of a Moran process.
    #[serde(flatten)]
    pub moran: Option<Population>,
    /// How the run was played.
    #[serde(flatten)]
    pub conditions: Conditions<Option<u64>>,
    /// What a round pays for a win, a tie and a loss.
    pub payoff: [f64; 3],
    /// The payoff per round of the row's player against the column's player.
    pub payoffs: Vec<Vec<f64>>,
    /// Whether all of `payoffs` are exact.
    pub exact: bool,
    /// The pairs whose payoffs were estimated by playing matches.
    pub sampled: Vec<SampledPair>,
    /// Matches for each of those pairs.
    pub matches: u64,
    /// A mix of the players against which none of them earns more than the mix does. There may be others.
    pub equilibrium: BTreeMap<String, f64>,
    /// How much more than the mix a player could earn a round against `equilibrium`, within the margins of
    /// error of the sampled payoffs; `None` if all payoffs are exact.
    pub equilibrium_margin: Option<f64>,
    /// For replicator dynamics with sampled payoffs: the most that a final share moved, when the run was
    /// repeated with those payoffs at the ends of their intervals.
    pub share_margin: Option<f64>,
    /// The shares at the start, and after each generation.
    pub trajectory: Vec<Vec<f64>>,
    /// For a Moran process: `[i][j]` is the chance that a single individual of player i takes over a
    /// population of player j, without mutation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixation: Option<Vec<Vec<f64>>>,
    /// Every forfeit, summed by bot, opponent and cause.
    pub forfeits: Vec<ForfeitSummary>,
    /// The players and files that were named or found, but did not take part.
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    pub(crate) command: Option<String>,
}

impl Evolution {
    /// The trajectory in about `steps` steps, if that is more than it has. A spiral turns too far in a generation to
    /// be drawn with straight lines, and smaller payoffs slow it down.
    pub(crate) fn in_finer_steps(&self, steps: usize) -> Option<Vec<Vec<f64>>> {
        let generations = self.trajectory.len() - 1;
        let parts = steps.checked_div(generations).filter(|&parts| parts > 1 && self.moran.is_none())?;
        let slower = |row: &Vec<f64>| row.iter().map(|payoff| payoff / parts as f64).collect();
        let payoffs = Vec::from_iter(self.payoffs.iter().map(slower));
        replicator(&payoffs, &self.trajectory[0], (generations * parts) as u64, &Cancel::new()).ok()
    }
}

impl Evolve {
    /// Replicator dynamics from equal shares, for 200 generations.
    pub fn new(players: Vec<Player>) -> Self {
        Self { players: Entrant::ready(players), ..Self::default() }
    }

    /// How the population changes. Setting `population`, `selection` or `mutation` implies [`Process::Moran`].
    pub fn process(mut self, process: Process) -> Self {
        self.dynamics.process = Some(process);
        self
    }

    /// Individuals in a Moran process: 100 by default, or one for each player if that is more.
    pub fn population(mut self, population: u64) -> Self {
        self.dynamics.population = Some(population);
        self
    }

    /// The strength of selection B, which is 1 by default. An individual copies another with probability 1 /
    /// (1 + exp(−B × difference in fitness)).
    pub fn selection(mut self, selection: f64) -> Self {
        self.dynamics.selection = Some(selection);
        self
    }

    /// The chance, by default 0, that an individual becomes a player drawn at random, and copies nobody.
    pub fn mutation(mut self, mutation: f64) -> Self {
        self.dynamics.mutation = Some(mutation);
        self
    }

    /// The number of generations. In a Moran process with N individuals, a generation is N steps, and the
    /// default is 1,000 generations, or fewer if N is large.
    pub fn generations(mut self, generations: u64) -> Self {
        self.dynamics.generations = Some(generations);
        self
    }

    /// Each player's starting share of the population, as weights in the order of the players.
    pub fn shares(mut self, shares: Vec<f64>) -> Self {
        self.dynamics.shares = Some(shares);
        self
    }

    /// What a round pays for a win, a tie and a loss: 1, 0 and −1 by default.
    pub fn payoff(self, payoff: [f64; 3]) -> Self {
        Self { payoff: Some(payoff), ..self }
    }

    /// Matches for each pair whose payoffs cannot be computed exactly: 20 by default.
    pub fn matches(self, matches: u64) -> Self {
        Self { matches, ..self }
    }

    /// Works out the payoffs, and lets the population change.
    pub fn play(self, settings: &Settings) -> Result<Evolution> {
        self.run(&Output::default(), settings)
    }
}

impl Command for Evolve {
    type Result = Evolution;

    fn run(self, output: &Output, settings: &Settings) -> Result<Evolution> {
        let flags = [flags_of(&self), flags_of(settings)].concat();
        let Self { players, dynamics, payoff, matches } = self;
        let (mut players, payoff) = (Entrant::players(&players, settings)?, payoff.unwrap_or(USUAL_STAKES));
        output.check([])?;
        let count = players.len() as u64;
        limits::check("the number of players", count, MOST_PLAYERS)?;
        limits::check_setting("matches", matches, limits::MATCHES)?;
        check_rounds(settings)?;
        check_numbers("payoff", &payoff, f64::MIN)?;
        let moran = dynamics.finite(count)?;
        let generations = dynamics.generations(count, moran)?;
        dynamics.start(&vec![true; players.len()])?;
        if moran.is_none() {
            let steps = steps_a_generation(&payoff.map(|stake| vec![stake; 3])).saturating_mul(generations);
            let work = steps.saturating_mul(4 * count * (count + 30));
            check_work("with such a `payoff`, this run", work, "generations")
                .map_err(|error| error.about("payoff"))?;
        }

        let run = preflight::prepare(&mut [], &mut players, settings)?;
        let entered: Vec<String> = players.iter().map(|player| player.name().into()).collect();
        let (seed, cancel) = (settings.seed_or_fresh(), &settings.cancel);
        // It names the players that will be left out too, since `shares` has a number for each of them.
        let words = ["evolve"].into_iter().chain(players.iter().map(Player::form));
        let command = reproduce::command(reproduce::conditions_of(&players, seed, settings), words, &flags);
        let (players, left_out) = preflight::working(&[], players, &run)?;
        let names: Vec<String> = players.iter().map(|player| player.name().into()).collect();
        let start = dynamics.start(&Vec::from_iter(entered.iter().map(|name| names.contains(name))))?;
        let ScoredPairs { payoffs: Payoffs { table, margins, .. }, sampled, forfeits } =
            ScoredPairs::of(&players, payoff, matches, seed, &run)?;
        let (trajectory, fixation) = match moran {
            None => (replicator(&table, &start, generations, cancel)?, None),
            Some(finite @ Population { population, selection, mutation }) => {
                let (process, counts) =
                    (Moran { payoffs: &table, population, selection, mutation }, finite.counts(&start));
                warn_of_absentees(&names, &start, &counts, settings);
                let mut rng = PairSeed::new(seed, "", "moran").stream(0);
                (
                    process.trajectory(counts, generations, &mut rng, cancel)?,
                    Some(fixation(&process, settings)?),
                )
            }
        };
        let mix = if is_constant_sum(payoff) {
            let advantages = |row: &Vec<f64>| row.iter().map(|earned| earned - payoff[1]).collect();
            equilibrium(&Vec::from_iter(table.iter().map(advantages)), cancel)?
        } else {
            symmetric_equilibrium(&table, cancel)?
        };
        let mix = share_evenly(
            &mix,
            &first_equivalents(players.iter().map(Player::proven_machine), settings.noise),
        );
        let is_sampled = !sampled.is_empty();
        let share_margin = (is_sampled && moran.is_none())
            .then(|| largest_shift(&table, &margins, &trajectory, cancel))
            .transpose()?;
        let equilibrium_margin = is_sampled.then(|| largest_lead(&table, &margins, &mix));
        let seed = (moran.is_some() || !sampled.is_empty()).then_some(seed);
        Ok(Evolution {
            equilibrium: names.iter().cloned().zip(mix).collect(),
            equilibrium_margin,
            share_margin,
            players: names,
            process: if moran.is_some() { Process::Moran } else { Process::Replicator },
            moran,
            conditions: Conditions::new(seed, settings),
            payoff,
            payoffs: table,
            exact: sampled.is_empty(),
            sampled,
            matches,
            trajectory,
            fixation,
            forfeits,
            left_out,
            command,
        })
    }
}

#[cfg(feature = "cli")]
fn payoff(text: &str) -> std::result::Result<[f64; 3], String> {
    let numbers = text
        .split(',')
        .map(rps_lab_core::values::fraction)
        .collect::<std::result::Result<Vec<f64>, String>>()?;
    numbers
        .try_into()
        .map_err(|_| "expected three numbers, for a win, a tie and a loss, such as 2,0,-1".into())
}

/// The most that a player earns above the average of the population `mix`, if all its payoffs are at the top
/// of their margins.
fn largest_lead(payoffs: &[Vec<f64>], margins: &[Vec<f64>], mix: &[f64]) -> f64 {
    let against_mix = |row: &[f64]| row.iter().zip(mix).map(|(payoff, share)| payoff * share).sum::<f64>();
    let average = against_mix(&Vec::from_iter(payoffs.iter().map(|row| against_mix(row))));
    let leads =
        payoffs.iter().zip(margins).map(|(row, margins)| against_mix(row) + against_mix(margins) - average);
    leads.fold(0.0, f64::max)
}

fn fixation(process: &Moran, settings: &Settings) -> Result<Vec<Vec<f64>>> {
    let kinds = Vec::from_iter(0..process.payoffs.len());
    settings.in_parallel(&kinds, |&invader| {
        Ok(kinds.iter().map(|&resident| process.fixation(invader, resident)).collect())
    })
}

fn warn_of_absentees(names: &[String], shares: &[f64], counts: &[u64], settings: &Settings) {
    let absent =
        Vec::from_iter((0..names.len()).filter(|&i| shares[i] > 0.0 && counts[i] == 0).map(|i| &names[i]));
    if !absent.is_empty() {
        settings.warn(&format!("the population is too small to start with any of {}", listed(&absent)));
    }
}
