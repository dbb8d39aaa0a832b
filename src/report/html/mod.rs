//! Results as one self-contained web page: a file for each kind, and the parts that they share.

mod bar_chart;
mod chart;
mod evaluation;
mod evolution;
mod explanation;
mod groups;
mod heat_map;
mod players;
mod single_match;
mod tournament;
mod viewer;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rps_lab_core::engine::ForfeitSummary;
use rps_lab_core::text::printable;
use rps_lab_runs::players::LeftOut;

use super::words;

fn page(title: &str, setup: &str, body: Markup, command: Option<&str>) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main {
                    h1 { (printable(title)) }
                    p.muted { (printable(setup)) }
                    (body)
                    @if let Some(command) = command {
                        h2 { "Reproduce it" }
                        pre.command tabindex="0" { (printable(command)) }
                    }
                }
                footer.muted { "Made with rps-lab. A match's score is the rounds won less the rounds lost." }
            }
        }
    };
    markup.into_string() + "\n"
}

fn notice(sentence: Option<String>) -> Markup {
    html! { @if let Some(sentence) = sentence { p.notice { (printable(&sentence)) } } }
}

/// One of our own messages, with what it has between backquotes set as code.
fn with_code(message: &str) -> Markup {
    let message = printable(message);
    let pieces = Vec::from_iter(message.split('`'));
    html! {
        @if pieces.len() % 2 == 0 { (message) } @else {
            @for (place, piece) in pieces.iter().enumerate() { @if place % 2 == 0 { (piece) } @else { code { (piece) } } }
        }
    }
}

fn with_detail(sentence: &str, detail: &str) -> Markup {
    html! {
        p { (printable(sentence)) }
        pre { @for line in detail.lines() { (printable(line)) "\n" } }
    }
}

fn forfeits(all: &[ForfeitSummary]) -> Markup {
    html! {
        @if !all.is_empty() {
            h2 { "Forfeits" }
            @for (sentence, detail) in words::forfeits(all) { (with_detail(&sentence, detail)) }
        }
    }
}

fn left_out(all: &[LeftOut]) -> Markup {
    html! {
        @if !all.is_empty() {
            h2 #left-out { "Left out" }
            @for one in all {
                @let (reason, detail) = one.reason.split_once('\n').unwrap_or((&one.reason, ""));
                p { strong { (printable(&one.name)) } ": " (with_code(reason)) }
                @if !detail.is_empty() { pre { @for line in detail.lines() { (printable(line)) "\n" } } }
            }
        }
    }
}

/// The scale on which means and their intervals are drawn as bars.
struct Bars {
    low: f64,
    high: f64,
}

impl Bars {
    fn spanning(estimates: impl Iterator<Item = (f64, Option<[f64; 2]>)>) -> Self {
        let ends = estimates.flat_map(|(mean, ci95)| ci95.unwrap_or([mean; 2]));
        let (low, high) = ends.fold((0.0, 0.0), |(low, high): (f64, f64), end| (low.min(end), high.max(end)));
        Self { low, high: if high > low { high } else { 1.0 } }
    }

    fn bar(&self, mean: f64, ci95: Option<[f64; 2]>) -> Markup {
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

/// A line of a list: a name, a mean, its interval and its bar.
fn scored_row(name: &str, mean: f64, ci95: Option<[f64; 2]>, bars: &Bars) -> Markup {
    html! {
        tr {
            td.name { (printable(name)) }
            td { (words::signed(mean, 1)) }
            td.muted { (words::margin(ci95)) }
            td.bars { (bars.bar(mean, ci95)) }
        }
    }
}
