//! From a machine to TOML that a person can read and edit.

use crate::game::{Outcome, Round};
use crate::machine::{Condition, Machine, Mix, RuleTable, State, Word};

/// The text of a strategy file that plays as `machine` does under this much noise.
pub fn file(machine: &Machine, noise: f64) -> String {
    match RuleTable::under_noise(machine, noise) {
        Some(rules) => format!("open = {}\n\n[after]\n{}", mix(rules.open), rule_lines(&rules)),
        None => {
            let states = machine.states().iter().enumerate();
            let tables =
                states.map(|(i, s)| format!("\n[states.s{i}]\nplay = {}\nnext = {}\n", mix(s.play), next(s)));
            "start = \"s0\"\n".to_owned() + &tables.collect::<String>()
        }
    }
}

fn mix(play: Mix) -> String {
    match play.as_pure() {
        Some(only) => format!("\"{only}\""),
        None if play == Mix::uniform() => "\"random\"".into(),
        None => {
            let weights: Vec<String> =
                play.support().map(|(thrown, share)| format!("{thrown} = {share:?}")).collect();
            format!("{{ {} }}", weights.join(", "))
        }
    }
}

/// One rule for an outcome where a single word covers it, else one for each of its pairs.
fn rule_lines(rules: &RuleTable) -> String {
    let mut lines = String::new();
    for condition in Outcome::ALL.map(Condition::Outcome) {
        let rounds = || Round::all().into_iter().filter(|&round| condition.covers(round));
        match Word::ALL
            .iter()
            .find(|word| rounds().all(|round| word.after(round) == rules.after[round.index()]))
        {
            Some(word) => lines += &format!("{condition} = \"{}\"\n", word.name()),
            None => {
                lines.extend(rounds().map(|r| format!("{} = {}\n", r.letters(), mix(rules.after[r.index()]))))
            }
        }
    }
    lines
}

fn next(state: &State) -> String {
    let usual = state.rounds().next().map_or(0, |round| state.after(round));
    let exceptions = Round::all().into_iter().filter(|&round| state.after(round) != usual);
    let entries: String =
        exceptions.map(|round| format!("{} = \"s{}\", ", round.letters(), state.after(round))).collect();
    format!("{{ {entries}else = \"s{usual}\" }}")
}
