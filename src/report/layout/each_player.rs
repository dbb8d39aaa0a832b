//! Each player's own results, found by name. The style sheet shows only the section that a link leads to.

use std::collections::HashMap;

use maud::{Markup, html};
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{counted, printable};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::commands::{PairResult, Standing, TournamentResult};
use crate::report::words;

/// The page grows with the square of this.
pub const MOST_IN_FULL: usize = 200;
/// With more players, a section holds so many of the best results, and of the worst.
const AT_EACH_END: usize = 10;

/// A pair's result from one player's side.
struct Meeting<'a> {
    /// The opponent's place in the standings, from 0.
    opponent: usize,
    pair: &'a PairResult,
    is_first: bool,
}

impl Meeting<'_> {
    fn mean(&self) -> f64 {
        if self.is_first { self.pair.mean } else { -self.pair.mean }
    }

    fn record(&self) -> String {
        let PairResult { won, drawn, lost, .. } = self.pair;
        if self.is_first { format!("{won}-{drawn}-{lost}") } else { format!("{lost}-{drawn}-{won}") }
    }
}

/// A name that leads to the section of the player at `place` in the standings.
pub fn link(place: usize, name: &str) -> Markup {
    // A long name can then wrap after an underscore or a dot, and not in the middle of a word.
    let name = printable(name);
    let words = name.split_inclusive(['_', '.', '/']).enumerate();
    html! { a href={ "#player-" (place + 1) } { @for (at, word) in words { @if at > 0 { wbr; } (word) } } }
}

pub fn draw(results: &TournamentResult) -> Markup {
    html! {
        h2 #players { "Each player's results" }
        p.muted {
            @if results.standings.len() <= MOST_IN_FULL {
                "Choose a name to see its results against every opponent."
            } @else {
                "Choose a name to see its " (AT_EACH_END) " best and " (AT_EACH_END) " worst results. With over "
                (MOST_IN_FULL) " players the rest are left off. The JSON has every pair."
            }
        }
        (index(results))
        @for (place, meetings) in meetings(results).into_iter().enumerate() {
            (section(&results.standings, place, meetings))
        }
    }
}

fn index(results: &TournamentResult) -> Markup {
    let placed = results.standings.iter().enumerate().map(|(place, standing)| (&standing.name, Some(place)));
    let mut entries: Vec<_> = placed.chain(results.left_out.iter().map(|one| (&one.name, None))).collect();
    entries.order_by_key(|&(name, _)| (sort_key(name), name));
    html! {
        ul.index {
            @for (name, place) in entries {
                @match place {
                    Some(place) => li { (link(place, name)) },
                    None => li { a href="#left-out" { (printable(name)) } small.muted { " left out" } },
                }
            }
        }
    }
}

/// Without case or accents, so that Émile stands among the Es.
fn sort_key(name: &str) -> String {
    name.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// For each player, in order of the standings.
fn meetings(results: &TournamentResult) -> Vec<Vec<Meeting<'_>>> {
    let places: HashMap<&str, usize> = results.standings.iter().map(|s| s.name.as_str()).zip(0..).collect();
    let mut meetings: Vec<Vec<Meeting>> = results.standings.iter().map(|_| Vec::new()).collect();
    for pair in &results.pairs {
        if let [Some(&first), Some(&second)] = pair.players.each_ref().map(|name| places.get(name.as_str())) {
            meetings[first].push(Meeting { opponent: second, pair, is_first: true });
            meetings[second].push(Meeting { opponent: first, pair, is_first: false });
        }
    }
    meetings
}

fn section(standings: &[Standing], place: usize, mut meetings: Vec<Meeting>) -> Markup {
    let standing = &standings[place];
    meetings.order_by(|a, b| (b.mean() + 0.0).total_cmp(&(a.mean() + 0.0)).then(a.opponent.cmp(&b.opponent)));
    let left_off =
        if standings.len() > MOST_IN_FULL { meetings.len().saturating_sub(2 * AT_EACH_END) } else { 0 };
    if left_off > 0 {
        meetings.drain(AT_EACH_END..AT_EACH_END + left_off);
    }
    html! {
        section.player id={ "player-" (place + 1) } {
            h3 { (printable(&standing.name)) }
            p { (summary(standing, place, standings.len())) " " a href="#players" { "All names" } }
            table.list {
                tr { th { "Opponent" } th { "Its rank" } th { "Mean" } th { "95%" } th { "Won-drawn-lost" } }
                @for (row, meeting) in meetings.iter().enumerate() {
                    @if left_off > 0 && row == AT_EACH_END {
                        tr { td.muted colspan="5" { (counted(left_off as u64, "opponent")) " left off" } }
                    }
                    tr {
                        td { (printable(&standings[meeting.opponent].name)) }
                        td { (meeting.opponent + 1) }
                        td { (words::mean(Some(meeting.mean()))) }
                        td { (words::margin(meeting.pair.ci95)) }
                        td { (meeting.record()) }
                    }
                }
            }
        }
    }
}

fn summary(standing: &Standing, place: usize, players: usize) -> String {
    let Standing { mean, ci95, won, drawn, lost, forfeits, .. } = *standing;
    let Some(mean) = mean else { return "It has not played yet.".into() };
    let forfeited = if forfeits > 0 { format!(", with {forfeits} forfeited") } else { String::new() };
    format!(
        "Rank {} of {players}, with {} a match. It won {}, drew {drawn} and lost {lost}{forfeited}.",
        place + 1,
        words::with_margin(mean, ci95),
        counted(won, "match")
    )
}
