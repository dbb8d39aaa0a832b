//! 95% intervals for an average over fixed opponents.

use std::cell::Cell;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Sums;

/// A mean score a match, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// `[low, high]`; `None` when a single match gives no measure of the noise.
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    pub(crate) fn around(mean: f64, radius: Option<f64>) -> Self {
        Self { mean, ci95: radius.map(|radius| [mean - radius, mean + radius]) }
    }

    pub(crate) fn of(sums: Sums) -> Self {
        let radius =
            sums.variance_of_mean().map(|variance| student_t((sums.count - 1) as f64) * variance.sqrt());
        Self::around(sums.mean(), radius)
    }
}

/// The average of the means against several opponents.
#[derive(Debug, Clone, Copy)]
pub struct Average {
    pub opponents: usize,
    pub mean: f64,
    /// Σ(s²/M)/n²: the opponents are fixed, so differences between them are no noise.
    pub variance: Option<f64>,
    /// By the Welch-Satterthwaite rule, since one opponent may supply nearly all the noise.
    pub degrees_of_freedom: f64,
}

impl Average {
    /// Nothing if there is no sample.
    pub fn of(samples: &[Sums]) -> Option<Self> {
        let first = samples.first()?;
        let n = samples.len() as f64;
        let mean = if samples.iter().all(|sums| sums.count == first.count) {
            // One division, so that equal totals give equal means.
            samples.iter().map(|sums| i128::from(sums.sum)).sum::<i128>() as f64 / (first.count as f64 * n)
        } else {
            samples.iter().map(|sums| sums.mean()).sum::<f64>() / n
        };
        let total: Option<f64> = samples.iter().map(|sums| sums.variance_of_mean()).sum();
        let weights: f64 =
            samples.iter().filter_map(|s| Some(s.variance_of_mean()?.powi(2) / (s.count - 1) as f64)).sum();
        let degrees_of_freedom = total.filter(|_| weights > 0.0).map_or(1.0, |total| total * total / weights);
        Some(Self {
            opponents: samples.len(),
            mean,
            variance: total.map(|total| total / (n * n)),
            degrees_of_freedom,
        })
    }

    pub fn estimate(self) -> Estimate {
        Estimate::around(
            self.mean,
            self.variance.map(|variance| student_t(self.degrees_of_freedom) * variance.sqrt()),
        )
    }
}

/// The 97.5% quantile of Student's t.
pub fn student_t(degrees_of_freedom: f64) -> f64 {
    const NORMAL: f64 = 1.959_963_984_540_054;
    /// Above this the series is good to ten digits, and inverting the distribution is not.
    const SERIES_FROM: f64 = 2_000.0;
    thread_local! {
        // Half a million pairs all ask for the same quantile, and it is slow to find.
        static LAST: Cell<(f64, f64)> = const { Cell::new((0.0, 0.0)) };
    }
    let df = degrees_of_freedom.max(1.0);
    if df > SERIES_FROM {
        // Abramowitz and Stegun, formula 26.7.5.
        let z = NORMAL;
        return z
            + (z.powi(3) + z) / (4.0 * df)
            + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * df * df);
    }
    if LAST.get().0 != df {
        LAST.set((df, StudentsT::new(0.0, 1.0, df).map_or(NORMAL, |t| t.inverse_cdf(0.975))));
    }
    LAST.get().1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (df, table) in
            [(1.0, 12.706), (2.0, 4.303), (19.0, 2.093), (1e3, 1.962), (5e3, 1.960), (1e10, 1.960)]
        {
            assert!((student_t(df) - table).abs() < 6e-4, "{df}");
        }
    }

    #[test]
    fn an_interval_agrees_with_a_hand_calculation() {
        // Mean 3, s² = 4, so the radius is 4.303 × √(4/3).
        let [low, high] = Estimate::of([1, 3, 5].into_iter().collect()).ci95.unwrap();
        assert!((low + 1.968).abs() < 1e-3 && (high - 7.968).abs() < 1e-3);
        assert_eq!(Estimate::of([7].into_iter().collect()).ci95, None);
    }

    #[test]
    fn differences_between_opponents_are_not_noise() {
        let samples = [[900, 900].into_iter().collect(), [-100, -100].into_iter().collect()];
        assert_eq!(Average::of(&samples).unwrap().estimate().ci95, Some([400.0, 400.0]));
    }

    #[test]
    fn intervals_cover_the_truth_when_one_opponent_makes_the_noise() {
        let mut dice = Stream::new(1);
        let mut noise =
            |scale: i64| (0..12).map(|_| dice.uniform_move().index() as i64 - 1).sum::<i64>() * scale;
        let covered = (0..2_000)
            .filter(|_| {
                let samples = [100, 1, 1, 1].map(|scale| (0..5).map(|_| noise(scale)).collect());
                let [low, high] = Average::of(&samples).unwrap().estimate().ci95.unwrap();
                low <= 0.0 && 0.0 <= high
            })
            .count();
        assert!((1_870..=1_930).contains(&covered), "{covered}");
    }
}
