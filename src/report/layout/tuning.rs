use rps_lab_core::stats::{MIN_MATCHES, Verdict};
use rps_lab_core::text::{counted, excerpt, grouped, listed};

use super::Page;
use crate::commands::{Candidate, Settable, Tuning};
use crate::report::{Style, ToTable, words};

const CANDIDATES_SHOWN: usize = 30;

impl ToTable for Tuning {
    fn to_table(&self, style: Style) -> String {
        let (mut page, confirmed) = (Page::new(style), &self.confirmed);
        let Some(winner) = self.candidates.first() else { return page.text };
        page.heading(&answer(self, winner));
        if !self.already_best {
            confirmation(&mut page, self);
        }
        if !self.baseline.is_empty() {
            let values: Vec<String> =
                self.baseline.iter().map(|(name, value)| format!("{name}={value}")).collect();
            page.say(&format!(
                "\"As given\" is the command with the first of each value: {}.",
                values.join(", ")
            ));
        }
        if confirmed.verdict == Verdict::Better {
            how_to_use(&mut page, self, winner);
        }
        if let Some(file) = &self.exported {
            page.say(&format!("{file} is now the bot with {}.", winner.name));
        }
        candidates(&mut page, self, winner);
        let all_forfeits = [&self.forfeits[..], &confirmed.forfeits].concat();
        page.note(words::rare_in_tuning(self)).forfeits(&all_forfeits).left_out(&self.left_out);
        page.text
    }
}

impl ToTable for Settable {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        page.heading(&format!(
            "{} has {} that can be set.",
            self.player,
            counted(self.names.len() as u64, "value")
        ));
        let rows = self
            .names
            .iter()
            .map(|one| [one.name.clone(), excerpt(one.value.as_deref().unwrap_or_default())]);
        page.gap().table(&["<name", "<present value"], rows).gap();
        page.say("To try other values, add --set NAME=1,2,3 or a range, such as --set NAME=0.1..0.9:0.2.");
        page.text
    }
}

fn confirmation(page: &mut Page, found: &Tuning) {
    let confirmed = &found.confirmed;
    if let Some(sentence) = words::points_difference(confirmed.points_difference) {
        page.say(&sentence);
    }
    page.say(&format!(
        "In fresh matches, that choice changes the player's score by {} a match, after {} against {}.",
        words::with_margin(confirmed.difference.mean, confirmed.difference.ci95),
        counted(confirmed.matches, "match"),
        match found.opponents.as_slice() {
            [only] => only.clone(),
            all => format!("each of {}", counted(all.len() as u64, "opponent")),
        }
    ));
}

fn answer(found: &Tuning, winner: &Candidate) -> String {
    let (player, best, confirmed) = (&found.player, &winner.name, &found.confirmed);
    let finding = match confirmed.verdict {
        _ if found.already_best => {
            return format!("The present values of {player} are already the best of these: {best}.");
        }
        Verdict::Better => return format!("{best} improves {player}."),
        Verdict::Worse => "is worse".into(),
        Verdict::Equivalent => format!(
            "is equivalent, within {}",
            words::equivalence_margin(confirmed.margin, &found.conditions)
        ),
        Verdict::Undecided if confirmed.matches < MIN_MATCHES => {
            format!("needs --max-matches {MIN_MATCHES} or more for a verdict")
        }
        Verdict::Undecided => "is not surely better or worse; raise --max-matches to learn more".into(),
    };
    format!("No gain over {player} was confirmed. The best candidate, {best}, {finding}.")
}

fn how_to_use(page: &mut Page, found: &Tuning, winner: &Candidate) {
    if let Some(form) = &winner.player {
        page.say("To use it, name this player:").quote(&for_shell(form));
        if found.file.is_some() && found.exported.is_none() {
            page.say("To get the file to submit, add --export FILE. Your own file has not been changed.");
        }
    } else if let Some(file) = found.file.as_ref().filter(|_| found.exported.is_none()) {
        let changes: Vec<String> =
            winner.settings.iter().map(|(name, value)| format!("{name} to {value}")).collect();
        page.say(&format!("To use it, set {} in {file}, which has not been changed.", listed(&changes)));
    }
}

/// As one word of a shell command, in quotes only if it needs them.
fn for_shell(form: &str) -> String {
    if form.chars().all(|c| c.is_alphanumeric() || ":=,.-_/+".contains(c)) {
        return form.into();
    }
    shlex::try_quote(form).map_or(form.into(), String::from)
}

fn candidates(page: &mut Page, found: &Tuning, winner: &Candidate) {
    let names: Vec<String> = winner.settings.keys().map(|name| format!("<{name}")).collect();
    let titles: Vec<&str> = names
        .iter()
        .map(String::as_str)
        .chain(winner.points.map(|_| "points"))
        .chain(["mean", "95%", "matches", "<"])
        .collect();
    let rows = found.candidates.iter().take(CANDIDATES_SHOWN).map(|one| {
        let remarks = [
            one.dropped.then(|| "dropped early".into()),
            (one.forfeits > 0).then(|| counted(one.forfeits, "forfeit")),
        ];
        let remarks = remarks.into_iter().flatten().collect::<Vec<String>>().join(", ");
        let figures = [words::signed(one.mean, 1), words::margin(one.ci95), grouped(one.matches), remarks];
        one.settings
            .values()
            .cloned()
            .chain(one.points.map(|points| words::points(Some(points))))
            .chain(figures)
            .collect::<Vec<_>>()
    });
    page.gap().table(&titles, rows);
    let (count, opponents) = (found.candidates.len(), found.opponents.len() as u64);
    if count > CANDIDATES_SHOWN {
        page.say(&format!("CSV and JSON have the other {}.", count - CANDIDATES_SHOWN));
    }
    let played: u64 = found.candidates.iter().map(|one| one.matches * opponents).sum();
    page.gap().say(&format!(
        "The search played {} of the full grid's {} ({}, seed {}{}). The best of many means is partly luck, so trust the fresh matches and not this table.",
        grouped(played),
        counted(count as u64 * opponents * found.matches, "match"),
        counted(found.conditions.rounds, "round"),
        found.conditions.seed,
        words::rules_and_noise(&found.conditions)
    ));
}
