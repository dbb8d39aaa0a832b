//! A confidence interval for the aggregate score: the mean score over all opponents, plus the mean score
//! against the opponent that the player does worst against.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::interval::{Average, SERIES_FROM, Sample};

/// The probability that the true value lies beyond each end of the interval.
const TAIL: f64 = 0.025;

/// Each opponent gives one candidate value: the mean over all opponents plus the mean against that opponent.
/// The aggregate is the smallest candidate.
///
/// The lower end can be wrong only if the lower bound of the truly smallest candidate is wrong, so it needs
/// no correction. The upper end can be wrong if any candidate's upper bound is, so it has Bonferroni's
/// correction.
pub fn aggregate_interval(samples: &[Sample]) -> Option<[f64; 2]> {
    let average = Average::of(samples)?;
    let mut ends = [f64::INFINITY; 2];
    for &sample in samples {
        let candidate = average.mean + sample.sums.mean();
        let (standard_error, degrees_of_freedom) = average.noise_with(sample)?;
        // Beyond this the quantiles hardly change, and are slow to find.
        let student = StudentsT::new(0.0, 1.0, degrees_of_freedom.clamp(1.0, SERIES_FROM)).ok()?;
        let reach = |tail: f64| standard_error * student.inverse_cdf(1.0 - tail);
        ends[0] = ends[0].min(candidate - reach(TAIL));
        ends[1] = ends[1].min(candidate + reach(TAIL / samples.len() as f64));
    }
    Some(ends)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;
    use crate::stats::Sums;

    #[test]
    fn against_one_opponent_it_is_twice_the_ordinary_interval() {
        // Mean 3 and radius 4.968, as in the hand calculation for one sample.
        let [low, high] = aggregate_interval(&[Sums::from_iter([1, 3, 5]).into()]).unwrap();
        assert!((low + 3.937).abs() < 1e-2 && (high - 15.937).abs() < 1e-2, "{low} {high}");
        assert_eq!(aggregate_interval(&[Sums::from_iter([7]).into()]), None);
    }

    #[test]
    fn it_covers_the_truth_whether_or_not_the_worst_opponent_stands_out() {
        let mut rng = Stream::new(1);
        let mut noise = || (0..24).map(|_| rng.uniform_move().index() as i64 - 1).sum::<i64>();
        let pools: [&[i64]; 4] = [&[0; 20], &[-50, 0, 10, 300], &[0, 1, 2, 3, 200], &[0, 0, 900]];
        for (means, matches) in pools.into_iter().flat_map(|means| [(means, 5), (means, 30)]) {
            let truth = means.iter().sum::<i64>() as f64 / means.len() as f64 + means[0] as f64;
            let covered = (0..500).filter(|_| {
                let sample = |mean: &i64| Sums::from_iter((0..matches).map(|_| mean + noise())).into();
                let [low, high] = aggregate_interval(&Vec::from_iter(means.iter().map(sample))).unwrap();
                low <= truth && truth <= high
            });
            // 95% of 500, less two standard errors.
            let covered = covered.count();
            assert!(covered >= 465, "{covered} of 500 for {means:?} at {matches} matches");
        }
    }
}
