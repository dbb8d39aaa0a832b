//! A permutation test of whether two groups of people differ in any of several figures.
//!
//! If the groups do not differ, then any other way of dealing the same people into the groups was as likely
//! as the real one. So the test deals them again many times, and counts how often the clearest difference is
//! as clear as the real one. That keeps the test's level at any size of group and for any distribution.
//!
//! Each difference is divided by its standard error, so that a group with more spread does not pass for a
//! group with another mean (Janssen, 1997). Taking the largest of those ratios allows for the number of
//! figures (Westfall and Young, 1993).
//!
//! That is not enough if a handful of people have much more spread than the other group, as they do when their
//! games were shorter. So a difference must also pass Welch's test, which allows for unequal spread.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Estimate, PerPerson};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::rng::Stream;
use crate::sort::Sort;

/// A p-value below this is significant.
pub const LEVEL: f64 = 0.05;
/// The p-value's standard error from the dealing is then 0.002 at the level.
const LEAST_DEALS: usize = 9_999;
/// With this many deals for each comparison, a corrected p-value can still be as low as 0.01.
const DEALS_PER_COMPARISON: usize = 100;
/// Numbers that are closer than this differ only by rounding error.
const ROUNDING: f64 = 1e-9;

/// One person's value of each figure, in one group. A person may lack some figures.
type Values = Vec<Option<f64>>;
/// A person's values in the first group and in the second.
type Member<'a> = [Option<&'a Values>; 2];

#[derive(Clone, Copy)]
pub struct PermutationTest {
    deals: usize,
    /// How many such tests are made together. Each is corrected for that number (Bonferroni's correction).
    comparisons: usize,
}

/// The first group's means minus the second's.
pub struct Differences {
    /// One for each figure. The intervals hold all together, and one of them leaves out 0 exactly if
    /// `p_value` is below [`LEVEL`]. There are none if the people are too few for any result to be
    /// significant, and there is none for a figure in which everybody is equal or a group has one person.
    pub estimates: Vec<Estimate>,
    pub p_value: f64,
    /// The figure with the smallest p-value. Of several, it is the one that is the most standard errors from 0.
    pub clearest: usize,
}

impl PermutationTest {
    pub fn one_of(comparisons: usize) -> Self {
        Self { deals: LEAST_DEALS.max(DEALS_PER_COMPARISON * comparisons), comparisons }
    }

    /// Each figure has its values in the first group and in the second. The same values always give the same
    /// result, however the people are numbered.
    pub fn run(self, figures: &[[&PerPerson; 2]], cancel: &Cancel) -> Result<Differences> {
        let people = by_person(figures);
        let mut members = Vec::from_iter(people.values().map(|both| both.each_ref().map(Option::as_ref)));
        members.order_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        let variances = Vec::from_iter((0..figures.len()).map(|figure| variance_of_all(&members, figure)));
        let real = differences(&members, &variances);
        let welch = Vec::from_iter((0..figures.len()).map(|figure| Welch::of(&members, figure)));

        let mut rng = Stream::new(0);
        let mut dealt_ratios = Vec::with_capacity(self.deals);
        for _ in 0..self.deals {
            cancel.check()?;
            deal(&mut members, &mut rng);
            // A tie with the real ratio counts against it, also when rounding has broken the tie.
            dealt_ratios.push(largest_ratio(&differences(&members, &variances)) + ROUNDING);
        }
        dealt_ratios.order_by(|a, b| b.total_cmp(a));

        // A ratio passes the permutation test exactly if it is above this one.
        let place = (0..self.deals).take_while(|&as_large| self.p_value(as_large + 1) < LEVEL).count();
        let critical = dealt_ratios[place];
        let can_be_significant = dealt_ratios[0] > critical + ROUNDING || largest_ratio(&real) > critical;
        let welch_tests = (figures.len() * self.comparisons) as f64;
        let mut found = Differences { estimates: Vec::new(), p_value: 1.0, clearest: 0 };
        for (figure, (one, welch)) in real.iter().zip(welch).enumerate() {
            let Some((error, welch)) = one.error.zip(welch) else {
                found.estimates.push(Estimate::around(one.mean, None));
                continue;
            };
            let radius = f64::max(critical * error, welch.radius(LEVEL / welch_tests));
            found.estimates.push(Estimate::around(one.mean, can_be_significant.then_some(radius)));
            let by_dealing = self.p_value(dealt_ratios.partition_point(|&ratio| ratio >= one.ratio()));
            let p_value = by_dealing.max(welch.p_value(one.mean) * welch_tests);
            if (p_value, -one.ratio()) < (found.p_value, -real[found.clearest].ratio()) {
                (found.p_value, found.clearest) = (p_value, figure);
            }
        }
        Ok(found)
    }

    /// The real groups count as one more deal.
    fn p_value(self, deals_as_large: usize) -> f64 {
        (((deals_as_large + 1) * self.comparisons) as f64 / (self.deals + 1) as f64).min(1.0)
    }
}

fn by_person(figures: &[[&PerPerson; 2]]) -> BTreeMap<usize, [Option<Values>; 2]> {
    let mut people = BTreeMap::<usize, [Option<Values>; 2]>::new();
    for (figure, groups) in figures.iter().enumerate() {
        for (group, values) in groups.iter().enumerate() {
            for &(person, value) in &values.0 {
                let own = &mut people.entry(person).or_default()[group];
                own.get_or_insert_with(|| vec![None; figures.len()])[figure] = Some(value);
            }
        }
    }
    people
}

/// Shuffles the people who are in one group, so that the groups keep their sizes. A person who is in both
/// groups has their two sets of values swapped, or not, at random.
fn deal(members: &mut [Member], rng: &mut Stream) {
    let is_in_both = |member: &Member| member[0].is_some() && member[1].is_some();
    let mut people_left = members.iter().filter(|member| !is_in_both(member)).count();
    let mut places_in_first = members.iter().filter(|member| member[1].is_none()).count();
    for member in members {
        if is_in_both(member) {
            if rng.unit() < 0.5 {
                member.swap(0, 1);
            }
            continue;
        }
        let values = member[0].or(member[1]);
        let goes_first = rng.unit() * (people_left as f64) < places_in_first as f64;
        *member = if goes_first { [values, None] } else { [None, values] };
        places_in_first -= usize::from(goes_first);
        people_left -= 1;
    }
}

/// The variance of one figure over both groups together, which no deal changes.
fn variance_of_all(members: &[Member], figure: usize) -> f64 {
    let values = Vec::from_iter(members.iter().flatten().flatten().filter_map(|values| values[figure]));
    let count = values.len().max(1) as f64;
    let mean = values.iter().sum::<f64>() / count;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count
}

struct Difference {
    mean: f64,
    /// The standard error. It is `None` if a group has no value, or if all values are equal.
    error: Option<f64>,
}

impl Difference {
    /// How many standard errors it is from 0.
    fn ratio(&self) -> f64 {
        self.error.map_or(0.0, |error| self.mean.abs() / error)
    }
}

fn largest_ratio(differences: &[Difference]) -> f64 {
    differences.iter().map(Difference::ratio).fold(0.0, f64::max)
}

fn differences(members: &[Member], variances: &[f64]) -> Vec<Difference> {
    variances.iter().enumerate().map(|(figure, &variance)| difference(members, figure, variance)).collect()
}

fn value(member: &Member, group: usize, figure: usize) -> Option<f64> {
    member[group].and_then(|values| values[figure])
}

/// How many people in each group have a value of the figure, and each group's mean.
fn counts_and_means(members: &[Member], figure: usize) -> ([f64; 2], [f64; 2]) {
    let (mut counts, mut sums) = ([0.0; 2], [0.0; 2]);
    for member in members {
        for group in [0, 1] {
            if let Some(value) = value(member, group, figure) {
                counts[group] += 1.0;
                sums[group] += value;
            }
        }
    }
    (counts, [0, 1].map(|group| sums[group] / f64::max(counts[group], 1.0)))
}

fn difference(members: &[Member], figure: usize, variance_of_all: f64) -> Difference {
    let (counts, means) = counts_and_means(members, figure);
    let mean = means[0] - means[1];
    if counts.contains(&0.0) || variance_of_all.sqrt() < ROUNDING {
        return Difference { mean, error: None };
    }
    // A few people may agree by luck, which would make their mean seem certain. So each group's spread is
    // estimated as if it had one more person, with the spread of everybody.
    let mut variance = variance_of_all * (counts[0].powi(-2) + counts[1].powi(-2));
    for member in members {
        // What the person adds to the error of each mean. For a person in both groups, the two partly cancel.
        let part = |group: usize| {
            value(member, group, figure).map_or(0.0, |own| (own - means[group]) / counts[group])
        };
        variance += (part(0) - part(1)).powi(2);
    }
    Difference { mean, error: Some(variance.sqrt()) }
}

/// Welch's test of one figure if nobody is in both groups, and the paired t-test if everybody is. In between, the
/// covariance of those who are in both is allowed for, and the smaller group gives the degrees of freedom.
struct Welch {
    error: f64,
    distribution: StudentsT,
}

impl Welch {
    /// Returns `None` unless each group has two people.
    fn of(members: &[Member], figure: usize) -> Option<Self> {
        let (counts, means) = counts_and_means(members, figure);
        if counts[0].min(counts[1]) < 2.0 {
            return None;
        }
        let (mut variances, mut variance, mut has_pairs) = ([0.0; 2], 0.0, false);
        for member in members {
            let parts = [0, 1].map(|group| {
                let scale = (counts[group] * (counts[group] - 1.0)).sqrt();
                value(member, group, figure).map(|own| (own - means[group]) / scale)
            });
            has_pairs |= parts.iter().all(Option::is_some);
            let [first, second] = parts.map(Option::unwrap_or_default);
            variances = [variances[0] + first * first, variances[1] + second * second];
            variance += (first - second).powi(2);
        }
        let freedom = if has_pairs || variance.sqrt() < ROUNDING {
            counts[0].min(counts[1]) - 1.0
        } else {
            let term = |group: usize| variances[group].powi(2) / (counts[group] - 1.0);
            variance * variance / (term(0) + term(1))
        };
        Some(Self { error: variance.sqrt(), distribution: StudentsT::new(0.0, 1.0, freedom).ok()? })
    }

    fn p_value(&self, difference: f64) -> f64 {
        if difference.abs() < ROUNDING {
            1.0
        } else {
            2.0 * self.distribution.sf(difference.abs() / self.error)
        }
    }

    /// The difference whose p-value is `level`.
    fn radius(&self, level: f64) -> f64 {
        self.distribution.inverse_cdf(1.0 - level / 2.0) * self.error
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn group(first_person: usize, values: &[f64]) -> PerPerson {
        PerPerson((first_person..).zip(values.iter().copied()).collect())
    }

    fn compare(comparisons: usize, first: &PerPerson, second: &PerPerson) -> Differences {
        PermutationTest::one_of(comparisons).run(&[[first, second]], &Cancel::new()).unwrap()
    }

    #[test]
    fn the_p_value_is_the_share_of_the_deals_that_are_as_extreme() {
        let (high, low) = ([5.0, 7.0, 8.0, 11.0], [0.0, 1.0, 3.0, 4.0]);
        // Of the 70 ways to choose 4 people from 8, two keep the high apart from the low.
        let apart = compare(1, &group(0, &high), &group(4, &low));
        assert!((apart.p_value - 2.0 / 70.0).abs() < 0.005 && apart.estimates[0].ci95.unwrap()[0] > 0.0);
        assert_eq!(apart.estimates[0].mean, 5.75);
        let one_of_three = compare(3, &group(0, &high), &group(4, &low));
        assert!((one_of_three.p_value - 3.0 * apart.p_value).abs() < 1e-12);
        // Of the 16 ways to swap 4 people's values, two leave every difference with the same sign. So no result
        // could be significant.
        let paired = compare(1, &group(0, &high), &group(0, &low));
        assert!((paired.p_value - 2.0 / 16.0).abs() < 0.01 && paired.estimates[0].ci95.is_none());
    }

    #[test]
    fn the_order_of_the_people_changes_nothing() {
        let one = compare(1, &group(0, &[0.1, 0.7, 0.3]), &group(3, &[0.2, 0.9, 0.8, 0.6, 0.4, 1.0]));
        let other = compare(1, &group(6, &[0.3, 0.1, 0.7]), &group(0, &[1.0, 0.4, 0.9, 0.2, 0.8, 0.6]));
        assert_eq!((one.p_value, one.estimates), (other.p_value, other.estimates));
    }

    #[test]
    fn a_small_group_with_more_spread_does_not_pass_for_a_different_one() {
        let (test, mut rng) = (PermutationTest { deals: 100, comparisons: 1 }, Stream::new(2));
        // Everybody throws at random, but one group's games are ten times as long.
        let mut share_of_rock = |people: Range<usize>, rounds: u32| {
            let mut share =
                || (0..rounds).filter(|_| rng.uniform_move().index() == 0).count() as f64 / f64::from(rounds);
            PerPerson(people.map(|person| (person, share())).collect())
        };
        let mut significant = 0;
        for _ in 0..1_000 {
            let (short, long) = (share_of_rock(0..4, 20), share_of_rock(4..24, 200));
            significant += usize::from(test.run(&[[&short, &long]], &Cancel::new()).unwrap().p_value < LEVEL);
        }
        println!("unequal spread: {significant} of 1000");
        assert!(significant <= 68, "{significant}");
    }

    /// Three skewed shares that add up to 1, each from a few moves. One person in ten has none.
    fn shares(people: Range<usize>, rng: &mut Stream) -> [PerPerson; 3] {
        let mut shares: [PerPerson; 3] = Default::default();
        for person in people {
            let habit = [0; 3].map(|_| rng.unit().powi(2));
            let moves = [0; 6].map(|_| rng.weighted_move(habit).index());
            if rng.unit() < 0.1 {
                continue;
            }
            for (choice, share) in shares.iter_mut().enumerate() {
                share.0.push((person, moves.iter().filter(|&&one| one == choice).count() as f64 / 6.0));
            }
        }
        shares
    }

    #[test]
    fn at_any_size_at_most_one_study_in_twenty_finds_a_difference_that_is_not_there() {
        const STUDIES: usize = 1_000;
        let (test, mut rng) = (PermutationTest { deals: 100, comparisons: 1 }, Stream::new(1));
        // In the last two designs, all or some of the people are in both groups.
        for design in [
            [0..3, 3..30],
            [0..2, 2..22],
            [0..4, 4..24],
            [0..5, 5..10],
            [0..20, 20..40],
            [0..8, 0..8],
            [0..6, 3..16],
        ] {
            let mut significant = 0;
            for _ in 0..STUDIES {
                let [first, second] = design.clone().map(|people| shares(people, &mut rng));
                let figures = [0, 1, 2].map(|choice| [&first[choice], &second[choice]]);
                let found = test.run(&figures, &Cancel::new()).unwrap();
                let mut intervals = found.estimates.iter().filter_map(|one| one.ci95);
                assert_eq!(found.p_value < LEVEL, intervals.any(|[low, high]| low > 0.0 || high < 0.0));
                significant += usize::from(found.p_value < LEVEL);
            }
            println!("{design:?}: {significant} of {STUDIES}");
            // The count's standard error is 7.
            assert!(significant <= 68, "{design:?}: {significant}");
        }
    }
}
