//! Who beats whom. Blue and orange stay apart for the colour-blind, and every cell shows its sign too.

use maud::{Markup, html};
use rps_lab_core::text::printable;

use super::players;
use crate::commands::TournamentResult;
use crate::report::words;

/// With more, a cell holds only its sign, and its number shows on pointing at it.
const MOST_WITH_NUMBERS: usize = 30;
const MOST_WITH_ROOM: usize = 10;
/// In characters.
const LONGEST_LABEL: usize = 24;
/// Where each shade starts, as a share of the rounds. Small edges matter among good players.
const SHADES: [f64; 4] = [0.005, 0.05, 0.2, 0.6];

pub fn draw(results: &TournamentResult) -> Markup {
    let grid = results.grid(players::MOST_IN_FULL);
    let has_numbers = grid.len() <= MOST_WITH_NUMBERS;
    let rounds = results.conditions.rounds as f64;
    let labels = labels(&Vec::from_iter(results.standings[..grid.len()].iter().map(|one| one.name.as_str())));
    let shade = |mean: f64| SHADES.iter().filter(|&&share| mean.abs() >= share * rounds).count();
    let class = |mean: f64| format!("{}{}", if mean < 0.0 { 'l' } else { 'w' }, shade(mean));
    let sign = |mean: f64| {
        if shade(mean) == 0 {
            ""
        } else if mean < 0.0 {
            "−"
        } else {
            "+"
        }
    };
    html! {
        p.muted {
            "The row's mean score against the column, both in order of rank."
            @if grid.len() < results.standings.len() { " Only the top " (grid.len()) " are shown." }
            @if !has_numbers { " Choose a name for that row's numbers." }
        }
        p.key {
            @for share in SHADES.into_iter().rev().map(|share| -share).chain(SHADES) {
                span class=(class(share * rounds)) { (if share < 0.0 { "≤ " } else { "≥ " }) (format!("{:+}", (share * rounds * 1e3).round() / 1e3)) }
            }
        }
        div.scroll tabindex="0" role="region" aria-label="Head to head" {
            table.heat.dense[!has_numbers].roomy[grid.len() <= MOST_WITH_ROOM] {
                tr { td {} @for rank in 1..=grid.len() { th scope="col" { (rank) } } }
                @for (index, (means, standing)) in grid.iter().zip(&results.standings).enumerate() {
                    tr {
                        th scope="row" title=(printable(&standing.name)) { (index + 1) " " (players::link(index, &labels[index])) }
                        @for &mean in means {
                            @match mean {
                                None => td {},
                                Some(mean) if has_numbers => td class=(class(mean)) { (words::signed(mean, 0)) },
                                Some(mean) => td class=(class(mean)) title=(words::signed(mean, 0)) { (sign(mean)) },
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
