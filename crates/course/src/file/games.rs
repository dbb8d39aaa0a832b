//! The cases that follow from the rules of the game, with what sets each apart from the others.

use rps_lab_bots::calls::{Coding, Question};
use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::machine::Word;
use rps_lab_core::sort::Sort;

use super::{Case, Expected, Requirement};
use crate::judge::{Game, Verdict};

/// The cases of the function or the part `name`. Those of a listed part are in the file instead.
pub fn cases_of(name: &str, requirement: &Requirement, coding: &Coding) -> Vec<Case> {
    match requirement {
        Requirement::Classic(..) | Requirement::Table(_) => strategy_cases(name, requirement, coding),
        Requirement::ScoreRound => Round::all().map(|round| scoring(name, round, coding)).into(),
        Requirement::Judge => (0..729).map(|code| valid_game(code, coding)).collect(),
        Requirement::InvalidMoves => invalid_games(coding),
        Requirement::Score(_) => {
            let tie = Round::new(Move::Rock, Move::Rock);
            vec![Case::call(name, coding.strategy_arguments(1, Outcome::Tie, tie), None)]
        }
        Requirement::Listed | Requirement::Withheld | Requirement::ByHand => Vec::new(),
    }
}

/// A table has no answer for a round whose result contradicts its moves, so those rounds are left out for a table.
fn strategy_cases(name: &str, strategy: &Requirement, coding: &Coding) -> Vec<Case> {
    let mut cases = Vec::new();
    let sides =
        [(1, [Outcome::Tie, Outcome::Win, Outcome::Loss]), (2, [Outcome::Tie, Outcome::Loss, Outcome::Win])];
    for (player, outcome) in sides.into_iter().flat_map(|(player, all)| all.map(|outcome| (player, outcome)))
    {
        for round in Round::all() {
            let is_impossible = round.outcome() != outcome;
            let right = match strategy {
                Requirement::Classic(_, rule) => rule(outcome).after(round).pick(0),
                Requirement::Table(sides) if !is_impossible => sides[usize::from(player) - 1][round.index()],
                _ => continue,
            };
            let expected = Expected::Returns(coding.of_move(right).clone());
            cases.push(Case {
                reason: Some(reason_for(strategy, player, outcome, round, &coding.shown_move(right))),
                situation: format!(
                    "as player {player}, after a {outcome} with {} against {}",
                    round.own, round.theirs
                ),
                features: features_after(player, outcome, round),
                is_impossible,
                ..Case::call(name, coding.strategy_arguments(player, outcome, round), Some(expected))
            });
        }
    }
    cases
}

/// It gives only the facts that the rule depends on.
fn reason_for(strategy: &Requirement, player: u8, outcome: Outcome, last: Round, answer: &str) -> String {
    let Some(word) = strategy.word_after(player, outcome) else {
        return format!(
            "In the last round you threw {} against {}, so it should return {answer}",
            last.own, last.theirs
        );
    };
    let mut facts = Vec::new();
    if Outcome::ALL.iter().any(|&other| strategy.word_after(player, other) != Some(word)) {
        facts.push(match outcome {
            Outcome::Win => "you won that round".into(),
            Outcome::Tie => "that round was a tie".into(),
            Outcome::Loss => "you lost that round".into(),
        });
    }
    match word {
        Word::Stick | Word::Up | Word::Down => facts.push(format!("you threw {}", last.own)),
        Word::Copy | Word::Beat | Word::Yield => facts.push(format!("your opponent threw {}", last.theirs)),
        Word::Throw(_) | Word::Random => {}
    }
    let what =
        if matches!(word, Word::Throw(_)) { answer.into() } else { format!("{}, {answer}", word.meaning()) };
    let facts = facts.join(" and ");
    match facts.split_at_checked(1) {
        Some((first, rest)) => format!("{}{rest}, so it should return {what}", first.to_uppercase()),
        None => format!("It should always return {what}"),
    }
}

fn features_after(player: u8, outcome: Outcome, round: Round) -> Vec<String> {
    let mut features = vec![format!("follows a {outcome}"), format!("comes as player {player}")];
    if outcome != Outcome::Tie {
        let winner = if outcome == Outcome::Win { player } else { 3 - player };
        features
            .extend([format!("follows a round that player {winner} won"), "follows a win or a loss".into()]);
    }
    if outcome != Outcome::Loss {
        features.push("follows a win or a tie".into());
    }
    features.extend([format!("follows your own {}", round.own), format!("follows their {}", round.theirs)]);
    if round.outcome() != outcome {
        features.push("is on a round that cannot happen".into());
    }
    features
}

fn scoring(name: &str, round: Round, coding: &Coding) -> Case {
    let (first, second, result) = (round.own, round.theirs, coding.of_result(1, round.outcome()));
    let mut features: Vec<String> = match round.outcome() {
        Outcome::Tie => vec!["is a tie".into()],
        Outcome::Win => vec!["is a round that player 1 wins".into(), "is a round with a winner".into()],
        Outcome::Loss => vec!["is a round that player 2 wins".into(), "is a round with a winner".into()],
    };
    features.extend([
        meeting(round),
        format!("has {first} for player 1"),
        format!("has {second} for player 2"),
    ]);
    let reason = match round.outcome() {
        Outcome::Tie => format!("Both players threw {first}, so it should return {result} for a tie"),
        Outcome::Win => format!("Player 1's {first} beats {second}, so it should return {result}"),
        Outcome::Loss => format!("Player 2's {second} beats {first}, so it should return {result}"),
    };
    let arguments = [first, second].map(|thrown| coding.of_move(thrown).clone());
    Case {
        reason: Some(reason),
        situation: format!("{first} against {second}"),
        features,
        ..Case::call(name, arguments.into(), Some(Expected::Returns(result.clone())))
    }
}

/// Describes the two moves of a round, without saying which player threw which.
fn meeting(round: Round) -> String {
    let mut moves = [round.own, round.theirs];
    moves.order_by_key(|throw| throw.index());
    format!("has {} meeting {}", moves[0], moves[1])
}

/// `moves` are player 1's three and then player 2's.
fn game(moves: &[String], verdict: Verdict) -> Case {
    let input = format!("{}\n{}\n", moves[..3].join(" "), moves[3..].join(" "));
    Case::new(Question::Run(input), Some(Expected::Prints(verdict.to_string())))
}

fn valid_game(code: usize, coding: &Coding) -> Case {
    let rounds = [code / 81, code / 9 % 9, code % 9].map(|round| Round::all()[round]);
    let verdict = Game::new(rounds.into()).verdict();
    let count = |outcome| rounds.iter().filter(|round| round.outcome() == outcome).count();
    let (wins, losses) = (count(Outcome::Win), count(Outcome::Loss));
    let mut features: Vec<String> = match verdict {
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
    let moves = [rounds.map(|round| round.own), rounds.map(|round| round.theirs)].concat();
    let thrown = Move::ALL.into_iter().filter(|throw| moves.contains(throw));
    features.extend(thrown.map(|throw| format!("has {throw} in it")));
    Case {
        situation: format!("player 1 takes {wins} of the rounds and player 2 takes {losses}"),
        features,
        ..game(&Vec::from_iter(moves.iter().map(|&throw| coding.of_move(throw).plain())), verdict)
    }
}

fn invalid_games(coding: &Coding) -> Vec<Case> {
    use Move::{Paper, Rock, Scissors};
    /// Two for each position. They lie before, between and after R, P and S, so no short list or range covers them.
    const WRONG: &str = "XQATZO7M?BY#";
    let games = [[Scissors, Paper, Rock, Rock, Rock, Scissors], [Rock, Rock, Rock, Paper, Paper, Paper]];
    let mut cases = Vec::new();
    for (number, wrong) in WRONG.chars().enumerate() {
        let position = number / 2;
        let (player, round) = (position / 3 + 1, position % 3 + 1);
        let mut moves = games[number % 2].map(|throw| coding.of_move(throw).plain());
        if coding.moves.iter().any(|one| one.plain() == wrong.to_string()) {
            continue;
        }
        moves[position] = wrong.into();
        let mut features = vec![
            format!("has the wrong letter among player {player}'s moves"),
            format!("has the wrong letter in round {round}"),
        ];
        features.extend((round > 1).then(|| "has the wrong letter after round 1".into()));
        features.extend((!wrong.is_alphabetic()).then(|| "has a character that is no letter".into()));
        cases.push(Case {
            situation: format!("player {player} throws {wrong} in round {round}"),
            features,
            may_exit_with_error: true,
            ..game(&moves, Verdict::Invalid)
        });
    }
    cases
}
