//! Turns the totals of each pair into a ranking, with its uncertainty.

use std::cmp::Ordering;

use rps_lab_core::analysis::{Scorer, Side};
use rps_lab_core::cancel::Cancel;
use rps_lab_core::limits;
use rps_lab_core::machine::ranks;
use rps_lab_core::rules::Rules;
use rps_lab_core::sort::Sort;
use rps_lab_core::stats::{Average, Estimate, Sample};
use rps_lab_runs::schedule::plan::Plan;
use rps_lab_runs::schedule::played::Segment;
use serde::Serialize;

/// One player's line in the standings.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player's name.
    pub name: String,
    /// Its place, from 1. Finite-state players that play the same strategy share a rank, and so does any
    /// player whose result lies between theirs.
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

/// The total of a pair's matches, and their [`scores`].
type Meeting<'a> = (&'a Segment, Sample);

struct Row {
    player: usize,
    /// The average that decides the ranking: of scores, or of match outcomes under Kaggle's rules.
    average: Option<Average>,
    standing: Standing,
}

/// The scores of a pair's matches.
///
/// If they never varied, they may have missed a rare outcome. For two finite-state players the exact expected
/// score shows whether they did, and the interval is widened to reach that score.
pub fn scores(plan: &Plan, pair: [usize; 2], total: &Segment) -> Sample {
    /// A smaller error does not show in a mean that has one decimal.
    const VISIBLE: f64 = 0.05;
    let sample = total.sample(plan.rounds);
    let [Some(first), Some(second)] = pair.map(|one| plan.players[one].machine()) else { return sample };
    if total.sums.count < 2
        || total.sums.spread() != Some(0)
        || plan.rounds > limits::ROUNDS
        || !plan.has_chance(pair)
    {
        return sample;
    }
    let sides = [first, second].map(|machine| Side { name: "", machine: Some(machine), may_forfeit: false });
    match (Scorer { rounds: plan.rounds, noise: plan.noise, cancel: &Cancel::new() }).score(sides) {
        Ok(Some(exact)) if (exact - total.sums.mean()).abs() >= VISIBLE => sample.reaching(exact),
        _ => sample,
    }
}

/// `totals` and their [`scores`] are indexed by pair number. For each player, `firsts` gives the first player
/// that is equivalent to it.
pub fn of(plan: &Plan, totals: &[Segment], scores: &[Sample], firsts: &[usize]) -> Vec<Standing> {
    let between = |a: usize, b: usize| {
        let number = plan.pair_number([a.min(b), a.max(b)]);
        (&totals[number], scores[number])
    };
    // Floating-point sums depend on their order, which must not be the order of entry.
    let mut by_name: Vec<usize> = (0..plan.players.len()).collect();
    by_name.order_by_key(|&player| &plan.players[player].name);
    let row = |&player: &usize| {
        let opponents = by_name.iter().filter(|&&other| other != player);
        Row::new(plan, player, opponents.map(|&other| (other, between(player, other))))
    };
    let mut rows: Vec<Row> = by_name.iter().map(row).collect();
    rows.order_by_key(|row| row.player);
    let best_first = |&a: &usize, &b: &usize| rows[b].compare(&rows[a]);
    let mut players = by_name;
    players.order_by(best_first);
    // Among players with equal results, those that are one strategy stand together.
    let mut players = Vec::from_iter(ranks(&players, firsts).into_iter().map(|(player, _)| player));
    players.order_by(best_first);
    let rank_of = shared_ranks(&players, firsts);
    let order = Vec::from_iter(players.into_iter().map(|player| (player, rank_of[player])));

    let is_ahead = |a: usize, b: usize| {
        rank_of[a] != rank_of[b] && rows[a].is_ahead_of(&rows[b], ranked_by(plan, between(a, b)))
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

/// Each player's rank, given their `order`, best first.
///
/// Only luck tells equivalent players apart, so they share a rank. The players between them share it too, or
/// else a player would be ranked below one with a worse result.
fn shared_ranks(order: &[usize], firsts: &[usize]) -> Vec<usize> {
    let mut last_place = vec![0; order.len()];
    for (place, &player) in order.iter().enumerate() {
        last_place[firsts[player]] = place;
    }
    let (mut rank_of, mut rank, mut shared_until) = (vec![0; order.len()], 1, 0);
    for (place, &player) in order.iter().enumerate() {
        if place > shared_until {
            rank = place + 1;
        }
        shared_until = shared_until.max(last_place[firsts[player]]);
        rank_of[player] = rank;
    }
    rank_of
}

/// Converts the average outcome of a match to points. Returns `None` unless `rules` award points.
pub fn points(rules: Rules, outcomes: Average) -> Option<Estimate> {
    let mean = rules.points(outcomes.mean)?;
    let ends = |[low, high]: [f64; 2]| Some([rules.points(low)?, rules.points(high)?]);
    Some(Estimate { mean, ci95: outcomes.estimate().ci95.and_then(ends) })
}

fn ranked_by(plan: &Plan, (total, scores): Meeting) -> Sample {
    if plan.rules.is_standard() { scores } else { total.outcomes() }
}

impl Row {
    /// Each item of `totals` is an opponent's index and the matches against that opponent.
    fn new<'a>(plan: &Plan, player: usize, totals: impl Iterator<Item = (usize, Meeting<'a>)>) -> Self {
        let (mut samples, mut won, mut lost, mut forfeits) = (Vec::new(), 0, 0, 0);
        let (mut ranked, mut opponents) = (Vec::new(), Vec::new());
        for (opponent, (total, scores)) in totals.filter(|(_, (total, _))| total.sums.count > 0) {
            let is_first = player < opponent;
            let own = |sample: Sample| if is_first { sample } else { sample.negated() };
            samples.push(own(scores));
            ranked.push(own(ranked_by(plan, (total, scores))));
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

    /// By the average that decides the ranking, and then by the mean score. A player with no match is lowest.
    fn compare(&self, other: &Row) -> Ordering {
        let figures = |row: &Row| (row.average.map(|average| average.mean), row.standing.mean);
        figures(self).partial_cmp(&figures(other)).unwrap_or(Ordering::Equal)
    }

    fn is_ahead_of(&self, other: &Row, between: Sample) -> bool {
        self.average.zip(other.average).is_some_and(|(own, theirs)| own.is_above(theirs, between))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rank_is_shared_from_the_first_copy_of_a_strategy_to_the_last() {
        // Players 1 and 3 are one strategy, and so are 4 and 5.
        assert_eq!(
            super::shared_ranks(&[0, 1, 2, 3, 4, 5, 6], &[0, 1, 2, 1, 4, 4, 6]),
            [1, 2, 2, 2, 5, 5, 7]
        );
    }
}
