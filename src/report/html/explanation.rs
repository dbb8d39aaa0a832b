use maud::{Markup, html};
use rps_lab_core::text::{grouped, printable};
use rps_lab_records::Account;

use super::{Bars, forfeits, left_out, page, scored_row};
use crate::commands::{Explanation, GameExplanation, Phase};
use crate::report::explanation::Subject;
use crate::report::{ToHtml, explanation, groups, words};

/// Later players get their line in the list, and no pictures.
const MOST_IN_DETAIL: usize = 500;

impl ToHtml for Explanation {
    fn to_html(&self) -> String {
        let bars = Bars::spanning(self.opponents.iter().map(|one| (one.score.mean, one.score.ci95)));
        let body = html! {
            (findings(&self.account, &explanation::player_verdict(self), &explanation::player_findings(self)))
            h2 { "Where its points go" }
            p { (printable(&explanation::where_points_go(self).join(" "))) }
            (phases(&self.phases))
            h2 { "Opponents, worst first" }
            table.list {
                tr { th.name { "Opponent" } th { "Mean" } th { "95%" } td.bars {} }
                @for one in &self.opponents { (scored_row(&one.name, one.score.mean, one.score.ci95, &bars)) }
            }
            (forfeits(&self.forfeits))
            (left_out(&self.left_out))
        };
        page(
            &format!("Why {} scores as it does", self.player),
            &explanation::setup(self),
            body,
            self.command.as_deref(),
        )
    }
}

impl ToHtml for [GameExplanation] {
    fn to_html(&self) -> String {
        let patterns = explanation::patterns_found(self);
        let bars = Bars::spanning(patterns.iter().map(|row| (row.2 as f64, None)));
        let body = html! {
            p.lead { (explanation::games_summary(self).join(" ")) }
            table.list {
                tr { th.name { "Pattern" } th { "Players" } td.bars {} th { "Mean worth" } }
                @for (name, summary, players, worth) in patterns {
                    tr {
                        td.name { (name) " " span.muted { (summary) } }
                        td { (grouped(players)) } td.bars { (bars.bar(players as f64, None)) } td { (words::signed(worth, 1)) }
                    }
                }
            }
            p.muted { (explanation::WORTH) " " (explanation::FORECASTS) }
            h2 { "Each player" }
            @if self.len() > MOST_IN_DETAIL { p.muted { "Only the first " (MOST_IN_DETAIL) " open into pictures." } }
            @for (number, one) in self.iter().enumerate() {
                @let line = format!("{}: {}", explanation::name_in_game(one), headline(&one.account));
                @if number >= MOST_IN_DETAIL {
                    div { (printable(&line)) }
                } @else {
                    details open[self.len() <= 2] {
                        summary { (printable(&line)) }
                        (recorded_findings(one))
                        @if let Some(gaps) = explanation::gaps(one.missed, one.absent) { p.muted { (gaps) } }
                        @if !one.phases.is_empty() { (phases(&one.phases)) }
                    }
                }
            }
        };
        page("Recorded games", "What each player's moves give away", body, None)
    }
}

fn headline(account: &Account) -> String {
    match (account.predictable, account.table.is_empty()) {
        (false, _) => "nothing found".into(),
        (true, true) => "predictable, by no simple pattern".into(),
        (true, false) => {
            format!("{}, whose forecasts score {}", account.pattern.name(), words::signed(account.worth, 1))
        }
    }
}

fn recorded_findings(one: &GameExplanation) -> Markup {
    let (account, subject) = (&one.account, Subject::Named(&one.player));
    findings(
        account,
        &explanation::verdict(account, subject),
        &explanation::recorded_findings(account, subject),
    )
}

fn findings(account: &Account, verdict: &str, sentences: &[String]) -> Markup {
    let (rows, note) = explanation::telling_rows(account);
    html! {
        p.lead { (printable(verdict)) }
        p { (printable(&sentences.join(" "))) }
        @if let Some(first) = rows.first() {
            table.list {
                tr {
                    th.name { "When" }
                    @for choice in first.choices { th.share { (choice) small.muted { (groups::meaning(choice).unwrap_or_default()) } } }
                    th { "Times" }
                }
                @for row in &rows {
                    tr { td.name { (row.when) } @for share in row.shares { (shaded(share)) } td { (grouped(row.times)) } }
                }
            }
            @if let Some(note) = note { p { (note) } }
        }
    }
}

/// A cell that is filled as far as its share.
fn shaded(share: f64) -> Markup {
    html! { td.share style=(format!("background-size:{} 70%", explanation::percent(share))) { (explanation::percent(share)) } }
}

fn phases(phases: &[Phase]) -> Markup {
    let bars = Bars::spanning(phases.iter().map(|phase| (phase.mean, phase.ci95)));
    html! {
        table.list {
            tr { th.name { "Rounds" } th { "Score" } @if phases.iter().any(|phase| phase.ci95.is_some()) { th { "95%" } } @else { td {} } td.bars {} }
            @for phase in phases { (scored_row(&explanation::span(phase), phase.mean, phase.ci95, &bars)) }
        }
    }
}
