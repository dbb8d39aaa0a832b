use super::{Page, amount, exact};
use crate::analysis::{Improvement, TOLERANCE};
use crate::report::{Style, ToTable};
use crate::text::{counted, listed};

impl ToTable for Improvement {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        let (player, opponents, rounds) =
            (&self.player, listed(&self.opponents), counted(self.rounds, "round"));
        page.say(&format!(
            "Against {opponents}, {player} expects {} in a match of {rounds}.",
            exact(self.current)
        ));
        let helpful = self.edits.first().filter(|edit| edit.gain > TOLERANCE);
        let advice = helpful.map_or("No change of a single rule improves it.".into(), |edit| {
            format!(
                "The best change of one rule: {}. That gains {}, for {}.",
                edit.advice,
                amount(edit.gain),
                exact(edit.expected)
            )
        });
        page.line(&page.wrapped(&advice, ["", ""]), true);
        page.say(&format!(
            "The best of all 59,049 deterministic tables and openings expects {}.",
            exact(self.best.expected)
        ));
        let after_edit = helpful
            .map_or(String::new(), |edit| format!(", {} after that change", amount(edit.best_response)));
        page.say(&format!(
            "Best against these is not safe: an opponent who knows the rules can expect {} from {player} as it is{after_edit}, \
             and {} from the best table.",
            amount(self.best_response),
            amount(self.best.best_response)
        ));
        let rows = self.edits.iter().map(|edit| {
            let rule = format!("{} = \"{}\"", edit.after, edit.play);
            [edit.advice.clone(), rule, exact(edit.gain), amount(edit.best_response)]
        });
        page.gap().table(&["<change", "<rule", "gain", "exploitable"], rows);
        page.heading("The best table (--best FILE saves it)").quote(&self.best.machine.to_toml());
        page.left_out(&self.left_out);
        page.text
    }
}
