//! From the pairs' sums to a ranking, and how sure it is.

use serde::Serialize;

use crate::rules::Rules;
use crate::schedule::ledger::Segment;
use crate::schedule::plan::Plan;
use crate::sort::Sort;
use crate::stats::{Average, Estimate, Sample};

/// One player's line in the standings.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub name: String,
    /// Its score a match, averaged over its opponents; `None` if it has met none.
    pub mean: Option<f64>,
    /// The 95% interval of `mean`; `None` if it has met some opponent only once, or all in walkovers.
    pub ci95: Option<[f64; 2]>,
    /// Under Kaggle's rules: the mean of 1 for a win, ½ for a draw and 0 for a loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The 95% interval of `points`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_ci95: Option<[f64; 2]>,
    /// Matches won.
    pub won: u64,
    /// Matches drawn.
    pub drawn: u64,
    /// Matches lost.
    pub lost: u64,
    /// Matches forfeited.
    pub forfeits: u64,
    /// The best and the worst rank, from 1, that the data leaves plausible.
    pub rank_range: [usize; 2],
    /// Whether it is ahead of the next player beyond noise; `None` for the last.
    pub ahead_of_next: Option<bool>,
    /// Whether `ci95` has no width though chance may have had a part: a rare outcome may have been missed.
    pub may_miss_rare_outcome: bool,
}

struct Row {
    player: usize,
    /// Of what the ranking goes by.
    average: Option<Average>,
    standing: Standing,
}

/// `totals` is by pair number.
pub fn of(plan: &Plan, totals: &[Segment]) -> Vec<Standing> {
    let between = |a: usize, b: usize| &totals[plan.pair_number([a.min(b), a.max(b)])];
    // Floating-point sums depend on their order, which must not be the order of entry.
    let mut by_name: Vec<usize> = (0..plan.players.len()).collect();
    by_name.order_by_key(|&player| &plan.players[player].name);
    let row = |&player: &usize| {
        let opponents = by_name.iter().filter(|&&other| other != player);
        Row::new(plan, player, opponents.map(|&other| (other, between(player, other))))
    };
    let mut rows: Vec<Row> = by_name.iter().map(row).collect();
    let mean = |row: &Row| row.standing.mean.unwrap_or(f64::MIN);
    let ranked = |row: &Row| row.average.map_or(f64::MIN, |average| average.mean);
    rows.order_by(|a, b| ranked(b).total_cmp(&ranked(a)).then(mean(b).total_cmp(&mean(a))));

    let is_ahead = |a: &Row, b: &Row| a.is_ahead_of(b, ranked_by(plan, between(a.player, b.player)));
    let finish = |(rank, row): (usize, &Row)| Standing {
        rank_range: [
            1 + rows[..rank].iter().filter(|above| is_ahead(above, row)).count(),
            rows.len() - rows[rank + 1..].iter().filter(|below| is_ahead(row, below)).count(),
        ],
        ahead_of_next: rows.get(rank + 1).map(|next| is_ahead(row, next)),
        ..row.standing.clone()
    };
    rows.iter().enumerate().map(finish).collect()
}

/// From the average outcome of a match. Nothing unless `rules` award points.
pub fn points(rules: Rules, outcomes: Average) -> Option<Estimate> {
    let mean = rules.points(outcomes.mean)?;
    let ends = |[low, high]: [f64; 2]| Some([rules.points(low)?, rules.points(high)?]);
    Some(Estimate { mean, ci95: outcomes.estimate().ci95.and_then(ends) })
}

fn ranked_by(plan: &Plan, total: &Segment) -> Sample {
    if plan.rules.is_standard() { total.sample(plan.rounds) } else { total.outcomes() }
}

impl Row {
    /// Each total comes after the opponent's number.
    fn new<'a>(plan: &Plan, player: usize, totals: impl Iterator<Item = (usize, &'a Segment)>) -> Self {
        let (mut samples, mut won, mut lost, mut forfeits) = (Vec::new(), 0, 0, 0);
        let (mut ranked, mut opponents) = (Vec::new(), Vec::new());
        for (opponent, total) in totals.filter(|(_, total)| total.sums.count > 0) {
            let is_first = player < opponent;
            let own = |sample: Sample| if is_first { sample } else { sample.negated() };
            samples.push(own(total.sample(plan.rounds)));
            ranked.push(own(ranked_by(plan, total)));
            opponents.push(opponent);
            won += if is_first { total.won } else { total.lost };
            lost += if is_first { total.lost } else { total.won };
            forfeits += total.forfeits.count(usize::from(!is_first));
        }
        let (average, estimate) = (Average::of(&ranked), Average::of(&samples).map(Average::estimate));
        let points = average.and_then(|outcomes| points(plan.rules, outcomes));
        let standing = Standing {
            name: plan.players[player].name.clone(),
            mean: estimate.map(|estimate| estimate.mean),
            ci95: estimate.and_then(|estimate| estimate.ci95),
            points: points.map(|points| points.mean),
            points_ci95: points.and_then(|points| points.ci95),
            won,
            drawn: samples.iter().map(|sample| sample.sums.count).sum::<u64>() - won - lost,
            lost,
            forfeits,
            rank_range: [0; 2],
            ahead_of_next: None,
            may_miss_rare_outcome: estimate.is_some_and(Estimate::has_no_width)
                && opponents.iter().any(|&opponent| plan.has_chance([player, opponent])),
        };
        Self { player, average, standing }
    }

    fn is_ahead_of(&self, other: &Row, between: Sample) -> bool {
        self.average.zip(other.average).is_some_and(|(own, theirs)| own.is_above(theirs, between))
    }
}
