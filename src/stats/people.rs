//! Means over people, each of whom gives one value, and differences between groups of them.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Estimate;
use super::interval::student_t;

/// Each person's number and value, in order of their numbers.
#[derive(Debug, Clone, Default)]
pub struct PerPerson(pub Vec<(usize, f64)>);

impl PerPerson {
    fn count(&self) -> f64 {
        self.0.len() as f64
    }

    fn mean(&self) -> f64 {
        self.0.iter().map(|one| one.1).sum::<f64>() / self.count().max(1.0) + 0.0
    }

    /// Returns `None` for fewer than two people.
    fn variance_of_mean(&self) -> Option<f64> {
        let (mean, count) = (self.mean(), self.count());
        (count > 1.0)
            .then(|| self.0.iter().map(|one| (one.1 - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    }

    /// The mean, with a 95% confidence interval from Student's t distribution.
    pub fn estimate(&self) -> Estimate {
        let radius = self.variance_of_mean().map(|variance| student_t(self.count() - 1.0) * variance.sqrt());
        Estimate::around(self.mean(), radius)
    }

    /// This mean minus the other, and the two-sided p-value.
    ///
    /// It is Welch's test if nobody is in both groups, and the paired t-test if everybody is. In between, the
    /// covariance of those who are in both is allowed for, and the smaller group gives the degrees of freedom.
    pub fn difference(&self, other: &Self) -> (Estimate, Option<f64>) {
        let ([mean, other_mean], [count, other_count]) =
            ([self.mean(), other.mean()], [self.count(), other.count()]);
        let difference = mean - other_mean;
        let Some((own, theirs)) = self.variance_of_mean().zip(other.variance_of_mean()) else {
            return (Estimate::around(difference, None), None);
        };
        let in_both = |&(person, value): &(usize, f64)| {
            let place = other.0.binary_search_by_key(&person, |one| one.0).ok()?;
            Some((value - mean) * (other.0[place].1 - other_mean))
        };
        let products = Vec::from_iter(self.0.iter().filter_map(in_both));
        let covariance =
            products.iter().sum::<f64>() / (count * (count - 1.0) * other_count * (other_count - 1.0)).sqrt();
        let error = (own + theirs - 2.0 * covariance).max(0.0).sqrt();
        let freedom = match products.is_empty() && error > 0.0 {
            true => {
                (own + theirs).powi(2) / (own * own / (count - 1.0) + theirs * theirs / (other_count - 1.0))
            }
            false => count.min(other_count) - 1.0,
        };
        // Differences as small as this are rounding error.
        let statistic = if difference.abs() < 1e-12 { 0.0 } else { difference.abs() / error };
        let p_value = StudentsT::new(0.0, 1.0, freedom).ok().map(|t| 2.0 * t.sf(statistic));
        (Estimate::around(difference, Some(student_t(freedom) * error)), p_value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separate_groups_get_welchs_test_and_the_same_people_get_the_paired_one() {
        let group = |first: usize, values: [f64; 3]| PerPerson((first..).zip(values).collect());
        let radius = |estimate: Estimate| estimate.ci95.unwrap()[1] - estimate.mean;
        // Each variance is 4, so the standard error is √(8/3), with 4 degrees of freedom: t is 2.776.
        let (separate, _) = group(0, [1.0, 3.0, 5.0]).difference(&group(3, [0.0, 2.0, 4.0]));
        assert!(separate.mean == 1.0 && (radius(separate) - 2.776 * (8.0f64 / 3.0).sqrt()).abs() < 1e-3);
        // The differences are 1, 2 and 3, so the standard error is √(1/3), with 2 degrees of freedom: t is 4.303.
        let (paired, p_value) = group(0, [1.0, 4.0, 7.0]).difference(&group(0, [0.0, 2.0, 4.0]));
        assert!(paired.mean == 2.0 && (radius(paired) - 4.303 / 3f64.sqrt()).abs() < 1e-3);
        // With 2 degrees of freedom, p is 1 − t / √(2 + t²), and t² is 12.
        assert!((p_value.unwrap() - (1.0 - (12.0f64 / 14.0).sqrt())).abs() < 1e-9);
    }
}
