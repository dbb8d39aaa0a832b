use super::{Page, amount, exact};
use crate::analysis::Edit;
use crate::commands::{BestMachine, Improvement, Sampling};
use crate::report::{Style, ToTable, words};
use crate::text::{counted, listed};

impl ToTable for Improvement {
    fn to_table(&self, style: Style) -> String {
        let mut page = Page::new(style);
        if let Some(best) = &self.machine {
            machine(&mut page, self, best);
            return page.text;
        }
        let (helpful, others): (Vec<&Edit>, Vec<&Edit>) = self.edits.iter().partition(|edit| edit.helps);
        page.heading(&verdict(self, &helpful));
        page.say(&format!(
            "Against {}, {} as it is expects {} in a match of {}.",
            listed(&self.opponents),
            self.player,
            figure(self.current, self.current_ci95),
            counted(self.rounds, "round")
        ));
        page.note(words::slips(self.noise));
        if !helpful.is_empty() {
            edits(page.gap(), "<changes that help", &helpful);
        }
        page.gap().say(&safety(self, helpful.first().copied()));
        page.gap().say(
            &self
                .sampling
                .as_ref()
                .map_or("Every figure is exact.".into(), |sampling| method(self, sampling)),
        );
        page.heading("The best table (--best FILE saves it)").say(&best_table(self));
        page.quote(&self.best.machine.to_toml());
        if !others.is_empty() {
            let title = if self.sampling.is_some() {
                "<changes not shown to help"
            } else {
                "<changes that do not help"
            };
            edits(page.gap(), title, &others);
        }
        caveats(&mut page, self);
        page.text
    }
}

fn caveats(page: &mut Page, found: &Improvement) {
    if let Some(sampling) = &found.sampling {
        page.note(words::rare_outcome("against", &sampling.may_miss_rare_outcome))
            .forfeits(&sampling.forfeits);
    }
    page.left_out(&found.left_out);
}

fn machine(page: &mut Page, found: &Improvement, best: &BestMachine) {
    let (most, bound) = (counted(best.most_states, "state"), exact(best.upper_bound));
    page.heading(&format!(
        "The best machine that was found has {}, and expects {} in a match of {}.",
        counted(best.states, "state"),
        figure(best.expected, best.ci95),
        counted(found.rounds, "round")
    ));
    page.say(&match best.proven {
        true if exact(best.expected) == bound => "It is proven best: no strategy of any size can expect more.".into(),
        true => format!(
            "It is proven best, since every deterministic machine of up to {most} was tried. No strategy of any size \
             can expect more than {bound}."
        ),
        false => format!("A better one of up to {most} may exist. No strategy of any size can expect more than {bound}."),
    });
    page.gap().say(&format!(
        "Against {}, {} as it is expects {}, and the best table of rules on the last round expects {}. An opponent who \
         knows the machine can expect to score {} against it.",
        listed(&found.opponents),
        found.player,
        figure(found.current, found.current_ci95),
        figure(found.best.expected, found.best.ci95),
        amount(best.best_response)
    ));
    page.note(words::slips(found.noise))
        .note(found.edits.iter().find(|edit| edit.helps).map(|edit| verdict(found, &[edit])));
    page.heading("The machine (--best FILE saves it)").quote(&best.strategy).gap();
    let seed = found.conditions.seed.unwrap_or_default();
    page.say(&match &found.sampling {
        None => format!("Every figure is exact. The search had the seed {seed}."),
        Some(sampling) => format!(
            "The scores against {} are sampled, with 95% intervals. They come from {} each that had no part in the \
             search. The seed was {seed}.",
            listed(&sampling.opponents),
            counted(sampling.matches, "fresh match")
        ),
    });
    caveats(page, found);
}

/// Exact, unless it has an interval.
fn figure(score: f64, ci95: Option<[f64; 2]>) -> String {
    if ci95.is_some() { words::with_margin(score, ci95) } else { exact(score) }
}

fn verdict(found: &Improvement, helpful: &[&Edit]) -> String {
    let player = &found.player;
    match helpful.first() {
        Some(best) => format!(
            "The best change to {player}: {}. That gains {} a match.",
            best.advice,
            figure(best.gain, best.gain_ci95).trim_start_matches('+')
        ),
        None if found.sampling.is_some() => {
            format!(
                "No change of a single rule is shown to improve {player}; more --matches would show a smaller gain."
            )
        }
        None => format!("No change of a single rule improves {player}."),
    }
}

fn edits(page: &mut Page, title: &str, edits: &[&Edit]) {
    let rows = edits.iter().map(|edit| {
        let rule = format!("{} = \"{}\"", edit.after, edit.play);
        [edit.advice.clone(), rule, figure(edit.gain, edit.gain_ci95), amount(edit.best_response)]
    });
    page.table(&[title, "<rule", "gain", "exploitability"], rows);
}

fn safety(found: &Improvement, best: Option<&Edit>) -> String {
    let after_edit = best
        .map_or(String::new(), |edit| format!(", and {} after the best change", amount(edit.best_response)));
    format!(
        "Exploitability is the most that any opponent can expect to score in a match: {} against {} as it is{after_edit}.",
        amount(found.best_response),
        found.player
    )
}

fn method(found: &Improvement, sampling: &Sampling) -> String {
    let solved: Vec<&String> =
        found.opponents.iter().filter(|name| !sampling.opponents.contains(name)).collect();
    let solved = if solved.is_empty() {
        String::new()
    } else {
        format!(", as are the scores against {}", listed(&solved))
    };
    format!(
        "The scores against {} are sampled, with 95% intervals and seed {}: {} each ranked the changes, and as many \
         fresh ones gave these figures. Exploitability is exact{solved}.",
        listed(&sampling.opponents),
        sampling.seed,
        counted(sampling.matches, "match")
    )
}

fn best_table(found: &Improvement) -> String {
    const BY_OUTCOME: &str = "the 27 tables that stick, step up or step down after a win, a tie and a loss";
    let searched = match &found.sampling {
        None => "Of all 59,049 deterministic tables and openings".into(),
        Some(sampling) if sampling.opponents.len() == found.opponents.len() => {
            format!("There are too many tables to play them all. Of {BY_OUTCOME}")
        }
        Some(_) => {
            format!("Of {BY_OUTCOME}, and the best of all 59,049 against the finite-state opponents alone")
        }
    };
    format!(
        "{searched}, this does best. It expects {}, and its exploitability is {}.",
        figure(found.best.expected, found.best.ci95),
        amount(found.best.best_response)
    )
}
