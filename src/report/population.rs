//! The sentences about a population.

use rps_lab_core::analysis::{HARMLESS_SHIFT, TOLERANCE};
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, grouped, listed};

use super::document::PlotLine;
use super::words::{self, percent, significant};
use crate::commands::Evolution;

/// As many as have a line style of their own.
const NAMED: usize = 6;
/// A share below this has as good as died out.
const GONE: f64 = 0.005;
/// Shares that move less than this in the last quarter of a run have settled.
const SETTLED: f64 = 0.01;

pub fn mean_share(trajectory: &[Vec<f64>], player: usize) -> f64 {
    trajectory.iter().map(|shares| shares[player]).sum::<f64>() / trajectory.len() as f64
}

/// Those with the largest shares come first, whether they held them over the whole run or only at its end.
pub fn by_presence(trajectory: &[Vec<f64>]) -> Vec<usize> {
    let presence =
        |player: usize| mean_share(trajectory, player).max(trajectory[trajectory.len() - 1][player]);
    let mut players: Vec<(usize, f64)> =
        (0..trajectory[0].len()).map(|player| (player, presence(player))).collect();
    players.order_by(|a, b| b.1.total_cmp(&a.1));
    players.into_iter().map(|entry| entry.0).collect()
}

pub fn series(names: &[impl AsRef<str>], trajectory: &[Vec<f64>]) -> Vec<PlotLine> {
    let players = by_presence(trajectory);
    let of = |name: String, members: &[usize]| PlotLine {
        name,
        shares: trajectory.iter().map(|shares| members.iter().map(|&player| shares[player]).sum()).collect(),
    };
    let (named, others) = players.split_at(NAMED.min(players.len()));
    let mut series: Vec<PlotLine> =
        named.iter().map(|&player| of(names[player].as_ref().into(), &[player])).collect();
    series.extend((!others.is_empty()).then(|| of(format!("the other {}", others.len()), others)));
    series
}

pub fn setup(found: &Evolution) -> String {
    let process = found.moran.map_or("Replicator dynamics".into(), |moran| {
        let (population, selection) = (grouped(moran.population), moran.selection);
        let mutation =
            if moran.mutation > 0.0 { format!(", mutation {}", moran.mutation) } else { String::new() };
        format!("Moran process of {population}, selection {selection}{mutation}")
    });
    let [win, tie, loss] = found.payoff;
    let seed = found.conditions.seed.map_or(String::new(), |seed| format!(", seed {seed}"));
    let (rounds, others) =
        (counted(found.conditions.rounds, "round"), words::rules_and_noise(&found.conditions));
    format!("{process}; {rounds} a match; a win pays {win}, a tie {tie} and a loss {loss}{others}{seed}")
}

/// Who survives.
pub fn verdict(found: &Evolution) -> String {
    if let Some(shift) = found.share_margin.filter(|&shift| shift > HARMLESS_SHIFT) {
        return format!(
            "These matches cannot tell how the population ends. Within the margins of error of the payoffs, a \
             player's final share can move by {:.0} percentage points. Raise --matches.",
            100.0 * shift
        );
    }
    let generations = found.trajectory.len() - 1;
    let (late, end) = (&found.trajectory[generations * 3 / 4..], &found.trajectory[generations]);
    let peak = |player: usize| late.iter().map(|shares| shares[player]).fold(0.0, f64::max);
    let is_alive =
        |&player: &usize| if found.moran.is_some() { end[player] > 0.0 } else { peak(player) > GONE };
    let mut alive: Vec<usize> = (0..end.len()).filter(is_alive).collect();
    alive.order_by(|&a, &b| end[b].total_cmp(&end[a]));
    let has_settled = late.iter().all(|shares| shares.iter().zip(end).all(|(a, b)| (a - b).abs() < SETTLED));
    let opening = if found.moran.is_some() { "In this run, after" } else { "After" };
    let when = format!("{opening} {}", counted(generations as u64, "generation"));
    let with_shares =
        Vec::from_iter(alive.iter().map(|&one| format!("{} {}", found.players[one], percent(end[one]))));
    let growing = Vec::from_iter(growing(found, &alive).map(|one| &found.players[one]));
    match alive[..] {
        [only] if !growing.is_empty() => format!(
            "{when}, {} holds nearly all for now, but {} can invade it.",
            found.players[only],
            listed(&growing)
        ),
        [only] => format!("{when}, {} has taken over.", found.players[only]),
        [] => format!("{when}, no player holds even {}.", percent(GONE)),
        _ if has_settled && growing.is_empty() => {
            format!("{when}, the shares have settled at {}.", listed(&with_shares))
        }
        _ => format!("{when}, the shares are still moving: {}.", listed(&with_shares)),
    }
}

/// Those whose shares replicator dynamics will yet raise, however slowly or from however little.
fn growing(found: &Evolution, alive: &[usize]) -> impl Iterator<Item = usize> {
    let (start, end) = (&found.trajectory[0], &found.trajectory[found.trajectory.len() - 1]);
    let earnings =
        |player: usize| alive.iter().map(|&other| end[other] * found.payoffs[player][other]).sum::<f64>();
    let earnings = Vec::from_iter((0..end.len()).map(earnings));
    let living: f64 = alive.iter().map(|&one| end[one]).sum();
    let mean = alive.iter().map(|&one| end[one] * earnings[one]).sum::<f64>() / living;
    // A lead is weighed against the payoffs that give it, since small ones only make time pass slowly.
    let is_growing = move |&player: &usize| {
        let edges = alive.iter().map(|&other| found.payoffs[player][other] - found.payoffs[other][other]);
        earnings[player] - mean > SETTLED * edges.map(f64::abs).fold(1e-9, f64::max)
    };
    (0..end.len()).filter(|&player| found.moran.is_none() && start[player] > 0.0).filter(is_growing)
}

pub fn equilibrium(found: &Evolution) -> String {
    let mut mix: Vec<(&String, &f64)> = found.equilibrium.iter().filter(|entry| *entry.1 > 0.0).collect();
    mix.order_by(|a, b| b.1.total_cmp(a.1));
    let shares = Vec::from_iter(mix.into_iter().map(|(name, &share)| format!("{name} {}", percent(share))));
    let shares = listed(&shares);
    match found.equilibrium_margin.filter(|&margin| margin > TOLERANCE) {
        None => format!(
            "In a population of {shares}, none of these players would earn more than the average (an equilibrium)."
        ),
        Some(margin) => format!(
            "In a population of {shares}, none of these players would earn over {} a round more than the average \
             (an equilibrium, within the margins of error).",
            significant(margin)
        ),
    }
}

pub fn fixation_title(found: &Evolution) -> &'static str {
    if found.exact {
        "The exact chance that one of the row takes over a population of the column"
    } else {
        "The estimated chance that one of the row takes over a population of the column"
    }
}

/// Who resists every single invader better than chance would. Sampled payoffs cannot settle that, since the
/// smallest error takes an even pair to one side of the neutral chance.
pub fn resistance(found: &Evolution) -> Option<String> {
    let (fixation, moran) = (found.fixation.as_ref().filter(|_| found.exact)?, found.moran?);
    let neutral = 1.0 / moran.population as f64;
    let resists = |&j: &usize| (0..fixation.len()).all(|i| i == j || fixation[i][j] < neutral * (1.0 - 1e-9));
    let names = Vec::from_iter((0..fixation.len()).filter(resists).map(|player| &found.players[player]));
    Some(if names.is_empty() {
        format!(
            "Each population has a lone invader with at least the neutral chance, {}, of taking over.",
            significant(neutral)
        )
    } else {
        format!(
            "In a population of {}, every lone invader has less than the neutral chance, {}.",
            listed(&names),
            significant(neutral)
        )
    })
}

/// Which payoffs are exact.
pub fn method(found: &Evolution) -> String {
    if found.exact {
        return "The payoffs are exact.".into();
    }
    let radius = |[low, high]: [f64; 2]| (high - low) / 2.0;
    let widest = found
        .sampled
        .iter()
        .map(|pair| pair.ci95.map(radius))
        .try_fold(0.0, |most, one| Some(f64::max(most, one?)));
    let margin = widest.map_or("Some have no error bar".into(), |widest| {
        format!("The least sure score a round is ± {}", significant(widest))
    });
    format!(
        "The payoffs of {} with a learner or a bot are sampled, in {} each, and any others are exact. {margin}.",
        counted(found.sampled.len() as u64, "pair"),
        counted(found.matches, "match"),
    )
}
