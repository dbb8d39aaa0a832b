use maud::html;
use rps_lab_core::text::printable;

use super::{Bars, forfeits, left_out, notice, page, scored_row};
use crate::commands::Evaluation;
use crate::report::{ToHtml, words};

impl ToHtml for Evaluation {
    fn to_html(&self) -> String {
        let bars = Bars::spanning(self.opponents.iter().map(|opponent| (opponent.mean, opponent.ci95)));
        let body = html! {
            (notice(self.missing.as_ref().map(words::unfinished)))
            (notice(words::forfeit_caveat(self)))
            dl.figures {
                @for [name, figure, meaning] in words::evaluation_figures(self) {
                    div { dt { (name) } dd.lead { (figure) } dd.muted { (printable(&meaning)) } }
                }
            }
            (notice(words::evaluation_caveat(self)))
            (notice(words::rare_in_evaluation(self)))
            @if !self.published.is_empty() {
                h2 { "Beside the published leaders" }
                table.list {
                    tr { th.name { "Bot" } th { "Return" } th { "Exploitability" } th { "Aggregate" } }
                    @for [name, figures @ ..] in words::leaders(self) {
                        tr { td.name { (printable(&name)) } @for figure in figures { td { (figure) } } }
                    }
                }
                p.muted { "Published figures: " (words::PAPER) "." }
            }
            h2 { "Opponents, worst first" }
            table.list {
                tr { th.name { "Opponent" } th { "Mean" } th { "95%" } td.bars {} }
                @for opponent in &self.opponents {
                    (scored_row(&opponent.name, opponent.mean, opponent.ci95, &bars))
                }
            }
            (forfeits(&self.forfeits))
            (left_out(&self.left_out))
        };
        page(
            &format!("Evaluation of {}", self.player),
            &words::evaluation_setup(self),
            body,
            self.command.as_deref(),
        )
    }
}
