//! Every input of each exercise, with its right answer and what sets it apart from the others.

use crate::error::Result;
use crate::exercises::assignment;
use crate::exercises::judge::{self, Game, Verdict};
use crate::game::{Move, Outcome, Round};
use crate::sort::Sort;

/// Which exercise to grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exercise {
    /// The three strategies and the round scorer: see [`assignment`](crate::assignment).
    Assignment,
    /// The best-of-three judge: see [`judge`](crate::judge).
    Judge,
    /// freeCodeCamp's Rock Paper Scissors project: an `RPS.py` against the four opponents in its `RPS_game.py`.
    Fcc,
}

#[derive(Default)]
pub struct Case {
    pub function: &'static str,
    pub input: String,
    pub expected: String,
    /// The input in words.
    pub situation: String,
    /// What is true of it, each to follow "every failure". The most telling come first.
    pub features: Vec<String>,
    /// Its result does not fit its moves.
    pub is_impossible: bool,
    /// Returning an error status after "Moves invalid!" is good manners, not a crash.
    pub may_exit_with_error: bool,
}

/// Grouped by function.
pub fn of(exercise: Exercise) -> Result<Vec<Case>> {
    match exercise {
        Exercise::Assignment => assignment_cases(),
        Exercise::Judge => Ok((0..729).map(valid_game).chain(invalid_games()).collect()),
        // Its cases are games, not inputs.
        Exercise::Fcc => Ok(Vec::new()),
    }
}

fn assignment_cases() -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (number, function) in (1..).zip(["strategy1", "strategy2", "strategy3"]) {
        for (player, result) in (1..=2).flat_map(|player| (0..=2).map(move |result| (player, result))) {
            for round in Round::all() {
                let input = format!("{number} {player} {result} {}\n", numbers(round));
                cases.push(Case { function, input, ..after_round(player, result, round) });
            }
        }
    }
    cases.extend(Round::all().map(scoring));
    for case in &mut cases {
        case.expected = assignment::answer(case.input.as_bytes())?.to_string();
    }
    Ok(cases)
}

fn numbers(round: Round) -> String {
    format!("{} {}", round.own.index() + 1, round.theirs.index() + 1)
}

fn after_round(player: u8, result: u8, round: Round) -> Case {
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
    Case { situation, features, is_impossible, ..Case::default() }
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
    Case {
        function: "score_round",
        input: format!("4 {}\n", numbers(round)),
        situation: format!("{} against {}", round.own, round.theirs),
        features,
        ..Case::default()
    }
}

/// The same whichever player threw which.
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
                is_impossible: false,
                may_exit_with_error: true,
            });
        }
    }
    cases
}

/// An order in which consecutive cases are unalike, so that a few time-outs speak for many.
pub fn spread_order(cases: &[Case]) -> Vec<usize> {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.order_by_key(|&index| (index as u32).wrapping_mul(GOLDEN_RATIO));
    order
}
