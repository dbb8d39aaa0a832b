use rps_lab_core::sort::Sort;
use rps_lab_core::stats::{Estimate, MIN_MATCHES, Verdict};
use rps_lab_core::text::counted;

use crate::commands::{Comparison, Evaluation};
use crate::report::document::{Document, Layout, Table};
use crate::report::words;

const DIFFERENCES_SHOWN: usize = 8;

impl Layout for Evaluation {
    fn lay_out(&self, document: &mut Document) {
        (document.title, document.command) = (format!("Evaluation of {}", self.player), self.command.clone());
        document.aside(words::evaluation_setup(self));
        document.notice(self.missing.as_ref().map(words::unfinished)).notice(words::forfeit_caveat(self));
        let figures = Table::of(words::evaluation_figures(self))
            .text("", |[name, ..]| name.clone())
            .text("", |[_, figure, _]| figure.clone())
            .text("", |[.., meaning]| meaning.clone());
        document.gap().table(figures).notice(words::evaluation_caveat(self));
        if !self.published.is_empty() {
            document.gap().table(leaders(self)).aside(format!("Published figures: {}.", words::PAPER));
        }
        let opponents = Table::of(&self.opponents)
            .text("opponent, worst first", |one| &one.name)
            .number("mean", |one| words::signed(one.mean, 1))
            .number("95%", |one| words::margin(one.ci95))
            .bars(|one| Some(Estimate { mean: one.mean, ci95: one.ci95 }))
            .when(!self.forfeits.is_empty(), |table| {
                table.number("forfeits", |one| one.forfeits).number("theirs", |one| one.opponent_forfeits)
            });
        document.signpost("Each opponent").gap().table(opponents).notice(words::rare_in_evaluation(self));
        document.forfeits(&self.forfeits).left_out(&self.left_out);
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

impl Layout for Comparison {
    fn lay_out(&self, document: &mut Document) {
        let Self { old, new, margin, .. } = self;
        document.answer(match self.verdict {
            Verdict::Better => format!("{new} is better than {old}."),
            Verdict::Worse => format!("{new} is worse than {old}."),
            Verdict::Equivalent => format!("{new} is equivalent to {old}, within {}.", words::equivalence_margin(*margin, &self.conditions)),
            Verdict::Undecided if self.matches < MIN_MATCHES => {
                format!("Undecided: a verdict needs --max-matches {MIN_MATCHES} or more.")
            }
            Verdict::Undecided if self.difference.ci95.is_some_and(|ends| ends.contains(&0.0)) => {
                "Undecided: one version leads, but a rare large loss could yet offset that; raise --max-matches.".into()
            }
            Verdict::Undecided => "Undecided: raise --max-matches or --margin.".into(),
        });
        if let Some(sentence) = words::points_difference(self.points_difference) {
            document.say(&sentence);
        }
        document.say(format!(
            "The difference is {} a match, after {} against {}{} ({}, seed {}{}).",
            words::with_margin(self.difference.mean, self.difference.ci95),
            counted(self.matches, "match"),
            if self.opponents.len() == 1 { "" } else { "each of " },
            counted(self.opponents.len() as u64, "opponent"),
            counted(self.conditions.rounds, "round"),
            self.conditions.seed,
            words::rules_and_noise(&self.conditions)
        ));
        let differing = Vec::from_iter(self.opponents.iter().filter(|one| one.difference.mean != 0.0));
        if !differing.is_empty() {
            document.gap().table(
                Table::of(differing.into_iter().take(DIFFERENCES_SHOWN))
                    .text("where they differ most", |one| &one.name)
                    .number("old", |one| words::signed(one.old, 1))
                    .number("new", |one| words::signed(one.new, 1))
                    .number("difference", |one| words::signed(one.difference.mean, 1))
                    .number("95%", |one| words::margin(one.difference.ci95)),
            );
        }
        let unvaried = self.opponents.iter().filter(|o| o.may_miss_rare_outcome);
        let names: Vec<&str> = unvaried.map(|o| o.name.as_str()).collect();
        document
            .note(words::rare_outcome("against", &names))
            .forfeits(&self.forfeits)
            .left_out(&self.left_out);
    }
}
