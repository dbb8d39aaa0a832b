//! Three strategies and a round scorer: Michigan State's CSE 232, project 3.
//!
//! Moves are 1 rock, 2 paper and 3 scissors. A result is 0 for a tie, else the winner's number.
//! `player` and `result` alone say whether the last round was lost.
//!
//! ```
//! use rps_lab::assignment::{score_round, strategy3};
//!
//! assert_eq!(score_round(1, 2)?, 2); // paper beats rock
//! assert_eq!(strategy3(1, 2, 1, 2)?, 3); // player 1 lost to paper, so throws scissors
//! assert!(score_round(1, 4).is_err());
//! # Ok::<(), rps_lab::Error>(())
//! ```

use std::io::Read;

use rps_lab_core::error::{Error, Result};
use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::strategies::classic;
use rps_lab_core::text::excerpt;
use rps_lab_core::{limits, text};
use rps_lab_files::{decode, read_bounded};

/// *Cycle*: the move after `own`.
pub fn strategy1(player: i32, result: i32, own: i32, their: i32) -> Result<i32> {
    next_move(classic::cycle, player, result, own, their)
}

/// *Stick or switch*: `own` after a win or a tie, else `their`.
pub fn strategy2(player: i32, result: i32, own: i32, their: i32) -> Result<i32> {
    next_move(classic::stick_or_switch, player, result, own, their)
}

/// *Stick or win*: `own` after a win or a tie, else what beats `their`.
pub fn strategy3(player: i32, result: i32, own: i32, their: i32) -> Result<i32> {
    next_move(classic::stick_or_win, player, result, own, their)
}

/// 0 for a tie, else the number of the player who won.
pub fn score_round(move1: i32, move2: i32) -> Result<i32> {
    Ok(match to_move("move1", move1)?.against(to_move("move2", move2)?) {
        Outcome::Tie => 0,
        Outcome::Win => 1,
        Outcome::Loss => 2,
    })
}

/// The exercise's whole program: reads a case number, 1 to 4, and that function's arguments.
pub fn answer(input: impl Read) -> Result<i32> {
    let bytes = read_bounded(input, limits::SOURCE_BYTES)
        .map_err(|cause| Error::system(format!("cannot read the input: {cause}")))?;
    let decoded = decode(&bytes);
    let mut words = decoded.split(text::is_blank).filter(|word| !word.is_empty());
    let mut next = |name: &str| {
        let word = words.next().ok_or_else(|| Error::input(format!("`{name}` is missing; {FORMS}")))?;
        word.parse().map_err(|_| {
            Error::input(format!("`{name}` must be a small whole number, not `{}`", excerpt(word)))
        })
    };
    let found = match next("case")? {
        case @ 1..=3 => {
            let strategy = [strategy1, strategy2, strategy3][case as usize - 1];
            strategy(next("player")?, next("result")?, next("own")?, next("their")?)?
        }
        4 => score_round(next("move1")?, next("move2")?)?,
        case => return Err(out_of_range("case", case, "1, 2 or 3 (a strategy) or 4 (score_round)")),
    };
    match words.next() {
        Some(extra) => Err(Error::input(format!("`{}` is one value too many; {FORMS}", excerpt(extra)))),
        None => Ok(found),
    }
}

const FORMS: &str =
    "the input is a case from 1 to 3 and four values, as in `2 1 2 1 2`, or 4 and two moves, as in `4 1 2`";

fn next_move(rule: classic::Rule, player: i32, result: i32, own: i32, their: i32) -> Result<i32> {
    if !(1..=2).contains(&player) {
        return Err(out_of_range("player", player, "1 or 2"));
    }
    let outcome = match result {
        0 => Outcome::Tie,
        1 | 2 if result == player => Outcome::Win,
        1 | 2 => Outcome::Loss,
        _ => return Err(out_of_range("result", result, "0 (a tie), 1 or 2 (the winner)")),
    };
    let last = Round::new(to_move("own", own)?, to_move("their", their)?);
    Ok(rule(outcome).after(last).pick(0).index() as i32 + 1)
}

fn to_move(name: &str, number: i32) -> Result<Move> {
    match number {
        1..=3 => Ok(Move::ALL[number as usize - 1]),
        _ => Err(out_of_range(name, number, "1 (rock), 2 (paper) or 3 (scissors)")),
    }
}

fn out_of_range(name: &str, value: i32, allowed: &str) -> Error {
    Error::input(format!("`{name}` must be {allowed}, not {value}"))
}
