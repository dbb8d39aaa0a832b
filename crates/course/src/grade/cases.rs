//! Every input of each exercise, with its right answer and what sets it apart from the others.

use std::str::FromStr;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::machine::Word;
use rps_lab_core::sort::Sort;
use rps_lab_core::text::{excerpt, listed};
use rps_lab_runs::players::Player;

use crate::file::{Part, Requirement};
use crate::judge;
use crate::judge::{Game, Verdict};

/// Which exercise to grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exercise {
    /// The three strategies and the round scorer: see [`assignment`](crate::assignment).
    Assignment,
    /// The best-of-three judge: see [`judge`](crate::judge).
    Judge,
    /// freeCodeCamp's Rock Paper Scissors project: an `RPS.py` against the four opponents in its `RPS_game.py`.
    Fcc,
}

impl FromStr for Exercise {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "assignment" => Ok(Self::Assignment),
            "judge" => Ok(Self::Judge),
            "fcc" => Ok(Self::Fcc),
            _ => Err(Error::input(format!(
                "the exercise is `assignment`, `judge`, `fcc` or an exercise file (.toml), not `{}`",
                excerpt(name)
            ))),
        }
    }
}

#[derive(Default)]
pub struct Case {
    pub function: &'static str,
    /// Empty for a part that is judged by its score.
    pub input: String,
    /// The input as a call with named arguments, if the function is called directly.
    pub call: Option<String>,
    pub expected: String,
    /// A sentence on why a function should return that, with no full stop.
    pub reason: String,
    /// The input in words.
    pub situation: String,
    /// Facts about the case, each a phrase that can follow "every failure". The most informative come first.
    pub features: Vec<String>,
    /// Whether the `result` argument contradicts the two moves.
    pub is_impossible: bool,
    /// Whether a non-zero exit status is allowed. After "Moves invalid!", that is good practice and not a
    /// crash.
    pub may_exit_with_error: bool,
}

pub fn of_judge() -> Vec<Case> {
    (0..729).map(valid_game).chain(invalid_games()).collect()
}

/// Grouped by function. An input is the part's number, from 1, and then the function's arguments.
pub fn of_parts(parts: &[Part], are_calls: bool) -> Vec<Case> {
    let mut all = Vec::new();
    for (number, part) in (1..).zip(parts) {
        let cases = match &part.requirement {
            Requirement::ScoreRound => Round::all().map(scoring).into(),
            Requirement::Score { opponents, at_least } => {
                let situation =
                    format!("against {}", listed(&Vec::from_iter(opponents.iter().map(Player::name))));
                all.push(Case {
                    function: part.function,
                    expected: format!("at least {at_least}"),
                    situation,
                    ..Case::default()
                });
                continue;
            }
            strategy => strategy_cases(strategy),
        };
        for case in cases {
            let arguments = part.parameters().iter().zip(case.input.split(' '));
            let arguments =
                Vec::from_iter(arguments.map(|(name, value)| format!("{name}={value}"))).join(", ");
            let call = are_calls.then(|| format!("{}({arguments})", part.function));
            all.push(Case {
                function: part.function,
                input: format!("{number} {}\n", case.input),
                call,
                ..case
            });
        }
    }
    all
}

/// The cases for a strategy. A table has no answer for a round whose result contradicts its moves, so those
/// rounds are left out for a table.
fn strategy_cases(strategy: &Requirement) -> Vec<Case> {
    let mut cases = Vec::new();
    for (player, result) in (1..=2).flat_map(|player| (0..=2).map(move |result| (player, result))) {
        for round in Round::all() {
            let (case, outcome) = after_round(player, result, round);
            let word = strategy.word_after(outcome);
            let right = match (strategy, word) {
                (Requirement::Table(_), _) if case.is_impossible => continue,
                (Requirement::Table(table), _) => table[round.index()],
                (_, word) => word.map_or(Move::Rock, |word| word.after(round).pick(0)),
            };
            let what_happened = match outcome {
                Outcome::Win => "You won that round",
                Outcome::Tie => "That round was a tie",
                Outcome::Loss => "You lost that round",
            };
            let answer = format!("{} ({right})", right.index() + 1);
            let reason = match word.filter(|word| !matches!(word, Word::Throw(_))) {
                Some(word) => {
                    format!("{what_happened}, so it should return {}, {answer}", word.meaning())
                }
                None => {
                    format!(
                        "In the last round you threw {} against {}, so it should return {answer}",
                        round.own, round.theirs
                    )
                }
            };
            let input = format!("{player} {result} {}", numbers(round));
            cases.push(Case { input, expected: (right.index() + 1).to_string(), reason, ..case });
        }
    }
    cases
}

fn numbers(round: Round) -> String {
    format!("{} {}", round.own.index() + 1, round.theirs.index() + 1)
}

fn after_round(player: u8, result: u8, round: Round) -> (Case, Outcome) {
    let (outcome, word) = match result {
        0 => (Outcome::Tie, "a tie"),
        _ if result == player => (Outcome::Win, "a win"),
        _ => (Outcome::Loss, "a loss"),
    };
    let is_impossible = round.own.against(round.theirs) != outcome;
    let mut features = vec![format!("follows {word}"), format!("comes as player {player}")];
    if result != 0 {
        features
            .extend([format!("follows a round that player {result} won"), "follows a win or a loss".into()]);
    }
    if outcome != Outcome::Loss {
        features.push("follows a win or a tie".into());
    }
    features.extend([format!("follows your own {}", round.own), format!("follows their {}", round.theirs)]);
    if is_impossible {
        features.push("is on a round that cannot happen".into());
    }
    let situation = format!("as player {player}, after {word} with {} against {}", round.own, round.theirs);
    (Case { situation, features, is_impossible, ..Case::default() }, outcome)
}

fn scoring(round: Round) -> Case {
    let mut features: Vec<String> = match round.own.against(round.theirs) {
        Outcome::Tie => vec!["is a tie".into()],
        Outcome::Win => vec!["is a round that player 1 wins".into(), "is a round with a winner".into()],
        Outcome::Loss => vec!["is a round that player 2 wins".into(), "is a round with a winner".into()],
    };
    features.extend([
        meeting(round),
        format!("has {} for player 1", round.own),
        format!("has {} for player 2", round.theirs),
    ]);
    let (expected, reason) = match round.outcome() {
        Outcome::Tie => ("0", format!("Both players threw {}, so it should return 0 for a tie", round.own)),
        Outcome::Win => {
            ("1", format!("Player 1's {} beats {}, so it should return 1", round.own, round.theirs))
        }
        Outcome::Loss => {
            ("2", format!("Player 2's {} beats {}, so it should return 2", round.theirs, round.own))
        }
    };
    Case {
        input: numbers(round),
        expected: expected.into(),
        reason,
        situation: format!("{} against {}", round.own, round.theirs),
        features,
        ..Case::default()
    }
}

/// Describes the two moves of a round, without saying which player threw which.
fn meeting(round: Round) -> String {
    let mut moves = [round.own, round.theirs];
    moves.order_by_key(|throw| throw.index());
    format!("has {} meeting {}", moves[0], moves[1])
}

fn valid_game(code: usize) -> Case {
    let rounds = [code / 81, code / 9 % 9, code % 9].map(|round| Round::all()[round]);
    let game = Game::new(rounds.into());
    let count = |outcome| rounds.iter().filter(|round| round.own.against(round.theirs) == outcome).count();
    let (wins, losses) = (count(Outcome::Win), count(Outcome::Loss));
    let mut features: Vec<String> = match game.verdict() {
        Verdict::Player1 => vec!["is a game that player 1 wins".into(), "is a game with a winner".into()],
        Verdict::Player2 => vec!["is a game that player 2 wins".into(), "is a game with a winner".into()],
        _ => vec!["is a draw".into()],
    };
    if wins + losses < 3 {
        features.push("has a tied round".into());
    }
    if wins + losses == 1 {
        features.push("is won by a single round".into());
    }
    features.extend(rounds.map(meeting));
    let is_thrown = |throw: &Move| rounds.iter().any(|round| [round.own, round.theirs].contains(throw));
    features.extend(Move::ALL.into_iter().filter(is_thrown).map(|throw| format!("has {throw} in it")));
    Case {
        function: "valid games",
        input: game.to_string(),
        expected: game.verdict().to_string(),
        situation: format!("player 1 takes {wins} of the rounds and player 2 takes {losses}"),
        features,
        ..Case::default()
    }
}

fn invalid_games() -> Vec<Case> {
    let mut cases = Vec::new();
    for position in 0..6 {
        let (player, round) = (position / 3 + 1, position % 3 + 1);
        // One letter from beyond the moves' range, and one from between them.
        for (letter, base) in [("X", "S P R\nR R S\n"), ("Q", "R R R\nP P P\n")] {
            let mut input = base.to_owned();
            input.replace_range(2 * position..=2 * position, letter);
            let mut features = vec![
                format!("has the wrong letter among player {player}'s moves"),
                format!("has the wrong letter in round {round}"),
                format!("has the letter {letter}"),
            ];
            if round > 1 {
                features.push("has the wrong letter after round 1".into());
            }
            cases.push(Case {
                function: "invalid moves",
                expected: judge::strict(input.as_bytes()).to_string(),
                input,
                situation: format!("player {player} throws {letter} in round {round}"),
                features,
                may_exit_with_error: true,
                ..Case::default()
            });
        }
    }
    cases
}

/// An order in which consecutive cases differ a lot, so that the first few time-outs are a fair sample of all
/// cases.
pub fn spread_order(count: usize) -> Vec<usize> {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let mut order: Vec<usize> = (0..count).collect();
    order.order_by_key(|&index| (index as u32).wrapping_mul(GOLDEN_RATIO));
    order
}
