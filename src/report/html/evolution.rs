//! Replicator dynamics (Taylor and Jonker, 1978): a strategy's share grows at the rate of its score.

use maud::{Markup, html};

use super::chart::Chart;
use crate::runs::TournamentResult;
use crate::text::printable;

const GENERATIONS: usize = 200;
/// Short steps of the midpoint rule keep a circle of strategies from spiralling outward.
const STEPS_A_GENERATION: usize = 4;
/// As many as have a line style of their own.
const NAMED: usize = 6;
/// Each step costs the square of this.
const MOST_PLAYERS: usize = 1_000;

/// The shares in each generation, from equal ones. `payoffs` are scores a round.
fn evolve(payoffs: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let grown = |shares: &[f64], among: &[f64], time: f64| -> Vec<f64> {
        let fitness =
            |row: &Vec<f64>| row.iter().zip(among).map(|(payoff, share)| payoff * share).sum::<f64>();
        let weights: Vec<f64> =
            shares.iter().zip(payoffs).map(|(share, row)| share * libm::exp(time * fitness(row))).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    };
    let time = 1.0 / STEPS_A_GENERATION as f64;
    let step = |shares: &Vec<f64>| Some(grown(shares, &grown(shares, shares, time / 2.0), time));
    let start = vec![1.0 / payoffs.len() as f64; payoffs.len()];
    std::iter::successors(Some(start), step).step_by(STEPS_A_GENERATION).take(GENERATIONS + 1).collect()
}

pub fn draw(results: &TournamentResult) -> Markup {
    let a_round = |row: Vec<Option<f64>>| {
        row.into_iter().map(|mean| mean.unwrap_or(0.0) / results.rounds as f64).collect()
    };
    let payoffs: Vec<Vec<f64>> = results.grid(MOST_PLAYERS).into_iter().map(a_round).collect();
    let history = evolve(&payoffs);
    let presence = |player: usize| history.iter().map(|shares| shares[player]).sum::<f64>();
    let mut players: Vec<usize> = (0..payoffs.len()).collect();
    players.sort_by(|&a, &b| presence(b).total_cmp(&presence(a)));
    let (named, others) = players.split_at(NAMED.min(players.len()));
    let mut series: Vec<(String, &[usize])> =
        named.chunks(1).map(|one| (printable(&results.standings[one[0]].name), one)).collect();
    series.extend((!others.is_empty()).then(|| (format!("the other {}", others.len()), others)));
    let share = |members: &[usize], generation: usize| {
        members.iter().map(|&player| history[generation][player]).sum::<f64>()
    };
    let line = |members| {
        (0..=GENERATIONS).map(|generation| (generation as f64, share(members, generation))).collect()
    };
    let chart = Chart {
        description: "Each strategy's share of the population, by generation".into(),
        x_end: GENERATIONS as f64,
        y_range: [0.0, 1.0],
        y_ticks: [0, 25, 50, 75, 100]
            .map(|percent| (f64::from(percent) / 100.0, format!("{percent}%")))
            .into(),
        x_labels: ["equal shares".into(), format!("generation {GENERATIONS}")],
        lines: series.iter().map(|(_, members)| line(members)).enumerate().rev().collect(),
    };
    html! {
        p.muted {
            "A population starts with these players in equal shares, and each share grows with its score a round \
             against the whole population (replicator dynamics)."
            @if payoffs.len() < results.standings.len() { " Only the top " (payoffs.len()) " take part." }
            @if results.missing.is_some() { " Pairs that have not met count as even." }
        }
        (chart.draw())
        ul.legend {
            @for (style, (name, members)) in series.iter().enumerate() {
                li {
                    svg viewBox="0 0 36 8" aria-hidden="true" { polyline class=(format!("line{style}")) points="0,4 36,4" {} }
                    span { (name) " " span.muted { (format!("ends at {:.0}%", 100.0 * share(members, GENERATIONS))) } }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_edge_gives_the_logistic_curve() {
        let history = evolve(&[vec![0.0, 0.02], vec![-0.02, 0.0]]);
        assert!((history[100][0] - 1.0 / (1.0 + (-2.0f64).exp())).abs() < 1e-9);
    }

    #[test]
    fn a_circle_keeps_its_conserved_quantity() {
        // The equilibrium is 1:2:1, so x·y²·z never changes.
        let history = evolve(&[vec![0.0, 0.25, -0.5], vec![-0.25, 0.0, 0.25], vec![0.5, -0.25, 0.0]]);
        let conserved = |shares: &[f64]| shares[0] * shares[1] * shares[1] * shares[2];
        assert!((conserved(&history[GENERATIONS]) / conserved(&history[0]) - 1.0).abs() < 0.01);
    }
}
