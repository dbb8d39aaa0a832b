//! One pattern in a group of people, and how groups differ in it. Every person has the same weight, however
//! long they played.

use serde::Serialize;

use super::account::CountModel;
use super::information::information;
use super::pattern::{NONE, PATTERNS, Past, Pattern, offset};
use super::people::Person;
use crate::error::Result;
use crate::settings::Settings;
use crate::stats::{Estimate, PerPerson};

/// One pattern in the moves of a group of people.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupAccount {
    /// The group's value in the column that defines the groups, or `(all)` for everyone.
    pub group: String,
    /// The number of people who made at least one move in the group.
    pub people: u64,
    /// The pattern that was named, or else the one that forecasts the group's moves best.
    pub pattern: Pattern,
    /// The mean over people of the points for each 100 rounds that an opponent earns by learning their pattern.
    pub worth: f64,
    /// The 95% interval of `worth`; `None` for one person.
    pub worth_ci95: Option<[f64; 2]>,
    /// The information that the pattern gives about a person's next move, averaged over people. It is in
    /// bits, from 0 for no information to 1.585 if the pattern determines the move.
    pub information: f64,
    /// The 95% interval of `information`; `None` for one person.
    pub information_ci95: Option<[f64; 2]>,
    /// A row for each situation that came up.
    pub table: Vec<GroupRow>,
    /// `worth` and `information` for every pattern.
    pub patterns: Vec<PatternFigures>,
}

/// What a group chose in one situation, or how two groups differ there.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct GroupRow {
    /// Such as `after a loss`.
    pub when: String,
    /// How many people were ever in that situation. In a [`Contrast`], it is the smaller of the two groups'
    /// counts.
    pub people: u64,
    /// The three choices that `shares` refer to, such as `stick`, `up` and `down`.
    pub choices: [&'static str; 3],
    /// For each choice, the fraction of times that a person made it, averaged over those people.
    pub shares: [Estimate; 3],
}

/// How much an opponent can learn and earn from one pattern, averaged over people.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PatternFigures {
    /// The pattern.
    pub pattern: Pattern,
    /// In points for each 100 rounds.
    pub worth: Estimate,
    /// In bits per move.
    pub information: Estimate,
}

/// The figures of one group minus those of another. The intervals are not corrected for multiple comparisons.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The two groups' names.
    pub groups: [String; 2],
    /// The pattern that was named, or else the one that forecasts everyone's moves best.
    pub pattern: Pattern,
    /// The difference in worth.
    pub worth: Estimate,
    /// The difference in information.
    pub information: Estimate,
    /// The differences in the shares, for the situations that came up in both groups.
    pub table: Vec<GroupRow>,
    /// The smallest p-value of any share, times the number of shares in all the contrasts (Bonferroni's correction).
    pub p_value: Option<f64>,
    /// The row and the choice of the share with the smallest p-value.
    #[serde(skip)]
    pub(crate) clearest: [usize; 2],
}

/// Each person's figures for one pattern.
#[derive(Default)]
struct Measured {
    /// By situation and choice. It is left empty where only the other figures are wanted.
    shares: Vec<[PerPerson; 3]>,
    worth: PerPerson,
    information: PerPerson,
    /// The logarithm of how much likelier everyone's moves are under the pattern than under uniform play.
    evidence: f64,
}

impl Measured {
    fn new(people: &[Person], pattern: &Pattern, with_shares: bool) -> Self {
        let shares = vec![Default::default(); if with_shares { pattern.situations() } else { 0 }];
        let mut measured = Self { shares, ..Self::default() };
        for person in people {
            let (mut model, mut moves) = (CountModel::new(pattern), 0.0);
            for record in &person.records {
                for (_, past, thrown) in
                    Past::before_each(&record.throws).filter(|one| person.counts(record, one.0))
                {
                    moves += 1.0;
                    if let Some((situation, origin)) = pattern.read(past) {
                        model.bet(situation, offset(origin, thrown));
                    }
                }
            }
            let theirs = |value: f64| (person.number, value);
            measured.evidence += model.mean_growth();
            measured.worth.0.extend((moves > 0.0).then(|| theirs(100.0 * model.earned / moves)));
            measured.information.0.extend(information(&model.counts).map(theirs));
            for (shares, counts) in
                measured.shares.iter_mut().zip(&model.counts).filter(|row| *row.1 != [0; 3])
            {
                let times = counts.iter().sum::<u64>() as f64;
                shares
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(share, &count)| share.0.push(theirs(count as f64 / times)));
            }
        }
        measured
    }
}

impl GroupAccount {
    pub(crate) fn of(
        group: &str,
        people: &[Person],
        named: Option<Pattern>,
        settings: &Settings,
    ) -> Result<Self> {
        let figures = settings.in_parallel(&PATTERNS, |&pattern| {
            let Measured { worth, information, evidence, .. } = Measured::new(people, &pattern, false);
            Ok((
                evidence,
                PatternFigures { pattern, worth: worth.estimate(), information: information.estimate() },
            ))
        })?;
        // By Markov's inequality and the union bound, there is at most a 5% chance that random players give
        // any pattern this much evidence.
        let enough = libm::log(20.0 * PATTERNS.len() as f64);
        let better = |best: (f64, Pattern), next: &(f64, PatternFigures)| {
            if next.0 > best.0 { (next.0, next.1.pattern) } else { best }
        };
        let pattern = named.unwrap_or(figures.iter().fold((enough, NONE), better).1);
        let measured = Measured::new(people, &pattern, true);
        let within_bounds = |share: &PerPerson| {
            let Estimate { mean, ci95 } = share.estimate();
            Estimate { mean, ci95: ci95.map(|ends| ends.map(|end| end.clamp(0.0, 1.0))) }
        };
        let row = |(situation, shares): (usize, &[PerPerson; 3])| GroupRow {
            when: pattern.describe(situation),
            people: shares[0].0.len() as u64,
            choices: pattern.choices(),
            shares: shares.each_ref().map(within_bounds),
        };
        let (worth, information) = (measured.worth.estimate(), measured.information.estimate());
        Ok(Self {
            group: group.into(),
            people: measured.worth.0.len() as u64,
            pattern,
            worth: worth.mean,
            worth_ci95: worth.ci95,
            information: information.mean,
            information_ci95: information.ci95,
            table: measured.shares.iter().enumerate().map(row).filter(|row| row.people > 0).collect(),
            patterns: figures.into_iter().map(|one| one.1).collect(),
        })
    }
}

impl Contrast {
    /// A contrast for each pair of `groups`.
    pub(crate) fn all(
        groups: &[(&str, Vec<Person>)],
        pattern: Pattern,
        settings: &Settings,
    ) -> Result<Vec<Self>> {
        let measured = settings.in_parallel(groups, |group| Ok(Measured::new(&group.1, &pattern, true)))?;
        let pairs =
            Vec::from_iter((0..groups.len()).flat_map(|a| (a + 1..groups.len()).map(move |b| [a, b])));
        let mut all = settings.in_parallel(&pairs, |pair| {
            Ok(Self::of(
                pair.map(|place| groups[place].0.into()),
                pair.map(|place| &measured[place]),
                pattern,
            ))
        })?;
        let tests = 3.0 * all.iter().map(|contrast| contrast.table.len()).sum::<usize>() as f64;
        all.iter_mut().flat_map(|contrast| &mut contrast.p_value).for_each(|p| *p = (*p * tests).min(1.0));
        Ok(all)
    }

    fn of(groups: [String; 2], [first, second]: [&Measured; 2], pattern: Pattern) -> Self {
        let (mut table, mut p_value, mut clearest) = (Vec::new(), None, [0; 2]);
        for (situation, (own, other)) in first.shares.iter().zip(&second.shares).enumerate() {
            let people = own[0].0.len().min(other[0].0.len()) as u64;
            if people == 0 {
                continue;
            }
            let shares = [0, 1, 2].map(|choice| {
                let (difference, p) = own[choice].difference(&other[choice]);
                if p.is_some_and(|p| p_value.is_none_or(|least| p < least)) {
                    (p_value, clearest) = (p, [table.len(), choice]);
                }
                difference
            });
            table.push(GroupRow {
                when: pattern.describe(situation),
                people,
                choices: pattern.choices(),
                shares,
            });
        }
        let (worth, information) =
            (first.worth.difference(&second.worth).0, first.information.difference(&second.information).0);
        Self { groups, pattern, worth, information, table, p_value, clearest }
    }
}
