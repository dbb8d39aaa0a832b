//! A table, with its bars.

use maud::{Markup, html};
use rps_lab_core::stats::Estimate;
use rps_lab_core::text::printable;

use super::link;
use crate::report::document::{Cell, Column, Table};

pub fn draw(table: &Table) -> Markup {
    let bars = Vec::from_iter(table.columns.iter().map(Bars::spanning));
    html! {
        table.list {
            @if table.columns.iter().any(|column| !column.title.is_empty()) {
                tr { @for column in &table.columns { (title(column)) } }
            }
            @for row in 0..table.row_count() {
                tr { @for (column, bars) in table.columns.iter().zip(&bars) { (cell(column, row, bars)) } }
            }
        }
    }
}

/// `None` keeps the commonest cell short, since a tournament's report has tens of thousands.
fn class_of(column: &Column) -> Option<String> {
    let kind = match column.cells.first() {
        Some(Cell::Bar(_)) => Some("bars"),
        Some(Cell::Share(..)) => Some("share"),
        _ => column.is_text.then_some("name"),
    };
    let classes = Vec::from_iter(kind.into_iter().chain(column.is_minor.then_some("wide")));
    (!classes.is_empty()).then(|| classes.join(" "))
}

fn title(column: &Column) -> Markup {
    html! {
        @if column.title.is_empty() { td class=[class_of(column)] {} } @else {
            th class=[class_of(column)] {
                (printable(&column.title))
                @if let Some(meaning) = &column.meaning { small.muted { (meaning) } }
            }
        }
    }
}

fn cell(column: &Column, row: usize, bars: &Bars) -> Markup {
    let class = class_of(column);
    html! {
        @match &column.cells[row] {
            Cell::Text(text) => td class=[class] { (printable(text)) },
            Cell::Link { text, anchor } => td class=[class] { (link(anchor, text)) },
            Cell::Share(share, text) => td class=[class] style=(format!("background-size:{:.0}% 70%", 100.0 * share)) { (text) },
            Cell::Bar(estimate) => td class=[class] { @if let Some(estimate) = estimate { (bars.bar(*estimate)) } },
        }
    }
}

/// The scale on which means and their intervals are drawn as bars.
struct Bars {
    low: f64,
    high: f64,
}

impl Bars {
    fn spanning(column: &Column) -> Self {
        let estimates = column
            .cells
            .iter()
            .filter_map(|cell| if let Cell::Bar(estimate) = cell { *estimate } else { None });
        let ends = estimates.flat_map(|Estimate { mean, ci95 }| ci95.unwrap_or([mean; 2]));
        let (low, high) = ends.fold((0.0, 0.0), |(low, high): (f64, f64), end| (low.min(end), high.max(end)));
        Self { low, high: if high > low { high } else { 1.0 } }
    }

    fn bar(&self, Estimate { mean, ci95 }: Estimate) -> Markup {
        let place = |from: f64, to: f64| {
            let percent = |length: f64| 100.0 * length / (self.high - self.low);
            format!("left:{:.1}%;width:{:.1}%", percent(from.min(to) - self.low), percent((to - from).abs()))
        };
        html! {
            div.bar aria-hidden="true" {
                span class=(if mean < 0.0 { "behind" } else { "ahead" }) style=(place(0.0, mean)) {}
                @if let Some([low, high]) = ci95 { span.whisker style=(place(low, high)) {} }
            }
        }
    }
}
