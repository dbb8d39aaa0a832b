use rps_lab_core::sort::Sort;
use rps_lab_core::stats::Estimate;

use crate::commands::Evaluation;
use crate::report::document::{Document, Layout, Table};
use crate::report::words;

impl Layout for Evaluation {
    fn lay_out(&self, document: &mut Document) {
        (document.title, document.command) = (format!("Evaluation of {}", self.player), self.command.clone());
        document.answer(words::evaluation_headline(self)).aside(words::evaluation_setup(self));
        document.notice(self.missing.as_ref().map(words::unfinished)).notice(words::forfeit_caveat(self));
        if self.is_rrps {
            benchmark(self, document);
        }
        document.signpost("Each opponent").gap().table(opponents(self));
        if self.points.is_some() {
            document.aside(words::KAGGLES_POINTS);
        }
        document.notice(words::rare_in_evaluation(self));
        if !self.is_rrps
            && document.wants("the exploitability and the aggregate score against these opponents")
        {
            document.heading("The figures of the RRPS benchmark");
            document.say(
                "They depend on the pool, so they can be compared with published ones only against @rrps.",
            );
            benchmark(self, document);
        }
        document.forfeits(&self.forfeits).left_out(&self.left_out);
    }
}

fn opponents(found: &Evaluation) -> impl Into<Table> {
    let mut rows = Vec::from_iter(&found.opponents);
    rows.order_by(|a, b| a.points.unwrap_or(0.0).total_cmp(&b.points.unwrap_or(0.0)));
    Table::of(rows)
        .text("opponent, worst first", |one| &one.name)
        .when(found.points.is_some(), |table| {
            table
                .number("points", |one| words::points(one.points))
                .number("won", |one| one.outcomes.won)
                .number("drawn", |one| one.outcomes.drawn)
                .number("lost", |one| one.outcomes.lost)
        })
        .number("mean", |one| words::signed(one.mean, 1))
        .number("95%", |one| words::margin(one.ci95))
        .bars(|one| Some(Estimate { mean: one.mean, ci95: one.ci95 }))
        .when(!found.forfeits.is_empty(), |table| {
            table.number("forfeits", |one| one.forfeits).number("theirs", |one| one.opponent_forfeits)
        })
}

fn benchmark(found: &Evaluation, document: &mut Document) {
    let figures = Table::of(words::evaluation_figures(found))
        .text("", |(name, _)| *name)
        .text("", |(_, figure)| figure.clone());
    document.gap().table(figures).aside(words::evaluation_meaning(found));
    document.notice(words::evaluation_caveat(found));
    if !found.published.is_empty() {
        document.gap().table(leaders(found)).aside(format!("Published figures: {}.", words::PAPER));
    }
}

/// This run among the published leaders, best first.
fn leaders(found: &Evaluation) -> impl Into<Table> {
    let own = [found.population_return.mean, found.exploitability.max_of_means, found.aggregate];
    let published = found.published.iter();
    let mut rows = Vec::from_iter(
        published
            .map(|bot| (bot.name.to_owned(), [bot.population_return, bot.exploitability, bot.aggregate])),
    );
    rows.push((format!("{} (this run)", found.player), own));
    rows.order_by(|(_, [.., first]), (_, [.., second])| second.total_cmp(first));
    let mut table = Table::of(rows).text("beside the published leaders", |(name, _)| name.clone());
    for (place, title) in ["return", "exploitability", "aggregate"].into_iter().enumerate() {
        table = table.number(title, |(_, figures)| format!("{:.2}", figures[place]));
    }
    table
}
