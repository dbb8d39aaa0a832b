//! Each player's own results, found by name.

use std::collections::HashMap;

use rps_lab_core::sort::Sort;
use rps_lab_core::text::counted;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::LEFT_OUT;
use crate::commands::{PairResult, Standing, TournamentResult};
use crate::report::document::{Block, Document, Table};
use crate::report::words;

/// The anchor of the list of names.
pub const INDEX: &str = "players";
/// The report grows with the square of this.
pub const MOST_IN_FULL: usize = 200;
/// With more players, a card holds so many of the best results, and of the worst.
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

/// The anchor of the card of the player at `place` in the standings.
pub fn anchor_of(place: usize) -> String {
    format!("player-{}", place + 1)
}

pub fn lay_out(results: &TournamentResult, document: &mut Document) {
    document.add(Block::Anchor(INDEX)).heading("Each player's results");
    document.aside(match results.standings.len() {
        ..=MOST_IN_FULL => "Choose a name to see its results against every opponent.".into(),
        _ => format!(
            "Choose a name to see its {AT_EACH_END} best and {AT_EACH_END} worst results. With over {MOST_IN_FULL} \
             players the rest are left off. The JSON has every pair."
        ),
    });
    document.add(index(results));
    for (place, meetings) in meetings(results).into_iter().enumerate() {
        let blocks = document.nested(|card| results_of(&results.standings, place, meetings, card));
        document.add(Block::Card {
            anchor: anchor_of(place),
            title: results.standings[place].name.clone(),
            blocks,
        });
    }
}

fn index(results: &TournamentResult) -> Block {
    let placed =
        results.standings.iter().enumerate().map(|(place, one)| (one.name.clone(), anchor_of(place)));
    let left_out = results.left_out.iter().map(|one| (format!("{} (left out)", one.name), LEFT_OUT.into()));
    let mut links = Vec::from_iter(placed.chain(left_out));
    links.order_by_key(|(name, _)| (sort_key(name), name.clone()));
    Block::Index(links)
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

fn results_of(standings: &[Standing], place: usize, mut meetings: Vec<Meeting>, card: &mut Document) {
    let standing = &standings[place];
    meetings.order_by(|a, b| (b.mean() + 0.0).total_cmp(&(a.mean() + 0.0)).then(a.opponent.cmp(&b.opponent)));
    let left_off =
        if standings.len() > MOST_IN_FULL { meetings.len().saturating_sub(2 * AT_EACH_END) } else { 0 };
    if left_off > 0 {
        meetings.drain(AT_EACH_END..AT_EACH_END + left_off);
    }
    card.say(summary(standing, standings.len())).add(Block::Index(vec![("All names".into(), INDEX.into())]));
    card.table(
        Table::of(&meetings)
            .text("opponent", |meeting| &standings[meeting.opponent].name)
            .number("its rank", |meeting| standings[meeting.opponent].rank)
            .number("mean", |meeting| words::signed(meeting.mean(), 1))
            .number("95%", |meeting| words::margin(meeting.pair.ci95))
            .number("won-drawn-lost", |meeting| meeting.record()),
    );
    if left_off > 0 {
        card.aside(format!("The table leaves off {} in the middle.", counted(left_off as u64, "opponent")));
    }
}

fn summary(standing: &Standing, players: usize) -> String {
    let Standing { mean, ci95, won, drawn, lost, forfeits, .. } = *standing;
    let Some(mean) = mean else { return "It has not played yet.".into() };
    let forfeited = if forfeits > 0 { format!(", with {forfeits} forfeited") } else { String::new() };
    format!(
        "Rank {} of {players}, with {} a match. It won {}, drew {drawn} and lost {lost}{forfeited}.",
        standing.rank,
        words::with_margin(mean, ci95),
        counted(won, "match")
    )
}
