use rps_lab_core::text::grouped;
use rps_lab_records::{Account, PatternRow};

use super::Page;
use crate::commands::{Explanation, GameExplanation, Phase};
use crate::report::explanation::Subject;
use crate::report::{Style, ToTable, explanation, groups, words};

/// With more players than this, each gets a line rather than a paragraph.
const MOST_IN_DETAIL: usize = 6;

impl Page {
    fn recorded_findings(&mut self, account: &Account, subject: Subject) -> &mut Self {
        self.heading(&explanation::verdict(account, subject));
        explanation::recorded_findings(account, subject)
            .iter()
            .fold(self, |page, sentence| page.say(sentence))
    }

    fn pattern(&mut self, account: &Account) -> &mut Self {
        let (rows, note) = explanation::telling_rows(account);
        let Some([first, second, third]) = rows.first().map(|row| row.choices) else { return self };
        let cells = |row: &PatternRow| {
            let [first, second, third] = row.shares.map(explanation::percent);
            [row.when.clone(), first, second, third, grouped(row.times)]
        };
        self.gap().table(&["<when", first, second, third, "times"], rows.into_iter().map(cells));
        if let Some(key) = groups::key([account.pattern]) {
            self.say(&key);
        }
        self.note(note)
    }

    fn phases_of_game(&mut self, phases: &[Phase]) -> &mut Self {
        let scores = Vec::from_iter(phases.iter().map(|phase| words::signed(phase.mean, 0)));
        self.note((scores.len() > 1).then(|| {
            format!("The score in each of {} parts of the game: {}.", scores.len(), scores.join(", "))
        }))
    }
}

impl ToTable for Explanation {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.heading(&explanation::player_verdict(self));
        for sentence in explanation::player_findings(self) {
            page.say(&sentence);
        }
        page.pattern(&self.account);
        page.heading(&explanation::setup(self)).say(&explanation::where_points_go(self).join(" "));
        let rows = self
            .phases
            .iter()
            .map(|phase| [explanation::span(phase), words::signed(phase.mean, 1), words::margin(phase.ci95)]);
        if page.wants("the score in each part of the match") {
            page.gap().table(&["rounds", "score", "95%"], rows);
        }
        page.forfeits(&self.forfeits).left_out(&self.left_out);
        page.text
    }
}

/// It speaks to the player, as at the end of `play`.
impl ToTable for GameExplanation {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        if style.all {
            page.recorded_findings(&self.account, Subject::You).pattern(&self.account);
            page.note(explanation::gaps(self.missed, self.absent)).gap().say(explanation::FORECASTS);
            return page.text;
        }
        page.heading(&explanation::verdict(&self.account, Subject::You));
        for sentence in explanation::strongest_habit(&self.account, Subject::You)
            .into_iter()
            .chain(explanation::worth(&self.account))
        {
            page.say(&sentence);
        }
        if self.account.predictable {
            page.say("Play again, and try to be harder to guess. `rps play --all` ends with every detail of your habits.");
        }
        page.text
    }
}

impl ToTable for [GameExplanation] {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.heading(&explanation::games_summary(self).join(" "));
        if self.len() <= MOST_IN_DETAIL {
            for one in self {
                let (name, account) = (explanation::name_in_game(one), &one.account);
                if style.all || self.len() == 1 {
                    page.recorded_findings(account, Subject::Named(&name))
                        .pattern(account)
                        .phases_of_game(&one.phases);
                    continue;
                }
                page.heading(&explanation::verdict(account, Subject::Named(&name)));
                for sentence in explanation::strongest_habit(account, Subject::Named(&one.player))
                    .into_iter()
                    .chain(explanation::worth(account))
                {
                    page.say(&sentence);
                }
            }
            if self.len() > 1 {
                page.wants("each player's table");
            }
        } else {
            let patterns =
                explanation::patterns_found(self).into_iter().map(|(name, summary, players, worth)| {
                    [name.into(), grouped(players), words::signed(worth, 1), summary.into()]
                });
            page.gap().table(&["<pattern", "players", "worth", "<"], patterns).gap().say(explanation::WORTH);
            if !page.wants("a line for each player") {
                page.gap().say(explanation::FORECASTS);
                return page.text;
            }
            let rows = self.iter().map(|one| {
                let (account, gaps) = (&one.account, one.missed + one.absent);
                let [worth, forecaster] =
                    [account.worth, account.forecaster.worth].map(|points| words::signed(points, 1));
                let predictable = if account.predictable { "yes" } else { "no" }.into();
                [
                    one.game.clone(),
                    one.player.clone(),
                    grouped(one.rounds),
                    grouped(gaps),
                    predictable,
                    account.pattern.name().into(),
                    worth,
                    forecaster,
                ]
            });
            page.gap().table(
                &["<game", "<player", "rounds", "missed", "<predictable", "<pattern", "worth", "forecaster"],
                rows,
            );
            page.gap().say("Worth is the score of the pattern's forecasts in 100 moves. The last column is the score of champion's forecasts.");
        }
        page.gap().say(explanation::FORECASTS);
        page.text
    }
}
