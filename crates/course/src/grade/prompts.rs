//! Finds the answer among the prompts and labels that a program prints around it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::cases::Exercise;
use crate::judge::Verdict;

/// Whole words, so that neither `strategy1` nor `2.5` holds an answer.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?\w+(\.\d+)?").expect("a valid pattern"));

/// The last whole number, or for the judge the only verdict.
pub fn answer_within(output: &str, exercise: Exercise) -> Option<String> {
    match exercise {
        Exercise::Fcc => None,
        Exercise::Assignment => {
            let words = WORD.find_iter(output).map(|word| word.as_str());
            words.filter(|word| word.parse::<i64>().is_ok()).last().map(String::from)
        }
        Exercise::Judge => {
            let verdicts = [Verdict::Player1, Verdict::Player2, Verdict::Draw, Verdict::Invalid];
            let mut printed =
                verdicts.iter().map(Verdict::to_string).filter(|verdict| output.contains(verdict));
            printed.next().filter(|_| printed.next().is_none())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_are_passed_over_and_hedging_earns_nothing() {
        let number = |output| answer_within(output, Exercise::Assignment);
        assert_eq!(number("Case (1-4): strategy1 gives 2.\nBye from proj03").unwrap(), "2");
        assert_eq!([number("-1"), number("12"), number("2.5")], [Some("-1".into()), Some("12".into()), None]);
        let verdict = |output| answer_within(output, Exercise::Judge);
        assert_eq!(verdict("Player 1: Player 2: Player 1 won!\nBye").unwrap(), "Player 1 won!");
        assert_eq!(verdict("Player 1 won! Player 2 won!"), None);
    }
}
