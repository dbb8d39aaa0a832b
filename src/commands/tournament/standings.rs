//! Turns the totals of each pair into a ranking, with its uncertainty.

use serde::Serialize;

use crate::machine::ranks;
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
    /// Its place, from 1. Finite-state players that play the same strategy share a rank.
    pub rank: usize,
    /// Its score per match, averaged over its opponents; `None` if it has not played yet.
    pub mean: Option<f64>,
    /// The 95% confidence interval of `mean`. It is `None` if the player has met some opponent only once, or
    /// if all its pairings were walkovers.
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
    /// Whether its lead over the next player is too large to be due to chance; `None` for the last player.
    pub ahead_of_next: Option<bool>,
    /// Whether `ci95` has zero width although the matches may involve chance. A rare outcome may then have
    /// been missed.
    pub may_miss_rare_outcome: bool,
}

struct Row {
    player: usize,
    /// The average that decides the ranking: of scores, or of match outcomes under Kaggle's rules.
    average: Option<Average>,
    standing: Standing,
}

/// `totals` is indexed by pair number. For each player, `firsts` gives the first player that is equivalent to
/// it.
pub fn of(plan: &Plan, totals: &[Segment], firsts: &[usize]) -> Vec<Standing> {
    let between = |a: usize, b: usize| &totals[plan.pair_number([a.min(b), a.max(b)])];
    // Floating-point sums depend on their order, which must not be the order of entry.
    let mut by_name: Vec<usize> = (0..plan.players.len()).collect();
    by_name.order_by_key(|&player| &plan.players[player].name);
    let row = |&player: &usize| {
        let opponents = by_name.iter().filter(|&&other| other != player);
        Row::new(plan, player, opponents.map(|&other| (other, between(player, other))))
    };
    let mut rows: Vec<Row> = by_name.iter().map(row).collect();
    // Only luck tells equivalent players apart, so each is ranked by the mean of them all.
    let pooled = |figure: fn(&Row) -> Option<f64>| {
        let mut sums = vec![(0.0, 0.0); firsts.len()];
        for (first, figure) in rows.iter().filter_map(|row| Some((firsts[row.player], figure(row)?))) {
            sums[first] = (sums[first].0 + figure, sums[first].1 + 1.0);
        }
        Vec::from_iter(
            firsts
                .iter()
                .map(|&first| if sums[first].1 > 0.0 { sums[first].0 / sums[first].1 } else { f64::MIN }),
        )
    };
    let (ranked, mean) = (pooled(|row| Some(row.average?.mean)), pooled(|row| row.standing.mean));
    by_name.order_by(|&a, &b| ranked[b].total_cmp(&ranked[a]).then(mean[b].total_cmp(&mean[a])));
    rows.order_by_key(|row| row.player);
    let order = ranks(&by_name, firsts);

    let is_ahead = |a: usize, b: usize| {
        firsts[a] != firsts[b] && rows[a].is_ahead_of(&rows[b], ranked_by(plan, between(a, b)))
    };
    let finish = |(place, &(player, rank)): (usize, &(usize, usize))| Standing {
        rank,
        rank_range: [
            1 + order[..place].iter().filter(|above| is_ahead(above.0, player)).count(),
            order.len() - order[place + 1..].iter().filter(|below| is_ahead(player, below.0)).count(),
        ],
        ahead_of_next: order.get(place + 1).map(|next| is_ahead(player, next.0)),
        ..rows[player].standing.clone()
    };
    let mut standings = Vec::from_iter(order.iter().enumerate().map(finish));
    for group in standings.chunk_by_mut(|a, b| a.rank == b.rank) {
        let widest = |[best, worst]: [usize; 2], one: &Standing| {
            [best.min(one.rank_range[0]), worst.max(one.rank_range[1])]
        };
        let range = group.iter().fold(group[0].rank_range, widest);
        group.iter_mut().for_each(|one| one.rank_range = range);
    }
    standings
}

/// Converts the average outcome of a match to points. Returns `None` unless `rules` award points.
pub fn points(rules: Rules, outcomes: Average) -> Option<Estimate> {
    let mean = rules.points(outcomes.mean)?;
    let ends = |[low, high]: [f64; 2]| Some([rules.points(low)?, rules.points(high)?]);
    Some(Estimate { mean, ci95: outcomes.estimate().ci95.and_then(ends) })
}

fn ranked_by(plan: &Plan, total: &Segment) -> Sample {
    if plan.rules.is_standard() { total.sample(plan.rounds) } else { total.outcomes() }
}

impl Row {
    /// Each item of `totals` is an opponent's index and the total of the matches against that opponent.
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
            rank: 0,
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
