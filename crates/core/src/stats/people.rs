//! Means over people, each of whom gives one value.

use super::Estimate;
use super::interval::student_t;
use super::permutation::LEVEL;

/// Each person's number and value.
#[derive(Debug, Clone, Default)]
pub struct PerPerson(pub Vec<(usize, f64)>);

impl PerPerson {
    /// The mean, with a 95% confidence interval if there are at least two people. The interval is Student's,
    /// widened by [`allowing_for_unseen_people`]. `range` has the extremes of a person's true value.
    pub fn estimate(&self, range: [f64; 2]) -> Estimate {
        let count = self.0.len() as f64;
        let mean = self.0.iter().map(|one| one.1).sum::<f64>() / count.max(1.0) + 0.0;
        let ci95 = (count > 1.0).then(|| {
            let variance = self.0.iter().map(|one| (one.1 - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let radius = student_t(count - 1.0) * (variance / count).sqrt();
            allowing_for_unseen_people([mean - radius, mean + radius], mean, self.0.len(), range)
        });
        Estimate { mean, ci95 }
    }
}

/// Widens the interval of a mean over `people`, so that it allows for a kind of person whom the sample missed.
///
/// Four people who are much alike give a narrow interval. But if a fifth of the population plays quite
/// differently, four in ten such samples have none of them. So the interval reaches at least the mean that the
/// population would have if the largest share that is missed 5% of the time were at either end of `range`.
/// For many people, that share is 3 / `people` (the rule of three).
pub fn allowing_for_unseen_people(interval: [f64; 2], mean: f64, people: usize, range: [f64; 2]) -> [f64; 2] {
    let unseen = 1.0 - libm::pow(LEVEL, 1.0 / people as f64);
    let [low, high] = range.map(|extreme| mean + unseen * (extreme - mean));
    [interval[0].min(low), interval[1].max(high)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Stream;

    fn interval(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
        PerPerson(values.into_iter().enumerate().collect()).estimate([0.0, 1.0]).ci95.unwrap()
    }

    #[test]
    fn an_interval_is_students_unless_the_people_are_too_alike() {
        // The standard error is 0.2 / √3, with 2 degrees of freedom: t is 4.303.
        assert!((interval([0.3, 0.5, 0.7])[1] - 0.5 - 4.303 * 0.2 / 3f64.sqrt()).abs() < 1e-3);
        // If 52.7% of all people had the value 1, four people would all have 0 one time in twenty.
        let [low, high] = interval([0.0; 4]);
        assert!(low == 0.0 && (high - 0.527).abs() < 1e-3);
    }

    #[test]
    fn intervals_cover_the_mean_when_a_few_people_are_unlike_the_rest() {
        let mut rng = Stream::new(1);
        for people in [2, 4, 8, 12, 24, 60] {
            for rare in [0.05, 0.2, 0.5] {
                // The rare people always make a choice, and the others make it about a third of the time.
                let truth = rare + (1.0 - rare) / 3.0;
                let mut value =
                    |_| if rng.unit() < rare { 1.0 } else { 1.0 / 3.0 + (rng.unit() - 0.5) / 5.0 };
                let intervals = (0..1_000).map(|_| interval((0..people).map(&mut value)));
                let covered = intervals.filter(|[low, high]| (*low..=*high).contains(&truth)).count();
                println!("{people} people, {rare} rare: {covered} of 1000");
                assert!(covered >= 915, "{people} people, {rare} rare: {covered}");
            }
        }
    }
}
