//! Every input of each exercise, with its right answer.

use crate::error::Result;
use crate::exercises::assignment;
use crate::exercises::judge::{self, Game, Verdict};
use crate::game::Round;

/// Which exercise to grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exercise {
    /// The three strategies and the round scorer: see [`assignment`](crate::assignment).
    Assignment,
    /// The best-of-three judge: see [`judge`](crate::judge).
    Judge,
}

pub struct Case {
    pub function: &'static str,
    pub input: String,
    pub expected: String,
    /// Returning an error status after "Moves invalid!" is good manners, not a crash.
    pub may_exit_with_error: bool,
}

/// Grouped by function.
pub fn of(exercise: Exercise) -> Result<Vec<Case>> {
    match exercise {
        Exercise::Assignment => assignment_cases(),
        Exercise::Judge => Ok(judge_cases()),
    }
}

fn assignment_cases() -> Result<Vec<Case>> {
    let moves = || {
        Round::all()
            .into_iter()
            .map(|round| format!("{} {}", round.own.index() + 1, round.theirs.index() + 1))
    };
    let mut inputs = Vec::new();
    for (number, function) in (1..).zip(["strategy1", "strategy2", "strategy3"]) {
        for (player, result) in (1..=2).flat_map(|player| (0..=2).map(move |result| (player, result))) {
            inputs.extend(moves().map(|moves| (function, format!("{number} {player} {result} {moves}\n"))));
        }
    }
    inputs.extend(moves().map(|moves| ("score_round", format!("4 {moves}\n"))));
    let case = |(function, input): (&'static str, String)| {
        Ok(Case {
            function,
            expected: assignment::answer(input.as_bytes())?.to_string(),
            input,
            may_exit_with_error: false,
        })
    };
    inputs.into_iter().map(case).collect()
}

fn judge_cases() -> Vec<Case> {
    let game = |code: usize| {
        Game::new([code / 81, code / 9 % 9, code % 9].map(|round| Round::all()[round]).into()).to_string()
    };
    let mut inputs: Vec<(&str, String)> = (0..729).map(|code| ("valid games", game(code))).collect();
    for position in 0..6 {
        // One letter from beyond the moves' range, and one from between them.
        for (letter, base) in [("X", "S P R\nR R S\n"), ("Q", "R R R\nP P P\n")] {
            let mut input = base.to_owned();
            input.replace_range(2 * position..=2 * position, letter);
            inputs.push(("invalid moves", input));
        }
    }
    let case = |(function, input): (&'static str, String)| {
        let verdict = judge::strict(input.as_bytes());
        Case {
            function,
            input,
            expected: verdict.to_string(),
            may_exit_with_error: verdict == Verdict::Invalid,
        }
    };
    inputs.into_iter().map(case).collect()
}

/// An order in which consecutive cases are unalike, so that a few time-outs speak for many.
pub fn spread_order(cases: &[Case]) -> Vec<usize> {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|&index| (index as u32).wrapping_mul(GOLDEN_RATIO));
    order
}
