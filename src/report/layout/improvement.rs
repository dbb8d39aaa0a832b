use rps_lab_core::analysis::Edit;
use rps_lab_core::machine::Condition;
use rps_lab_core::text::{counted, listed};

use super::{amount, exact, in_points};
use crate::commands::{BestMachine, Improvement, Sampling};
use crate::report::document::{Detail, Document, Layout, Table};
use crate::report::words;

impl Layout for Improvement {
    fn lay_out(&self, document: &mut Document) {
        if let Some(best) = &self.machine {
            machine(document, self, best);
            return;
        }
        let (helpful, others): (Vec<&Edit>, Vec<&Edit>) = self.edits.iter().partition(|edit| edit.helps);
        document.answer(verdict(self, &helpful));
        document.say(format!(
            "As it is, {} scores {} on average against {}, in a match of {}. A score is the rounds won less the rounds lost.",
            self.player,
            figure(self.current, self.current_ci95),
            listed(&self.opponents),
            counted(self.conditions.rounds, "round")
        ));
        document.note(words::slips(self.conditions.noise));
        if !helpful.is_empty() && document.shows(Detail::All) {
            all_edits(document.gap(), "changes that help", &helpful);
        } else if !helpful.is_empty() {
            best_edits(document.gap(), &helpful);
        }
        document.gap().say(safety(self, helpful.first().copied()));
        document.gap().say(format!(
            "If you change as many rules as you like, the best strategy that was found scores {}. Add --best FILE \
             to save it. {}",
            figure(self.best.expected, self.best.ci95),
            if self.sampling.is_some() {
                "Only a few strategies were tried, so a better one may exist."
            } else {
                "To score more than that, a strategy needs random moves or a memory of more than one round."
            }
        ));
        document.gap().say(match &self.sampling {
            None => "The scores are calculated exactly, so luck has no part in them.".into(),
            Some(sampling) => method(self, sampling),
        });
        if document.wants("more changes, the best rules that were found, and what was searched") {
            document
                .heading("The best rules that were found")
                .say(best_table(self))
                .quote(&self.best.machine.to_toml());
            if !others.is_empty() {
                let title = if self.sampling.is_some() {
                    "changes not shown to help"
                } else {
                    "changes that do not help"
                };
                all_edits(document.gap(), title, &others);
            }
        }
        caveats(document, self);
    }
}

fn caveats(document: &mut Document, found: &Improvement) {
    if let Some(sampling) = &found.sampling {
        document
            .note(words::rare_outcome("against", &sampling.may_miss_rare_outcome))
            .forfeits(&sampling.forfeits);
    }
    document.left_out(&found.left_out);
}

fn machine(document: &mut Document, found: &Improvement, best: &BestMachine) {
    let (most, bound) = (counted(best.most_states, "state"), exact(best.upper_bound));
    document.heading(format!(
        "The best machine that was found has {}, and expects {} in a match of {}.",
        counted(best.states, "state"),
        figure(best.expected, best.ci95),
        counted(found.conditions.rounds, "round")
    ));
    document.say(if best.reaches_bound() {
        "It is proven best: no strategy of any size can expect more.".into()
    } else if best.proven {
        format!(
            "Every machine of up to {most} that never throws at random was tried. One that throws at random may do \
             better. No strategy of any size can expect more than {bound}."
        )
    } else {
        format!("A better one of up to {most} may exist. No strategy of any size can expect more than {bound}.")
    });
    document.gap().say(format!(
        "Against {}, {} as it is expects {}, and the best rules on the last round that were found expect {}. An opponent who \
         knows the machine can expect to score {} against it.",
        listed(&found.opponents),
        found.player,
        figure(found.current, found.current_ci95),
        figure(found.best.expected, found.best.ci95),
        amount(best.best_response)
    ));
    document
        .note(words::slips(found.conditions.noise))
        .note(found.edits.iter().find(|edit| edit.helps).map(|edit| verdict(found, &[edit])));
    document.heading("The machine (--best FILE saves it)").quote(&best.strategy).gap();
    let seed = found.conditions.seed.unwrap_or_default();
    document.say(match &found.sampling {
        None => format!("The scores are calculated exactly. The search had the seed {seed}."),
        Some(sampling) => format!(
            "The scores against {} are sampled, with 95% intervals. They come from {} each that had no part in the \
             search. The seed was {seed}.",
            listed(&sampling.opponents),
            counted(sampling.matches, "fresh match")
        ),
    });
    caveats(document, found);
}

/// Exact, unless it has an interval.
fn figure(score: f64, ci95: Option<[f64; 2]>) -> String {
    if ci95.is_some() { words::with_margin(score, ci95) } else { exact(score) }
}

fn verdict(found: &Improvement, helpful: &[&Edit]) -> String {
    let player = &found.player;
    let scope = if found.sampling.is_some() { " that was found" } else { "" };
    match helpful.first() {
        Some(best) => format!(
            "The best change to {player}{scope}: {}. That gains {} points a match.",
            best.advice,
            figure(best.gain, best.gain_ci95).trim_start_matches('+')
        ),
        None if found.sampling.is_some() => {
            format!(
                "No change of a single rule that was tried clearly improves {player}. With more --matches, a small gain may show."
            )
        }
        None => {
            format!("No change of a single rule to another move, or to a random move, improves {player}.")
        }
    }
}

/// The best three. Changes that differ only by turning rock, paper and scissors round, and gain the same, count as one.
fn best_edits(document: &mut Document, helpful: &[&Edit]) {
    let kind = |edit: &Edit| match Condition::parse(&edit.after) {
        Ok(Condition::Pair(round)) => (Some(round.outcome()), edit.play.clone(), exact(edit.gain)),
        _ => (None, format!("{} {}", edit.after, edit.play), String::new()),
    };
    let firsts = helpful
        .iter()
        .enumerate()
        .filter(|(place, edit)| helpful[..*place].iter().all(|earlier| kind(earlier) != kind(edit)));
    let advice = |edit: &&Edit| match helpful.iter().filter(|other| kind(other) == kind(edit)).count() - 1 {
        0 => edit.advice.clone(),
        alike => format!("{} (or {} like it)", edit.advice, counted(alike as u64, "change")),
    };
    document.table(
        Table::of(firsts.take(3).map(|(_, &edit)| edit))
            .text("the best changes, each by itself", advice)
            .number("points gained", |edit| figure(edit.gain, edit.gain_ci95)),
    );
}

fn all_edits(document: &mut Document, title: &str, edits: &[&Edit]) {
    document.table(
        Table::of(edits)
            .text(title, |edit| &edit.advice)
            .text("rule", |edit| format!("{} = \"{}\"", edit.after, edit.play))
            .number("gain", |edit| figure(edit.gain, edit.gain_ci95))
            .number("exploitability", |edit| amount(edit.best_response)),
    );
}

fn safety(found: &Improvement, best: Option<&Edit>) -> String {
    let before = in_points(found.best_response);
    let after = best.map(|edit| match in_points(edit.best_response) {
        after if after == before => " The best change does not make it any safer.".into(),
        after => format!(" After the best change, that is {after}."),
    });
    format!(
        "An opponent who knows the rules of {} can beat it by {before} a match.{}",
        found.player,
        after.unwrap_or_default()
    )
}

fn method(found: &Improvement, sampling: &Sampling) -> String {
    let solved: Vec<&String> =
        found.opponents.iter().filter(|name| !sampling.opponents.contains(name)).collect();
    let solved = if solved.is_empty() {
        String::new()
    } else {
        format!(" The scores against {} are exact.", listed(&solved))
    };
    format!(
        "The scores against {} are sampled: they come from {} each, with the seed {}. The number after ± is the margin of \
         error (a 95% confidence interval).{solved}",
        listed(&sampling.opponents),
        counted(sampling.matches, "match"),
        sampling.seed
    )
}

fn best_table(found: &Improvement) -> String {
    const BY_OUTCOME: &str = "the 27 tables that, after a win, a tie or a loss, throw their last move again, the move that beats it or the move that it beats";
    const SEARCH: &str = "All 59,049 tables of rules that never throw at random were tried. Then the best of them, the player and its best change were each changed one rule at a time, to a move or to `random`, for as long as that helped.";
    let searched = match &found.sampling {
        None => format!("{SEARCH} Other tables that throw at random, evenly or with weights, may do better."),
        Some(sampling) if sampling.opponents.len() == found.opponents.len() => {
            format!(
                "There are too many tables to play them all. The player and its changes were tried, and {BY_OUTCOME}."
            )
        }
        Some(_) => format!(
            "There are too many tables to play them all. The player and its changes were tried, the best table that was found against the finite-state opponents alone, and {BY_OUTCOME}."
        ),
    };
    format!(
        "{searched} This table scores {} on average, and its exploitability is {}. In it, `stick` is your last move, `up` is the move that beats it, and `down` is the move that it beats. `copy`, `beat` and `yield` mean the same for your opponent's last move. `RS` is after your rock meets their scissors.",
        figure(found.best.expected, found.best.ci95),
        in_points(found.best.best_response)
    )
}
