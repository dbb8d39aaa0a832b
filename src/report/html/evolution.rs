//! A population's shares over time: the page of `evolve`, and its part in a tournament's.

use std::borrow::Cow;
use std::collections::HashMap;

use maud::{Markup, html};
use rps_lab_core::analysis::{HARMLESS_SHIFT, expected_total, largest_shift, replicator};
use rps_lab_core::cancel::Cancel;
use rps_lab_core::game::Round;
use rps_lab_core::limits;
use rps_lab_core::text::{grouped, printable};

use super::chart::Chart;
use super::{forfeits, left_out, notice, page};
use crate::commands::{Evolution, TournamentResult};
use crate::report::words::percent;
use crate::report::{ToHtml, population, words};

const GENERATIONS: u64 = 200;
/// Each step costs the square of this.
const MOST_PLAYERS: usize = 500;
/// A longer line is thinned out to about so many.
const MOST_POINTS: usize = 2_000;
/// With more finite-state players than this, solving every pair would make the page slow to write.
const MOST_SOLVED: usize = 100;
const MOST_IN_GRID: usize = 150;

impl ToHtml for Evolution {
    fn to_html(&self) -> String {
        let body = html! {
            p { strong { (printable(&population::verdict(self))) } " " (printable(&population::equilibrium(self))) }
            @if let Some(sentence) = population::resistance(self) { p { (printable(&sentence)) } }
            @if self.exact { p.muted { (population::method(self)) } } @else { (notice(Some(population::method(self)))) }
            h2 { "Shares over time" }
            (shares(&self.players, &self.trajectory))
            div.scroll tabindex="0" { table.list {
                tr { th { "#" } th.name { "player" } @for title in population::SHARE_TITLES { th { (title) } } }
                @for row in population::share_rows(self) {
                    tr { td.muted { (row[0]) } td.name { (printable(&row[1])) } @for share in &row[2..] { td { (share) } } }
                }
            } }
            @if self.players.len() == 3 {
                h2 { "The triangle" }
                p.muted { "A point is a population, and the nearer a corner, the larger that player's share. It starts at the dot; the ring is the equilibrium." }
                (triangle(self))
            }
            @if let Some(fixation) = &self.fixation {
                h2 { "Taking over" }
                p.muted { (population::fixation_title(self)) ", without mutation." }
                (grid(self, fixation))
            }
            h2 { "Payoffs" }
            p.muted { "What the row earns a round against the column." }
            (grid(self, &self.payoffs))
            (forfeits(&self.forfeits))
            (left_out(&self.left_out))
        };
        page("Which strategy survives?", &population::setup(self), body, self.command.as_deref())
    }
}

/// What each of the first `size` players earns a round against each, and the margin of error of that.
fn payoffs(results: &TournamentResult, size: usize) -> [Vec<Vec<f64>>; 2] {
    let ranks =
        HashMap::<_, _>::from_iter(results.standings.iter().map(|standing| &standing.name).zip(0..size));
    let [mut payoffs, mut margins] = [0, 1].map(|_| vec![vec![0.0; ranks.len()]; ranks.len()]);
    let has_forfeited = |name: &String| results.forfeits.iter().any(|forfeit| forfeit.first.player == *name);
    let exact = |names: &[String; 2]| {
        let machines = names.each_ref().map(|name| results.machines.get(name));
        if machines.iter().flatten().any(|machine| machine.is_uniform()) && !names.iter().any(has_forfeited) {
            return Some(0.0);
        }
        let [first, second] =
            [machines[0]?, machines[1]?].map(|machine| machine.with_noise(results.conditions.noise));
        let is_quick = results.conditions.rounds <= limits::ROUNDS && results.machines.len() <= MOST_SOLVED;
        let score = |round: Round| round.outcome().score() as f64;
        is_quick.then(|| {
            expected_total([("", &first), ("", &second)], score, results.conditions.rounds, &Cancel::new())
                .ok()
        })?
    };
    for pair in &results.pairs {
        let [Some(&i), Some(&j)] = pair.players.each_ref().map(|name| ranks.get(name)) else { continue };
        // After a single match, the standard deviation of random play has to stand in.
        let radius = pair
            .ci95
            .map_or(2.0 * (results.conditions.rounds as f64).sqrt(), |[low, high]| (high - low) / 2.0);
        let [mean, margin] = exact(&pair.players)
            .map_or([pair.mean, radius], |exact| [exact, 0.0])
            .map(|score| score / results.conditions.rounds as f64);
        (payoffs[i][j], payoffs[j][i], margins[i][j], margins[j][i]) = (mean, -mean, margin, margin);
    }
    [payoffs, margins]
}

fn evolve(payoffs: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let start = vec![1.0 / payoffs.len() as f64; payoffs.len()];
    replicator(payoffs, &start, GENERATIONS, &Cancel::new())
        .expect("only cancelling fails it, and nobody can")
}

pub fn draw(results: &TournamentResult) -> Markup {
    let [payoffs, margins] = payoffs(results, MOST_PLAYERS);
    let trajectory = evolve(&payoffs);
    let shift = largest_shift(&payoffs, &margins, &trajectory, &Cancel::new())
        .expect("only cancelling fails it, and nobody can");
    let warning = (shift > HARMLESS_SHIFT).then(|| {
        format!(
            "Sampling decides this picture. Within the margins of error of the scores, a player's final share can move \
             by {:.0} percentage points, so another seed may give another picture. More matches make it surer.",
            100.0 * shift
        )
    });
    let names = Vec::from_iter(results.standings.iter().map(|standing| &standing.name));
    html! {
        p.muted {
            "A population starts with these players in equal shares, and each share grows with its score a round \
             against the whole population (replicator dynamics)."
            @if payoffs.len() < results.standings.len() { " Only the top " (payoffs.len()) " take part." }
            @if results.missing.is_some() { " Pairs that have not met count as even." }
        }
        (notice(warning))
        (shares(&names, &trajectory))
    }
}

/// The generations to draw, the last among them.
fn thinned(last: usize) -> impl Iterator<Item = usize> {
    (0..last).step_by(last.div_ceil(MOST_POINTS).max(1)).chain([last])
}

fn shares(names: &[impl AsRef<str>], trajectory: &[Vec<f64>]) -> Markup {
    let (series, last) = (population::series(names, trajectory), trajectory.len() - 1);
    let line =
        |shares: &[f64]| thinned(last).map(|generation| (generation as f64, shares[generation])).collect();
    let chart = Chart {
        description: "Each strategy's share of the population, by generation".into(),
        x_end: last.max(1) as f64,
        y_range: [0.0, 1.0],
        y_ticks: [0, 25, 50, 75, 100]
            .map(|percent| (f64::from(percent) / 100.0, format!("{percent}%")))
            .into(),
        x_labels: ["the start".into(), format!("generation {}", grouped(last as u64))],
        lines: series.iter().map(|one| line(&one.shares)).enumerate().rev().collect(),
    };
    html! {
        (chart.draw())
        ul.legend {
            @for (style, one) in series.iter().enumerate() {
                li {
                    svg viewBox="0 0 36 8" aria-hidden="true" { polyline class=(format!("line{style}")) points="0,4 36,4" {} }
                    span { (printable(&one.name)) " " span.muted { (format!("ends at {:.0}%", 100.0 * one.shares[last])) } }
                }
            }
        }
    }
}

/// A spiral turns too far in a generation to be drawn with straight lines. Smaller payoffs slow it down.
fn in_finer_steps(found: &Evolution) -> Option<Vec<Vec<f64>>> {
    let generations = found.trajectory.len() - 1;
    let parts = MOST_POINTS.checked_div(generations).filter(|&parts| parts > 1 && found.moran.is_none())?;
    let slower = |row: &Vec<f64>| row.iter().map(|payoff| payoff / parts as f64).collect();
    let payoffs = Vec::from_iter(found.payoffs.iter().map(slower));
    replicator(&payoffs, &found.trajectory[0], (generations * parts) as u64, &Cancel::new()).ok()
}

/// The first player is at the top, the second on the left and the third on the right.
fn triangle(found: &Evolution) -> Markup {
    let place = |shares: &[f64]| [500.0 * shares[0] + 1_000.0 * shares[2], 866.0 * (1.0 - shares[0])];
    let trajectory = in_finer_steps(found).map_or(Cow::Borrowed(&found.trajectory), Cow::Owned);
    let points = thinned(trajectory.len() - 1).map(|step| place(&trajectory[step]));
    let path: String = points.map(|[x, y]| format!("{x:.0},{y:.0} ")).collect();
    let mix = Vec::from_iter(found.players.iter().map(|name| found.equilibrium[name]));
    let mark = |class: &str, [x, y]: [f64; 2]| html! { circle class=(class) cx=(x.round()) cy=(y.round()) r="14" {} };
    let end =
        Vec::from_iter(found.trajectory.last().into_iter().flatten().map(|&share| percent(share))).join(", ");
    html! {
        figure.triangle {
            div { (printable(&found.players[0])) }
            svg viewBox="-20 -20 1040 906" role="img" aria-label=(format!("The population's path, which ends at {end}")) {
                polyline.line6 points="500,0 0,866 1000,866 500,0" {}
                polyline.line0 points=(path) {}
                (mark("ring", place(&mix)))
                (mark("dot", place(&found.trajectory[0])))
            }
            div.corners { span { (printable(&found.players[1])) } span { (printable(&found.players[2])) } }
        }
    }
}

fn grid(found: &Evolution, numbers: &[Vec<f64>]) -> Markup {
    let (names, order) = (&found.players, population::by_presence(&found.trajectory));
    html! {
        @if names.len() > MOST_IN_GRID {
            p { "There are too many players for a table here; the JSON has it." }
        } @else {
            div.scroll tabindex="0" {
                table.heat.numbers {
                    tr { td {} @for number in 1..=names.len() { th scope="col" { (number) } } }
                    @for (number, &row) in (1..).zip(&order) {
                        tr {
                            th scope="row" { (number) ". " (printable(&names[row])) }
                            @for &column in &order { td.w0 { (words::significant(numbers[row][column])) } }
                        }
                    }
                }
            }
        }
    }
}
