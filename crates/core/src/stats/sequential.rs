//! A sequential test, which stays valid however often its result is checked during a run.
//!
//! It uses the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas,
//! "Time-uniform central limit theory and asymptotic confidence sequences". That is a sequence of intervals
//! that all contain the true mean, with a probability of at least 95%. The method assumes that the scores
//! seen so far are typical, which is false if a rare large loss has not happened yet. So the interval
//! excludes zero only when a test martingale ([`Bet`]), which does not make that assumption, agrees.

use serde::Serialize;

use super::betting::Bet;
use super::{Average, Estimate, Sums};

/// The sequence is asymptotic, so no verdict is given with fewer matches per opponent than this.
pub const MIN_MATCHES: u64 = 30;
/// Below the 5% that we promise, to leave room for skewed scores in small samples.
const ALPHA: f64 = 0.03;
/// The paper's ρ². This value makes the intervals tightest near 100 matches per opponent.
const RHO_SQUARED: f64 = 0.08;

/// What a comparison says of the new version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The new version scores more, even if only slightly: the confidence interval is above zero.
    Better,
    /// The new version scores less, even if only slightly: the confidence interval is below zero.
    Worse,
    /// The confidence interval of the difference includes zero, and lies within the margin.
    Equivalent,
    /// The limit on matches was reached before any other verdict.
    Undecided,
}

/// The number of matches per opponent at which to check the test next, after a check at `matches`.
pub fn next_look(matches: u64) -> u64 {
    if matches < MIN_MATCHES { MIN_MATCHES } else { matches + (matches / 10).clamp(5, 1_000) }
}

pub struct SequentialTest {
    margin: f64,
    max_matches: u64,
    /// The new version's score minus the old version's, for each opponent.
    pub differences: Vec<Sums>,
    on_new: Bet,
    on_old: Bet,
}

impl SequentialTest {
    /// `ranges` holds the lowest and the highest possible difference against each opponent.
    pub fn new(margin: f64, max_matches: u64, ranges: &[[i64; 2]]) -> Self {
        Self {
            margin,
            max_matches,
            differences: vec![Sums::default(); ranges.len()],
            on_new: Bet::new(ranges.iter().copied()),
            on_old: Bet::new(ranges.iter().map(|&[low, high]| [-high, -low])),
        }
    }

    /// Takes one more difference for each opponent.
    pub fn record(&mut self, differences: &[i64]) {
        self.differences
            .iter_mut()
            .zip(differences)
            .for_each(|(sums, &difference)| sums.record(difference, 1));
        self.on_new.record(differences.iter().copied());
        self.on_old.record(differences.iter().map(|difference| -difference));
    }

    /// Judges the differences so far.
    pub fn look(&self) -> (Verdict, Estimate) {
        let Some(average) = Average::of(&self.differences) else {
            return (Verdict::Undecided, Estimate::around(0.0, None));
        };
        let (matches, mean) = (self.differences[0].count, average.mean);
        let information = matches as f64 * RHO_SQUARED;
        let log_term = libm::log((information + 1.0).sqrt() / ALPHA);
        let standard_errors = (2.0 * (information + 1.0) / information * log_term).sqrt();
        let radius = average.variance().map(|variance| standard_errors * variance.sqrt());
        let bet = if mean > 0.0 { &self.on_new } else { &self.on_old };
        let awaits_bet = radius.is_some_and(|radius| radius < mean.abs()) && !bet.is_won();
        let estimate = Estimate::around(mean, if awaits_bet { Some(mean.abs()) } else { radius });
        let verdict = match estimate.ci95.filter(|_| matches >= MIN_MATCHES) {
            Some([low, _]) if low > 0.0 => Verdict::Better,
            Some([_, high]) if high < 0.0 => Verdict::Worse,
            // More matches will either confirm the lead or turn up what offsets it.
            _ if awaits_bet && matches < self.max_matches => Verdict::Undecided,
            Some([low, high]) if -self.margin <= low && high <= self.margin => Verdict::Equivalent,
            _ => Verdict::Undecided,
        };
        (verdict, estimate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;

    /// The verdict, and the matches that it took. No difference is larger than `bound`.
    fn run(margin: f64, opponents: usize, bound: i64, mut difference: impl FnMut() -> i64) -> (Verdict, u64) {
        const MOST: u64 = 400;
        let (mut test, mut matches) =
            (SequentialTest::new(margin, MOST, &vec![[-bound, bound]; opponents]), 0);
        loop {
            let target = next_look(matches).min(MOST);
            (matches..target)
                .for_each(|_| test.record(&Vec::from_iter((0..opponents).map(|_| difference()))));
            matches = target;
            match test.look().0 {
                Verdict::Undecided if matches < MOST => {}
                verdict => return (verdict, matches),
            }
        }
    }

    /// How many of 200 runs report a difference. With no margin the test never stops at "equivalent", so it
    /// makes every check.
    fn called_different(opponents: usize, bound: i64, mut difference: impl FnMut() -> i64) -> usize {
        let verdicts = (0..200).map(|_| run(0.0, opponents, bound, &mut difference).0);
        verdicts.filter(|verdict| matches!(verdict, Verdict::Better | Verdict::Worse)).count()
    }

    #[test]
    fn equal_players_are_called_different_at_most_one_time_in_twenty() {
        let shapes: [fn(f64) -> i64; 4] = [
            |u| (u * 101.0) as i64 - 50,
            |u| if u < 0.5 { 1_000 } else { -1_000 },
            |u| i64::from(u < 0.02) * 900 - i64::from(u >= 0.98) * 900,
            |u| if u < 0.25 { 30 } else { -10 },
        ];
        let mut rng = Stream::new(5);
        for (shape, opponents) in shapes.into_iter().flat_map(|shape| [(shape, 1), (shape, 4)]) {
            let wrong = called_different(opponents, 1_000, || shape(rng.unit()));
            assert!(wrong <= 10, "{wrong} in 200");
        }
    }

    #[test]
    fn so_they_are_when_a_rare_large_loss_offsets_a_steady_small_gain() {
        let mut rng = Stream::new(6);
        for (gain, loss, opponents) in [(1, 19, 1), (-1, -49, 1), (10, 990, 1), (1, 299, 2), (-100, -900, 3)]
        {
            let chance = gain as f64 / (gain + loss) as f64;
            let wrong =
                called_different(
                    opponents,
                    i64::abs(loss),
                    || if rng.unit() < chance { -loss } else { gain },
                );
            assert!(wrong <= 10, "{wrong} in 200, for {gain} against {loss}");
        }
    }

    #[test]
    fn a_large_difference_takes_a_few_dozen_matches() {
        let mut rng = Stream::new(7);
        for (mean, opponents) in [(300, 1), (-100, 4), (20, 19)] {
            for _ in 0..20 {
                let (verdict, matches) =
                    run(5.0, opponents, 2_000, || mean + (rng.unit() * 101.0) as i64 - 50);
                assert_eq!(verdict, if mean > 0 { Verdict::Better } else { Verdict::Worse });
                assert!(matches <= 40, "{matches} for {mean}");
            }
        }
    }

    #[test]
    fn a_steady_difference_is_reported_once_no_rare_outcome_can_offset_it() {
        assert_eq!(run(5.0, 1, 20, || 1).0, Verdict::Better);
        assert_eq!(run(5.0, 1, 20, || -1).0, Verdict::Worse);
        assert_eq!(run(5.0, 1, 2_000, || 1), (Verdict::Equivalent, 400));
        assert_eq!(run(5.0, 1, 2_000, || 0), (Verdict::Equivalent, MIN_MATCHES));
    }

    #[test]
    fn a_certain_difference_is_reported_however_small_but_not_below_the_minimum_sample() {
        let mut test = SequentialTest::new(5.0, 1_000, &[[900, 900], [-899, -899]]);
        for _ in 1..MIN_MATCHES {
            test.record(&[900, -899]);
            assert_eq!(test.look().0, Verdict::Undecided);
        }
        test.record(&[900, -899]);
        assert_eq!(test.look().0, Verdict::Better);
    }
}
