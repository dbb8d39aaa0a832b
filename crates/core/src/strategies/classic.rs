//! The three strategies of Michigan State's CSE 232, project 3. `assignment` plays these same rules.

use super::arguments::{Arguments, OPEN};
use super::{Builtin, Factory};
use crate::error::Result;
use crate::game::Outcome;
use crate::machine::{RuleTable, Word};

/// What a classic strategy throws after each outcome.
pub type Rule = fn(Outcome) -> Word;

/// The three, in the exercise's order.
pub const ALL: [(&str, Rule); 3] =
    [(CYCLE.name, cycle), (STICK_OR_SWITCH.name, stick_or_switch), (STICK_OR_WIN.name, stick_or_win)];

pub fn cycle(_: Outcome) -> Word {
    Word::Up
}

pub fn stick_or_switch(outcome: Outcome) -> Word {
    if outcome == Outcome::Loss { Word::Copy } else { Word::Stick }
}

pub fn stick_or_win(outcome: Outcome) -> Word {
    if outcome == Outcome::Loss { Word::Beat } else { Word::Stick }
}

pub(super) const CYCLE: Builtin =
    Builtin::new("cycle", "Throws rock, paper, scissors, in that order", &[OPEN], |arguments| {
        factory(arguments, cycle)
    })
    .also_called(&["strategy1"]);

pub(super) const STICK_OR_SWITCH: Builtin = Builtin::new(
    "stick-or-switch",
    "Keeps its move until it loses, and then copies the move that beat it",
    &[OPEN],
    |arguments| factory(arguments, stick_or_switch),
)
.also_called(&["strategy2"]);

pub(super) const STICK_OR_WIN: Builtin = Builtin::new(
    "stick-or-win",
    "Keeps its move until it loses, and then throws what would have won",
    &[OPEN],
    |arguments| factory(arguments, stick_or_win),
)
.also_called(&["strategy3"]);

pub(super) fn factory(arguments: &Arguments, rule: Rule) -> Result<Factory> {
    Ok(Factory::Machine(RuleTable::by_outcome(arguments.open()?, |outcome| rule(outcome).into()).machine()))
}
