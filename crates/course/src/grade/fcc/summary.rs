//! What several runs of the test say together.

use rps_lab_core::sort::Sort;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};

use super::run::{FccGame, FccRun, OPPONENTS};

/// How a bot did in several runs of freeCodeCamp's test.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FccTest {
    /// The seed that replays all the runs.
    pub seed: u64,
    /// Runs made. It is 1 if the first timed out.
    pub runs: usize,
    /// Runs in which it passed against all four opponents.
    pub passes: usize,
    /// The share of runs that it passed, from 0 to 1.
    pub chance: f64,
    /// `[low, high]`: the exact (Clopper-Pearson) 95% interval of `chance`.
    pub ci95: [f64; 2],
    /// In the order of play.
    pub opponents: Vec<FccOpponent>,
    /// What else its author should know, in sentences.
    pub notes: Vec<String>,
}

/// How a bot did against one of freeCodeCamp's opponents. The counts of rounds are totals over all runs.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FccOpponent {
    /// The function in `RPS_game.py`.
    pub name: &'static str,
    /// The bot's wins as a percentage of the rounds that were not tied or invalid, averaged over the finished
    /// games. `None` if no game finished.
    pub win_rate: Option<f64>,
    /// `[lowest, highest]` among those games.
    pub range: Option<[f64; 2]>,
    /// Runs in which it won at least 60%.
    pub passes: usize,
    /// Rounds won.
    pub wins: u64,
    /// Rounds lost.
    pub losses: u64,
    /// Rounds tied.
    pub ties: u64,
    /// Rounds with an invalid move, which count for nobody.
    pub invalid: u64,
}

impl FccTest {
    pub(super) fn of(runs: &[FccRun], seed: u64) -> Self {
        let passes = runs.iter().filter(|run| run.passes()).count();
        let opponents =
            OPPONENTS.iter().enumerate().map(|(at, name)| FccOpponent::of(name, &games(runs, at)));
        let mut notes = runs[0].notes.clone();
        notes.extend(on_invalid_moves(runs));
        Self {
            seed,
            runs: runs.len(),
            passes,
            chance: passes as f64 / runs.len() as f64,
            ci95: exact_interval(passes, runs.len()),
            opponents: opponents.collect(),
            notes,
        }
    }
}

impl FccOpponent {
    fn of(name: &'static str, games: &[&FccGame]) -> Self {
        let mut rates = Vec::from_iter(games.iter().filter_map(|game| game.win_rate()));
        rates.order_by(f64::total_cmp);
        let range = rates.first().zip(rates.last()).map(|(&lowest, &highest)| [lowest, highest]);
        let mean = rates.iter().sum::<f64>() / rates.len() as f64;
        let total = |count: fn(&FccGame) -> u32| games.iter().map(|game| u64::from(count(game))).sum();
        Self {
            name,
            // Rounding must not move the mean of equal rates.
            win_rate: range.map(|[lowest, highest]| mean.clamp(lowest, highest)),
            range,
            passes: games.iter().filter(|game| game.passes()).count(),
            wins: total(|game| game.wins),
            losses: total(|game| game.losses),
            ties: total(|game| game.ties),
            invalid: total(|game| game.invalid),
        }
    }
}

/// Each run's game against opponent number `at`.
pub fn games(runs: &[FccRun], at: usize) -> Vec<&FccGame> {
    runs.iter().map(|run| &run.games[at]).collect()
}

fn on_invalid_moves(runs: &[FccRun]) -> Option<String> {
    let mut games = runs.iter().flat_map(|run| OPPONENTS.iter().zip(&run.games));
    let (name, what) = games.find_map(|(name, game)| Some((name, game.first_invalid.as_ref()?)))?;
    Some(format!(
        "Against {name}, {what}. A move is \"R\", \"P\" or \"S\"; anything else scores no point, \
         and may crash the opponent, which fails the test."
    ))
}

fn exact_interval(passes: usize, runs: usize) -> [f64; 2] {
    let lowest = |hits: usize| {
        Beta::new(hits as f64, (runs - hits + 1) as f64).map_or(0.0, |beta| beta.inverse_cdf(0.025))
    };
    [lowest(passes), 1.0 - lowest(runs - passes)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_holds_any_true_chance_at_least_95_times_in_100() {
        for runs in [1, 5, 20, 60] {
            let intervals = Vec::from_iter((0..=runs).map(|passes| exact_interval(passes, runs)));
            for chance in (1..100).map(|percent| f64::from(percent) / 100.0) {
                let (mut covered, mut probability) = (0.0, (1.0 - chance).powi(runs as i32));
                for (passes, [low, high]) in intervals.iter().enumerate() {
                    covered += if (low..=high).contains(&&chance) { probability } else { 0.0 };
                    probability *= (runs - passes) as f64 / (passes + 1) as f64 * chance / (1.0 - chance);
                }
                assert!(covered >= 0.95, "{covered} for {chance} in {runs} runs");
            }
        }
    }

    #[test]
    fn a_clean_sheet_rules_out_only_chances_that_would_rarely_give_it() {
        let [low, high] = exact_interval(20, 20);
        assert!((low.powi(20) - 0.025).abs() < 1e-4 && high == 1.0, "{low} to {high}");
    }
}
