//! The options that say how a population changes, and the checks on them.

use std::str::FromStr;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, excerpt, grouped};
use serde::{Deserialize, Serialize};

const MOST_POPULATION: u64 = 1_000_000;
const MOST_GENERATIONS: u64 = 1_000_000;
/// The limit on the number of players times the number of generations.
const MOST_SHARES: u64 = 10_000_000;
/// The limit on the total number of multiplications. This many take about a minute.
const MOST_WORK: u64 = 100_000_000_000;
const LARGEST_NUMBER: f64 = 1e9;
/// By default, a Moran process takes at most this many steps.
const DEFAULT_STEPS: u64 = 10_000_000;

/// How a population changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Process {
    /// The population is infinite. Each player's share grows at the rate of its payoff minus the average
    /// payoff.
    Replicator,
    /// The population is finite. Individuals copy each other at random, and fitter individuals are copied
    /// more often.
    Moran,
}

impl FromStr for Process {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "replicator" => Ok(Process::Replicator),
            "moran" => Ok(Process::Moran),
            _ => Err(Error::input(format!(
                "there is no process `{}`; choose replicator or moran",
                excerpt(text)
            ))),
        }
    }
}

/// The options of [`Evolve`](crate::Evolve) that say how the population changes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Dynamics {
    /// replicator: an infinite population. moran: a finite population that changes at random [default:
    /// replicator, unless a flag for moran is given]
    #[serde(deserialize_with = "rps_lab_core::values::from_some_text")]
    #[cfg_attr(feature = "cli", arg(long, value_name = "replicator|moran"))]
    pub process: Option<Process>,
    /// Each player's starting share of the population, as weights in the order of the players [default:
    /// equal]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = rps_lab_core::values::fraction, allow_hyphen_values = true))]
    pub shares: Option<Vec<f64>>,
    /// The number of generations [default: 200, or 1000 for moran]
    #[cfg_attr(feature = "cli", arg(long, value_name = "G", value_parser = rps_lab_core::values::count))]
    pub generations: Option<u64>,
    /// For moran: the number of individuals [default: 100]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = rps_lab_core::values::count))]
    pub population: Option<u64>,
    /// For moran: the strength of selection; at 0, fitness has no effect on who is copied [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "B", allow_negative_numbers = true))]
    pub selection: Option<f64>,
    /// For moran: the chance in each step that an individual switches to a strategy chosen at random
    /// [default: 0]
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", value_parser = rps_lab_core::values::fraction, allow_negative_numbers = true))]
    pub mutation: Option<f64>,
}

/// A finite population.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Population {
    /// The number of individuals, N.
    pub population: u64,
    /// The strength of selection, B.
    pub selection: f64,
    /// The chance that an individual becomes a player drawn at random, and copies nobody.
    pub mutation: f64,
}

impl Dynamics {
    /// The settings of the Moran process, or `None` for replicator dynamics.
    pub(super) fn finite(&self, players: u64) -> Result<Option<Population>> {
        let settings = [
            ("population", self.population.is_some()),
            ("selection", self.selection.is_some()),
            ("mutation", self.mutation.is_some()),
        ];
        match (self.process, settings.into_iter().find(|setting| setting.1)) {
            (None | Some(Process::Replicator), None) => return Ok(None),
            (Some(Process::Replicator), Some((name, _))) => {
                let message = format!("`{name}` is for `process` moran; a replicator population is infinite");
                return Err(Error::input(message).about(name).about("process"));
            }
            _ => {}
        }
        let population = self.population.unwrap_or(players.max(100));
        if !(2..=MOST_POPULATION).contains(&population) {
            let (most, given) = (grouped(MOST_POPULATION), grouped(population));
            return Err(Error::input(format!("`population` must be from 2 to {most}, not {given}"))
                .about("population"));
        }
        let (selection, mutation) = (self.selection.unwrap_or(1.0), self.mutation.unwrap_or(0.0));
        check_numbers("selection", &[selection], 0.0)?;
        limits::check_chance("mutation", mutation)?;
        check_work("the chances of taking over", 3 * players * players * population, "population")?;
        Ok(Some(Population { population, selection, mutation }))
    }

    pub(super) fn generations(&self, players: u64, finite: Option<Population>) -> Result<u64> {
        let default = finite.map_or(200, |finite| (DEFAULT_STEPS / finite.population).min(1_000));
        let generations = self.generations.unwrap_or(default);
        limits::check_setting("generations", generations, MOST_GENERATIONS.min(MOST_SHARES / players))?;
        let steps = finite.map_or(0, |finite| finite.population * generations);
        check_work("this run", steps * (40 + 2 * players), "generations").map(|()| generations)
    }

    /// The starting shares, which add up to 1. `is_playing` has an entry for each player that was entered.
    pub(super) fn start(&self, is_playing: &[bool]) -> Result<Vec<f64>> {
        let weights = self.shares.clone().unwrap_or(vec![1.0; is_playing.len()]);
        if weights.len() != is_playing.len() {
            let (players, given) = (counted(is_playing.len() as u64, "player"), weights.len());
            let message =
                format!("`shares` needs a number for each of the {players}, in their order, and has {given}");
            return Err(Error::input(message).about("shares"));
        }
        check_numbers("shares", &weights, 0.0)?;
        let kept: Vec<f64> =
            weights.into_iter().zip(is_playing).filter(|entry| *entry.1).map(|entry| entry.0).collect();
        let total: f64 = kept.iter().sum();
        if total == 0.0 {
            return Err(Error::input("`shares` must give some player more than 0").about("shares"));
        }
        Ok(kept.into_iter().map(|weight| weight / total).collect())
    }
}

impl Population {
    /// Rounds the shares to whole individuals by the largest remainder method.
    pub(super) fn counts(&self, shares: &[f64]) -> Vec<u64> {
        let exact: Vec<f64> = shares.iter().map(|share| share * self.population as f64).collect();
        let mut counts: Vec<u64> = exact.iter().map(|&count| count as u64).collect();
        let mut order: Vec<usize> = (0..shares.len()).collect();
        order.order_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
        let left = self.population.saturating_sub(counts.iter().sum());
        order.into_iter().take(left as usize).for_each(|kind| counts[kind] += 1);
        counts
    }
}

pub fn check_numbers(setting: &'static str, numbers: &[f64], least: f64) -> Result<()> {
    let least = least.max(-LARGEST_NUMBER);
    match numbers.iter().find(|number| !(least..=LARGEST_NUMBER).contains(*number)) {
        Some(number) => {
            let message = format!("`{setting}` takes numbers from {least} to {LARGEST_NUMBER}, not {number}");
            Err(Error::input(message).about(setting))
        }
        None => Ok(()),
    }
}

pub fn check_work(what: &str, work: u64, setting: &'static str) -> Result<()> {
    if work <= MOST_WORK {
        return Ok(());
    }
    let times = work.div_ceil(MOST_WORK);
    let message = format!(
        "{what} would take {times} times the most work allowed; lower `{setting}`, or name fewer players"
    );
    Err(Error::input(message).about(setting))
}
