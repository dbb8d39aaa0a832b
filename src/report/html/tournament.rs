use maud::{Markup, html};
use rps_lab_core::text::printable;

use super::{Bars, evolution, forfeits, heat_map, left_out, notice, page, players, with_code};
use crate::commands::TournamentResult;
use crate::report::{ToHtml, words};

const MOST_ON_A_SCREEN: usize = 20;

impl ToHtml for TournamentResult {
    fn to_html(&self) -> String {
        let body = html! {
            (notice(self.missing.as_ref().map(words::unfinished)))
            @if let Some(advice) = words::no_opponents(self) { p.notice { (with_code(&advice)) } }
            @if self.standings.len() > MOST_ON_A_SCREEN && !self.pairs.is_empty() {
                p { a href="#players" { "Find a player's results by name" } }
            }
            h2 { "Standings" }
            p.muted { "The mean score a match, with its 95% interval, and the range of ranks that the data leaves plausible." }
            @if !self.conditions.rules.is_standard() {
                p.muted { "Ranks go by points: the mean of 1 for a win, ½ for a draw and 0 for a loss. A win needs a lead of 20." }
            }
            (standings(self))
            (notice(words::ranking_caveat(self)))
            (notice(words::same(&self.same)))
            (notice(words::rare_in_tournament(self)))
            @if !self.pairs.is_empty() {
                h2 { "Head to head" }
                (heat_map::draw(self))
                h2 { "Evolution" }
                (evolution::draw(self))
                (players::draw(self))
            }
            (forfeits(&self.forfeits))
            (left_out(&self.left_out))
        };
        page("Rock-paper-scissors tournament", &words::tournament_setup(self), body, self.command.as_deref())
    }
}

fn standings(results: &TournamentResult) -> Markup {
    let bars =
        Bars::spanning(results.standings.iter().filter_map(|standing| Some((standing.mean?, standing.ci95))));
    let (has_forfeits, has_points) = (!results.forfeits.is_empty(), !results.conditions.rules.is_standard());
    html! {
        table.list {
            tr {
                th { "#" } th.name { "Player" }
                @if has_points { th { "Points" } th.wide { "95%" } }
                th { "Mean" } th.wide[has_points] { "95%" } td.bars.wide {} th { "Ranks" }
                th.wide { "Won" } th.wide { "Drawn" } th.wide { "Lost" }
                @if has_forfeits { th.wide { "Forfeits" } }
            }
            @for (index, standing) in results.standings.iter().enumerate() {
                tr {
                    td.muted { (standing.rank) }
                    td.name {
                        @if results.pairs.is_empty() { (printable(&standing.name)) } @else { (players::link(index, &standing.name)) }
                        small.narrow.muted {
                            (standing.won) " won, " (standing.drawn) " drawn, " (standing.lost) " lost"
                            @if standing.forfeits > 0 { ", " (standing.forfeits) " forfeited" }
                        }
                    }
                    @if has_points {
                        td { (words::points(standing.points)) } td.muted.wide { (words::points_range(standing.points_ci95)) }
                    }
                    td { (words::mean(standing.mean)) }
                    td.muted.wide[has_points] { (words::margin(standing.ci95)) }
                    td.bars.wide { @if let Some(mean) = standing.mean { (bars.bar(mean, standing.ci95)) } }
                    td { (words::rank_range(standing.rank_range)) }
                    td.wide { (standing.won) } td.wide { (standing.drawn) } td.wide { (standing.lost) }
                    @if has_forfeits { td.wide { (standing.forfeits) } }
                }
            }
        }
    }
}
