//! A test that may be looked at again and again.
//!
//! It uses the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas,
//! "Time-uniform central limit theory and asymptotic confidence sequences": intervals that all
//! hold at once, at least 95% of the time.

use serde::Serialize;

use super::{Average, Estimate, Sums};

/// The sequence is asymptotic, so nothing is decided on fewer matches an opponent.
pub const MIN_MATCHES: u64 = 30;
/// Below the 5% that we promise, to leave room for skewed scores in small samples.
const ALPHA: f64 = 0.03;
/// The paper's ρ²; this value makes the sequence tightest near 100 matches an opponent.
const RHO_SQUARED: f64 = 0.08;

/// What a comparison says of the new version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It surely scores more, however little.
    Better,
    /// It surely scores less, however little.
    Worse,
    /// The difference may be zero, and is surely within the margin.
    Equivalent,
    /// The matches ran out first.
    Undecided,
}

/// How many matches an opponent to have played at the look after the one at `matches`.
pub fn next_look(matches: u64) -> u64 {
    if matches < MIN_MATCHES { MIN_MATCHES } else { matches + (matches / 10).clamp(5, 1_000) }
}

pub struct SequentialTest {
    pub margin: f64,
}

impl SequentialTest {
    /// Judges the differences in score so far: one sample for each opponent, all of one size.
    pub fn look(&self, differences: &[Sums]) -> (Verdict, Estimate) {
        let Some(average) = Average::of(differences) else {
            return (Verdict::Undecided, Estimate::around(0.0, None));
        };
        let matches = differences[0].count;
        let information = matches as f64 * RHO_SQUARED;
        let log_term = libm::log((information + 1.0).sqrt() / ALPHA);
        let standard_errors = (2.0 * (information + 1.0) / information * log_term).sqrt();
        let estimate = Estimate::around(average.mean, average.variance().map(|v| standard_errors * v.sqrt()));
        let verdict = match estimate.ci95.filter(|_| matches >= MIN_MATCHES) {
            Some([low, _]) if low > 0.0 => Verdict::Better,
            Some([_, high]) if high < 0.0 => Verdict::Worse,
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

    fn run(margin: f64, opponents: usize, mut difference: impl FnMut() -> i64) -> Verdict {
        let mut samples = vec![Sums::default(); opponents];
        loop {
            let target = next_look(samples[0].count).min(1_000);
            for sums in &mut samples {
                (sums.count..target).for_each(|_| sums.record(difference(), 1));
            }
            match (SequentialTest { margin }).look(&samples).0 {
                Verdict::Undecided if target < 1_000 => {}
                verdict => return verdict,
            }
        }
    }

    #[test]
    fn equal_players_are_called_different_at_most_one_time_in_twenty() {
        let shapes: [fn(f64) -> i64; 4] = [
            |u| (u * 101.0) as i64 - 50,
            |u| if u < 0.5 { 1_000 } else { -1_000 },
            |u| i64::from(u < 0.02) * 900 - i64::from(u >= 0.98) * 900,
            |u| if u < 0.25 { 30 } else { -10 },
        ];
        let mut dice = Stream::new(5);
        for (shape, opponents) in shapes.into_iter().flat_map(|shape| [(shape, 1), (shape, 4)]) {
            // With no margin the test never stops at "equivalent", so it takes every look.
            let wrong = (0..1_000)
                .filter(|_| {
                    matches!(run(0.0, opponents, || shape(dice.unit())), Verdict::Better | Verdict::Worse)
                })
                .count();
            assert!(wrong <= 50, "{wrong} in 1,000");
        }
    }

    #[test]
    fn a_sure_difference_is_reported_however_small() {
        assert_eq!(run(5.0, 1, || 1), Verdict::Better);
        assert_eq!(run(5.0, 1, || -1), Verdict::Worse);
        assert_eq!(run(5.0, 1, || 0), Verdict::Equivalent);
    }

    #[test]
    fn nothing_is_decided_below_the_minimum_sample() {
        let sample = std::iter::repeat_n(100, MIN_MATCHES as usize - 1).collect();
        assert_eq!(SequentialTest { margin: 5.0 }.look(&[sample]).0, Verdict::Undecided);
    }
}
