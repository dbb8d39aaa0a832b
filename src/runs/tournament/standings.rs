//! From the pairs' sums to a ranking, and how sure it is.

use serde::Serialize;

use super::ledger::Segment;
use super::plan::Plan;
use crate::stats::{Average, Sums, student_t};

/// One player's line in the standings.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub name: String,
    /// Its score a match, averaged over its opponents; `None` if it has met none.
    pub mean: Option<f64>,
    /// The 95% interval of `mean`; `None` if it has met some opponent only once.
    pub ci95: Option<[f64; 2]>,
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
}

struct Row {
    player: usize,
    average: Option<Average>,
    quantile: f64,
    standing: Standing,
}

/// `totals` is by pair number.
pub fn of(plan: &Plan, totals: &[Segment]) -> Vec<Standing> {
    let between = |a: usize, b: usize| &totals[plan.pair_number([a.min(b), a.max(b)])];
    // Floating-point sums depend on their order, which must not be the order of entry.
    let mut by_name: Vec<usize> = (0..plan.players.len()).collect();
    by_name.sort_by_key(|&player| &plan.players[player].name);
    let row = |&player: &usize| {
        let opponents = by_name.iter().filter(|&&other| other != player);
        Row::new(
            player,
            &plan.players[player].name,
            opponents.map(|&other| (between(player, other), player < other)),
        )
    };
    let mut rows: Vec<Row> = by_name.iter().map(row).collect();
    let mean = |row: &Row| row.standing.mean.unwrap_or(f64::MIN);
    rows.sort_by(|a, b| mean(b).total_cmp(&mean(a)));

    let is_ahead = |a: &Row, b: &Row| a.is_ahead_of(b, between(a.player, b.player).sums) == Some(true);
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

impl Row {
    /// Each total comes with whether this player is the pair's first.
    fn new<'a>(player: usize, name: &str, totals: impl Iterator<Item = (&'a Segment, bool)>) -> Self {
        let (mut samples, mut won, mut lost, mut forfeits) = (Vec::new(), 0, 0, 0);
        for (total, is_first) in totals.filter(|(total, _)| total.sums.count > 0) {
            samples.push(if is_first { total.sums } else { total.sums.negated() });
            won += if is_first { total.won } else { total.lost };
            lost += if is_first { total.lost } else { total.won };
            forfeits += total.forfeits.count(usize::from(!is_first));
        }
        let average = Average::of(&samples);
        let estimate = average.map(Average::estimate);
        let standing = Standing {
            name: name.into(),
            mean: estimate.map(|estimate| estimate.mean),
            ci95: estimate.and_then(|estimate| estimate.ci95),
            won,
            drawn: samples.iter().map(|sums| sums.count).sum::<u64>() - won - lost,
            lost,
            forfeits,
            rank_range: [0; 2],
            ahead_of_next: None,
        };
        Self {
            player,
            average,
            quantile: average.map_or(0.0, |average| student_t(average.degrees_of_freedom)),
            standing,
        }
    }

    /// What one gains in their own matches the other loses, so that noise counts double in the gap.
    fn is_ahead_of(&self, other: &Row, between: Sums) -> Option<bool> {
        let (own, theirs) = (self.average?, other.average?);
        let shared = between.variance_of_mean().unwrap_or(0.0) / (own.opponents * theirs.opponents) as f64;
        let variance = own.variance? + theirs.variance? + 2.0 * shared;
        Some(own.mean - theirs.mean > self.quantile.max(other.quantile) * variance.sqrt())
    }
}
