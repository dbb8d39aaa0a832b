//! Finds the answer among the prompts and labels that a program prints around it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::file::{ExerciseFile, Expected};

/// Whole words, so that neither `strategy1` nor `2.5` holds an answer.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?\w+(\.\d+)?").expect("a valid pattern"));
/// An exercise with more different answers than this has no short list of verdicts to hedge between.
const MOST_VERDICTS: usize = 20;

pub struct Prompts {
    pub are_ignored: bool,
    /// The different texts that the exercise's cases should print.
    verdicts: BTreeSet<String>,
}

impl Prompts {
    pub fn new(exercise: &ExerciseFile, are_ignored: bool) -> Self {
        let texts = exercise.cases().filter_map(|(_, case)| match &case.expected {
            Some(Expected::Prints(text) | Expected::Returns(rps_lab_bots::calls::Value::Text(text))) => {
                Some(text)
            }
            _ => None,
        });
        let texts = BTreeSet::from_iter(texts);
        let verdicts =
            if texts.len() > MOST_VERDICTS { BTreeSet::new() } else { texts.into_iter().cloned().collect() };
        Self { are_ignored, verdicts }
    }

    /// Whether `answer` is the last whole number in `output`, or else the only verdict in it.
    pub fn holds_answer(&self, output: &str, answer: &str) -> bool {
        if answer.parse::<i64>().is_ok() {
            let words = WORD.find_iter(output).map(|word| word.as_str());
            return words.filter(|word| word.parse::<i64>().is_ok()).last() == Some(answer);
        }
        let is_rival = |verdict: &String| !answer.contains(verdict) && output.contains(verdict);
        !answer.is_empty() && output.contains(answer) && !self.verdicts.iter().any(is_rival)
    }

    pub fn is_verdict(&self, output: &str) -> bool {
        self.verdicts.contains(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_are_passed_over_and_hedging_earns_nothing() {
        let prompts = Prompts::new(&ExerciseFile::judge(), true);
        assert!(prompts.holds_answer("Case (1-4): strategy1 gives 2.\nBye from proj03", "2"));
        assert!(prompts.holds_answer("-1", "-1"));
        assert!(["-1", "12", "1.5"].iter().all(|output| !prompts.holds_answer(output, "1")));
        assert!(prompts.holds_answer("Player 1: Player 2: Player 1 won!\nBye", "Player 1 won!"));
        assert!(!prompts.holds_answer("Player 1 won! Player 2 won!", "Player 1 won!"));
    }
}
