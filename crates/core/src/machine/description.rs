//! A machine as people read it: the rule behind each move of a match.

use super::{Condition, Machine, Mix, RuleTable, Word, cover};
use crate::game::{Move, Round};
use crate::text::printable;

/// The parts of a strategy file that are needed only to describe the machine, and not to play it.
#[derive(Debug)]
pub enum Labels {
    /// Each rule as it was written. The word is `None` for a rule that gives weights.
    Rules(Vec<(Condition, Option<Word>)>),
    /// The name of each state.
    States(Vec<String>),
}

impl Machine {
    #[doc(hidden)]
    pub fn is_from_file(&self) -> bool {
        self.labels.is_some()
    }

    /// For each of `rounds`, a sentence that gives the rule that chose the machine's move. The rounds are
    /// from the machine's side.
    #[doc(hidden)]
    pub fn rules_fired(&self, rounds: &[Round], noise: f64) -> Vec<String> {
        let (mut state, mut before) = (0, None::<(usize, Round)>);
        let rules = self.as_rules(noise).map(|table| Round::all().map(|last| self.rule_after(&table, last)));
        let fired = |&round: &Round| {
            let play = || in_words(self.states[state].play);
            let rule = match (&rules, before) {
                (Some(_), None) => format!("At the start, throw {}.", play()),
                (Some(rules), Some((_, last))) => rules[last.index()].clone(),
                (None, None) => format!("Start in state {}, and throw {}.", self.state_name(0), play()),
                (None, Some((from, last))) => {
                    let (verb, name) =
                        (if from == state { "stay in" } else { "go to" }, self.state_name(state));
                    format!("{}, {verb} state {name}, and throw {}.", after(Condition::Pair(last)), play())
                }
            };
            (before, state) = (Some((state, round)), self.states[state].after(round));
            rule
        };
        rounds.iter().map(fired).collect()
    }

    /// The machine as a table of rules. `None` if it remembers more than the last round, or was written as
    /// states.
    pub(super) fn as_rules(&self, noise: f64) -> Option<RuleTable> {
        let has_states = matches!(self.labels.as_deref(), Some(Labels::States(_)));
        RuleTable::under_noise(self, noise).filter(|_| !has_states)
    }

    fn rule_after(&self, table: &RuleTable, last: Round) -> String {
        let written = match self.labels.as_deref() {
            Some(Labels::Rules(rules)) => {
                cover(&Vec::from_iter(rules.iter().map(|&rule| (rule.0, rule)))).ok()
            }
            _ => None,
        };
        let (condition, word) = match (written, table.word_after(last.outcome())) {
            (Some(rules), _) => rules[last.index()],
            (None, Some(word)) => (Condition::Outcome(last.outcome()), Some(word)),
            (None, None) => (Condition::Pair(last), None),
        };
        let what = word.map_or_else(|| in_words(table.after[last.index()]), |word| word.meaning().into());
        match condition {
            Condition::Else => format!("When no other rule applies, throw {what}."),
            _ => format!("{}, throw {what}.", after(condition)),
        }
    }

    pub(super) fn state_name(&self, state: usize) -> String {
        match self.labels.as_deref() {
            Some(Labels::States(names)) => printable(&names[state]),
            _ => (state + 1).to_string(),
        }
    }
}

fn after(condition: Condition) -> String {
    match condition {
        Condition::Pair(last) => format!("After your {} meets their {}", last.own, last.theirs),
        _ => format!("After a {condition}"),
    }
}

pub fn in_words(play: Mix) -> String {
    let share = |(thrown, chance): (Move, f64)| format!("{thrown} ({:.0}%)", 100.0 * chance);
    match play.as_pure() {
        Some(only) => only.word().into(),
        None if play == Mix::uniform() => Word::Random.meaning().into(),
        None => Vec::from_iter(play.support().map(share)).join(" or "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Move::{Paper, Rock, Scissors};

    const RULES: &str =
        "open = 'rock'\n[after]\nRS = 'paper'\nwin = 'stick'\nelse = { beat = 1, random = 0 }";
    const STATES: &str = "start = 'calm'\n[states.angry]\nplay = 'paper'\nnext = 'calm'\n\
                          [states.calm]\nplay = 'rock'\nnext = { loss = 'angry', else = 'calm' }";

    #[test]
    fn the_rule_that_fires_is_the_one_that_was_written() {
        let rounds = [(Rock, Scissors), (Paper, Rock), (Paper, Scissors), (Rock, Rock)];
        let fired =
            Machine::from_toml(RULES).unwrap().rules_fired(&rounds.map(|(a, b)| Round::new(a, b)), 0.0);
        let expected = [
            "At the start, throw rock.",
            "After your rock meets their scissors, throw paper.",
            "After a win, throw your own last move.",
            "When no other rule applies, throw rock.",
        ];
        assert_eq!(fired, expected);
    }

    #[test]
    fn a_state_is_called_by_its_name() {
        let rounds = [Round::new(Rock, Rock), Round::new(Rock, Paper), Round::new(Paper, Paper)];
        let expected = [
            "Start in state calm, and throw rock.",
            "After your rock meets their rock, stay in state calm, and throw rock.",
            "After your rock meets their paper, go to state angry, and throw paper.",
        ];
        assert_eq!(Machine::from_toml(STATES).unwrap().rules_fired(&rounds, 0.0), expected);
    }
}
