//! A grid of players, shaded to show who beats whom. Blue and orange stay apart for the colour-blind, and every cell shows its sign too.

use maud::{Markup, html};
use rps_lab_core::text::printable;

use super::link;
use crate::report::document::Grid;

/// With more, a cell holds only its sign, and its number shows on pointing at it.
const MOST_WITH_NUMBERS: usize = 30;
const MOST_WITH_ROOM: usize = 10;
const MOST_ON_A_PHONE: usize = 2;
/// In characters.
const LONGEST_LABEL: usize = 24;
/// Where each shade starts, as a share of the rounds. Small edges matter among good players.
const SHADES: [f64; 4] = [0.005, 0.05, 0.2, 0.6];

pub fn draw(grid: &Grid) -> Markup {
    let count = grid.names.len();
    let has_numbers = grid.rounds.is_none() || count <= MOST_WITH_NUMBERS;
    let labels = labels(&Vec::from_iter(grid.names.iter().map(String::as_str)));
    // A number that is no score gets no shade.
    let rounds = grid.rounds.map_or(f64::INFINITY, |rounds| rounds as f64);
    let shade = |mean: f64| SHADES.iter().filter(|&&share| mean.abs() >= share * rounds).count();
    let class = |mean: f64| format!("{}{}", if mean < 0.0 { 'l' } else { 'w' }, shade(mean));
    let sign = |mean: f64| match shade(mean) {
        0 => "",
        _ if mean < 0.0 => "−",
        _ => "+",
    };
    html! {
        @if !has_numbers { p.muted { "Choose a name for that row's numbers." } }
        @if grid.rounds.is_some() {
            p.key {
                @for share in SHADES.into_iter().rev().map(|share| -share).chain(SHADES) {
                    span class=(class(share * rounds)) { (if share < 0.0 { "≤ " } else { "≥ " }) (format!("{:+}", (share * rounds * 1e3).round() / 1e3)) }
                }
            }
        }
        @if count > MOST_ON_A_PHONE { p.narrow.muted { "The table has " (count) " columns. Scroll it sideways to see them all." } }
        div.scroll tabindex="0" {
            table.heat.dense[!has_numbers].roomy[count <= MOST_WITH_ROOM] {
                tr { td {} @for number in 1..=count { th scope="col" { (number) } } }
                @for (row, numbers) in grid.numbers.iter().enumerate() {
                    tr {
                        th scope="row" title=(printable(&grid.names[row])) {
                            (row + 1) " "
                            @match grid.anchors.get(row) {
                                Some(anchor) => (link(anchor, &labels[row])),
                                None => (printable(&labels[row])),
                            }
                        }
                        @for &number in numbers {
                            @match number {
                                None => td {},
                                Some(number) if has_numbers => td class=(class(number)) { ((grid.format)(number)) },
                                Some(number) => td class=(class(number)) title=((grid.format)(number)) { (sign(number)) },
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Each name, shortened if it is long. What is kept includes the first place where it differs from every other name.
fn labels(names: &[&str]) -> Vec<String> {
    let label = |name: &&str| {
        let shared = |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let alike = names.iter().filter(|other| *other != name).map(shared).max().unwrap_or(0);
        let letters = Vec::from_iter(name.chars());
        if letters.len() <= LONGEST_LABEL {
            return name.to_string();
        }
        let start =
            if alike < LONGEST_LABEL - 4 { 0 } else { (alike - 8).min(letters.len() - LONGEST_LABEL) };
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let kept = String::from_iter(&letters[start..start + LONGEST_LABEL]);
        format!("{}{kept}{}", dots(start > 0), dots(start + LONGEST_LABEL < letters.len()))
    };
    names.iter().map(label).collect()
}

#[test]
fn long_names_that_start_alike_stay_apart() {
    let names = [
        "Project 3 - Strategies_ann_attempt_2026-10-01",
        "Project 3 - Strategies_bob_attempt_2026-10-01",
        "cy",
    ];
    assert_eq!(labels(&names), ["…ategies_ann_attempt_2026…", "…ategies_bob_attempt_2026…", "cy"]);
}
