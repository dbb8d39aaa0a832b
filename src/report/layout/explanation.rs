use rps_lab_core::stats::Estimate;
use rps_lab_core::text::grouped;
use rps_lab_records::Account;

use crate::commands::{Explanation, GameExplanation, Phase};
use crate::report::document::{Block, Cell, Detail, Document, Layout, Table, TableOf};
use crate::report::explanation::Subject;
use crate::report::{explanation, groups, words};

/// With more players than this, each gets a line rather than a paragraph.
const MOST_IN_DETAIL: usize = 6;
const MOST_FOLDS: usize = 500;

impl Layout for Explanation {
    fn lay_out(&self, document: &mut Document) {
        (document.title, document.command) =
            (format!("Why {} scores as it does", self.player), self.command.clone());
        document.answer(explanation::player_verdict(self)).say_each(explanation::player_findings(self));
        pattern(&self.account, document);
        document.heading(explanation::setup(self)).say(explanation::where_points_go(self).join(" "));
        if document.wants("the score in each part of the match, and against each opponent") {
            document.gap().table(phases(&self.phases)).gap().table(
                Table::of(&self.opponents)
                    .text("opponent, worst first", |one| &one.name)
                    .number("mean", |one| words::signed(one.score.mean, 1))
                    .number("95%", |one| words::margin(one.score.ci95))
                    .bars(|one| Some(one.score)),
            );
        }
        document.forfeits(&self.forfeits).left_out(&self.left_out);
    }
}

/// It speaks to the player, as at the end of `play`.
impl Layout for GameExplanation {
    fn lay_out(&self, document: &mut Document) {
        if document.shows(Detail::All) {
            in_full(&self.account, Subject::You, document);
            document.note(explanation::gaps(self.missed, self.absent)).gap().aside(explanation::FORECASTS);
            return;
        }
        in_brief(&self.account, [Subject::You; 2], document);
        if self.account.predictable {
            document.say("Play again, and try to be harder to guess. `rps play --all` ends with every detail of your habits.");
        }
    }
}

impl Layout for [GameExplanation] {
    fn lay_out(&self, document: &mut Document) {
        document.title = "Recorded games".into();
        document.answer(explanation::games_summary(self).join(" "));
        if self.len() > MOST_IN_DETAIL {
            crowd(self, document);
            document.gap().aside(explanation::FORECASTS);
            return;
        }
        if self.iter().any(|one| one.won + one.tied + one.lost > 0) {
            document.gap().table(outcomes(self));
        }
        if self.len() == 1 || document.shows(Detail::All) {
            self.iter().for_each(|one| player_in_full(one, document));
        } else {
            for one in self {
                let name = explanation::name_in_game(one);
                in_brief(&one.account, [Subject::Named(&name), Subject::Named(&one.player)], document);
            }
            document.wants("each player's table");
        }
        if self.iter().any(|one| one.account.predictable) {
            document.gap().aside(explanation::FORECASTS);
        }
    }
}

fn outcomes(all: &[GameExplanation]) -> TableOf<&GameExplanation> {
    Table::of(all)
        .text("game", |one| &one.game)
        .text("player", |one| &one.player)
        .number("won", |one| grouped(one.won))
        .number("tied", |one| grouped(one.tied))
        .number("lost", |one| grouped(one.lost))
}

fn crowd(all: &[GameExplanation], document: &mut Document) {
    let patterns = Table::of(explanation::patterns_found(all))
        .text("pattern", |found| found.pattern.name())
        .number("players", |found| grouped(found.players))
        .bars(|found| Some(Estimate { mean: found.players as f64, ci95: None }))
        .minor()
        .number("worth", |found| words::signed(found.worth, 1))
        .text("", |found| found.pattern.summary());
    document.gap().table(patterns).gap().aside(explanation::WORTH);
    if !document.wants("a line for each player") {
        return;
    }
    let players = outcomes(all)
        .number("rounds", |one| grouped(one.rounds))
        .minor()
        .number("missed", |one| grouped(one.missed + one.absent))
        .minor()
        .text("predictable", |one| if one.account.predictable { "yes" } else { "no" })
        .minor()
        .text("pattern", |one| one.account.pattern.name())
        .number("worth", |one| words::signed(one.account.worth, 1))
        .number("forecaster", |one| words::signed(one.account.forecaster.worth, 1))
        .minor();
    document.signpost("Each player").gap().table(players).gap();
    document.aside("Worth is the score of the pattern's forecasts in 100 moves. The last column is the score of champion's forecasts.");
    if document.shows(Detail::Illustrated) {
        document.heading("Each player's pattern");
        document
            .say_each((all.len() > MOST_FOLDS).then(|| format!("These are the first {MOST_FOLDS} players.")));
        for one in all.iter().take(MOST_FOLDS) {
            let blocks = document.nested(|inside| player_in_full(one, inside));
            document.add(Block::Fold { summary: explanation::name_in_game(one), is_open: false, blocks });
        }
    }
}

/// The verdict uses the first subject, and the habit the second, which may be shorter.
fn in_brief(account: &Account, [first, second]: [Subject; 2], document: &mut Document) {
    document.answer(explanation::verdict(account, first));
    document.say_each(explanation::strongest_habit(account, second)).say_each(explanation::worth(account));
}

fn in_full(account: &Account, subject: Subject, document: &mut Document) {
    document.answer(explanation::verdict(account, subject));
    document.say_each(explanation::recorded_findings(account, subject));
    pattern(account, document);
}

fn player_in_full(one: &GameExplanation, document: &mut Document) {
    in_full(&one.account, Subject::Named(&explanation::name_in_game(one)), document);
    if one.phases.len() > 1 {
        let scores = Vec::from_iter(one.phases.iter().map(|phase| words::signed(phase.mean, 0)));
        document.gap().say(format!(
            "The score in each of {} parts of the game: {}.",
            scores.len(),
            scores.join(", ")
        ));
    }
}

fn pattern(account: &Account, document: &mut Document) {
    let (rows, note) = explanation::telling_rows(account);
    let Some(choices) = rows.first().map(|row| row.choices) else { return };
    let mut table = Table::of(rows).text("when", |row| &row.when);
    for (place, choice) in choices.into_iter().enumerate() {
        table = table
            .column(choice, false, |row| {
                Cell::Share(row.shares[place], explanation::percent(row.shares[place]))
            })
            .meaning(groups::meaning(choice));
    }
    document.gap().table(table.number("times", |row| grouped(row.times)));
    if !document.shows(Detail::Illustrated) {
        document.say_each(groups::key([account.pattern]));
    }
    document.note(note);
}

fn phases(phases: &[Phase]) -> impl Into<Table> {
    Table::of(phases)
        .number("rounds", |phase| explanation::span(phase.from, phase.to))
        .number("score", |phase| words::signed(phase.mean, 1))
        .number("95%", |phase| words::margin(phase.ci95))
        .bars(|phase| Some(Estimate { mean: phase.mean, ci95: phase.ci95 }))
}
