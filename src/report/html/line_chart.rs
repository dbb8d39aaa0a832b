//! Line charts. A drawing stretches to any width, and the labels are plain text that does not.

use maud::{Markup, html};
use rps_lab_core::text::{grouped, printable};

use crate::report::document::PlotLine;
use crate::report::words;

const SIZE: f64 = 1_000.0;
/// A longer line is thinned out to about so many points.
const MOST_POINTS: usize = 2_000;

struct Chart {
    description: String,
    x_end: f64,
    y_range: [f64; 2],
    /// Values on the vertical axis, with their labels.
    y_ticks: Vec<(f64, String)>,
    x_labels: [String; 2],
    /// Each with its style's number.
    lines: Vec<(usize, Vec<(f64, f64)>)>,
}

impl Chart {
    fn draw(&self) -> Markup {
        let [low, high] = self.y_range;
        let from_top = |y: f64| (high - y) / (high - low);
        let path = |points: &[(f64, f64)]| -> String {
            points
                .iter()
                .map(|&(x, y)| format!("{:.0},{:.0} ", SIZE * x / self.x_end, SIZE * from_top(y)))
                .collect()
        };
        let widest_label = self.y_ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        html! {
            div.chart style=(format!("margin-left:{}ch", widest_label + 2)) {
                @for (y, label) in &self.y_ticks {
                    div.tick style=(format!("top:{:.1}%", 100.0 * from_top(*y))) { span { (label) } }
                }
                svg viewBox=(format!("0 0 {SIZE} {SIZE}")) preserveAspectRatio="none" role="img" aria-label=(self.description) {
                    @for (style, points) in &self.lines { polyline class=(format!("line{style}")) points=(path(points)) {} }
                }
                div.axis { span { (self.x_labels[0]) } span { (self.x_labels[1]) } }
            }
        }
    }
}

pub fn running_score(points: &[(u64, i64)]) -> Markup {
    let (low, high) = points.iter().fold((0, 1), |(low, high), point| (point.1.min(low), point.1.max(high)));
    let last_round = points.last().map_or(1, |point| point.0);
    // An end that is close to zero gets no label, which would overlap zero's.
    let ticks =
        [high, 0, low].into_iter().enumerate().filter(|&(i, score)| i == 1 || score.abs() * 10 > high - low);
    let chart = Chart {
        description: "The first player's score after each round".into(),
        x_end: last_round as f64,
        y_range: [low as f64, high as f64],
        y_ticks: ticks.map(|(_, score)| (score as f64, words::signed(score as f64, 0))).collect(),
        x_labels: ["start".into(), format!("round {}", grouped(last_round))],
        lines: vec![(0, points.iter().map(|&(round, score)| (round as f64, score as f64)).collect())],
    };
    chart.draw()
}

/// The generations to draw, the last among them.
pub fn thinned(last: usize) -> impl Iterator<Item = usize> {
    (0..last).step_by(last.div_ceil(MOST_POINTS).max(1)).chain([last])
}

pub fn shares(series: &[PlotLine]) -> Markup {
    let last = series[0].shares.len() - 1;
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
