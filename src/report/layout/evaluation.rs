use rps_lab_core::stats::{MIN_MATCHES, Verdict};
use rps_lab_core::text::counted;

use super::Page;
use crate::commands::{Comparison, Evaluation};
use crate::report::{Style, ToTable, words};

const DIFFERENCES_SHOWN: usize = 8;

impl ToTable for Evaluation {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.say(&words::evaluation_setup(self)).note(self.missing.as_ref().map(words::unfinished));
        page.note(words::forfeit_caveat(self));
        page.gap()
            .table(&["<", "<", "<"], words::evaluation_figures(self))
            .note(words::evaluation_caveat(self));
        if !self.published.is_empty() {
            page.gap().table(
                &["<beside the published leaders", "return", "exploitability", "aggregate"],
                words::leaders(self),
            );
            page.say(&format!("Published figures: {}.", words::PAPER));
        }
        let titles = ["<opponent, worst first", "mean", "95%", "forfeits", "theirs"];
        let columns = if self.forfeits.is_empty() { 3 } else { titles.len() };
        let rows = self.opponents.iter().map(|o| {
            let cells = [
                o.name.clone(),
                words::signed(o.mean, 1),
                words::margin(o.ci95),
                o.forfeits.to_string(),
                o.opponent_forfeits.to_string(),
            ];
            cells[..columns].to_vec()
        });
        page.gap()
            .table(&titles[..columns], rows)
            .note(words::rare_in_evaluation(self))
            .forfeits(&self.forfeits)
            .left_out(&self.left_out);
        page.text
    }
}

impl ToTable for Comparison {
    fn to_table(&self, style: Style) -> String {
        let (Self { old, new, margin, .. }, mut page) = (self, Page::new(style));
        page.heading(&match self.verdict {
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
            page.say(&sentence);
        }
        page.say(&format!(
            "The difference is {} a match, after {} against {}{} ({}, seed {}{}).",
            words::with_margin(self.difference.mean, self.difference.ci95),
            counted(self.matches, "match"),
            if self.opponents.len() == 1 { "" } else { "each of " },
            counted(self.opponents.len() as u64, "opponent"),
            counted(self.conditions.rounds, "round"),
            self.conditions.seed,
            words::rules_and_noise(&self.conditions)
        ));
        let differing = self.opponents.iter().filter(|o| o.difference.mean != 0.0).take(DIFFERENCES_SHOWN);
        let rows: Vec<[String; 5]> = differing
            .map(|o| {
                let [old, new, difference] =
                    [o.old, o.new, o.difference.mean].map(|mean| words::signed(mean, 1));
                [o.name.clone(), old, new, difference, words::margin(o.difference.ci95)]
            })
            .collect();
        if !rows.is_empty() {
            page.gap().table(&["<where they differ most", "old", "new", "difference", "95%"], rows);
        }
        let unvaried = self.opponents.iter().filter(|o| o.may_miss_rare_outcome);
        let names: Vec<&str> = unvaried.map(|o| o.name.as_str()).collect();
        page.note(words::rare_outcome("against", &names)).forfeits(&self.forfeits).left_out(&self.left_out);
        page.text
    }
}
