//! A population's shares over time: the page of `evolve`, and its part in a tournament's.

use std::borrow::Cow;

use maud::{Markup, html};
use rps_lab_core::analysis::HARMLESS_SHIFT;
use rps_lab_core::text::{grouped, printable};

use super::chart::Chart;
use super::{forfeits, left_out, notice, page};
use crate::commands::{Evolution, TournamentResult};
use crate::report::words::percent;
use crate::report::{ToHtml, population, words};

/// A longer line is thinned out to about so many.
const MOST_POINTS: usize = 2_000;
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

pub fn draw(results: &TournamentResult) -> Markup {
    let outlook = results.outlook();
    let (trajectory, shift) = (outlook.trajectory, outlook.share_margin);
    let payoffs = &trajectory[0];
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

/// The first player is at the top, the second on the left and the third on the right.
fn triangle(found: &Evolution) -> Markup {
    let place = |shares: &[f64]| [500.0 * shares[0] + 1_000.0 * shares[2], 866.0 * (1.0 - shares[0])];
    let trajectory = found.in_finer_steps(MOST_POINTS).map_or(Cow::Borrowed(&found.trajectory), Cow::Owned);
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
