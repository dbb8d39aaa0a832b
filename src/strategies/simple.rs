//! Strategies that one line describes.

use super::arguments::OPEN;
use super::{Builtin, Factory, classic};
use crate::error::Result;
use crate::game::Move;
use crate::machine::{Action, Machine, Mix, RuleTable, Word};

pub const ROCK: Builtin = Builtin::new("rock", "Always rock", &[], |_| always(Mix::pure(Move::Rock)));
pub const PAPER: Builtin = Builtin::new("paper", "Always paper", &[], |_| always(Mix::pure(Move::Paper)));
pub const SCISSORS: Builtin =
    Builtin::new("scissors", "Always scissors", &[], |_| always(Mix::pure(Move::Scissors)));
pub const RANDOM: Builtin =
    Builtin::new("random", "Uniformly random: expects 0 against anyone", &[], |_| always(Mix::uniform()));

pub const COPY: Builtin = Builtin::new("copy", "Throws their last move", &[OPEN], |arguments| {
    classic::factory(arguments, |_| Word::Copy)
});

pub const BEAT_LAST: Builtin =
    Builtin::new("beat-last", "Throws what beats their last move", &[OPEN], |arguments| {
        classic::factory(arguments, |_| Word::Beat)
    });

pub const NEVER_REPEAT: Builtin =
    Builtin::new("never-repeat", "Either move that it did not just throw", &[OPEN], |arguments| {
        let switch =
            Action::weighted(&[(Word::Up, 1.0), (Word::Down, 1.0)]).expect("the weights are positive");
        Ok(Factory::Machine(RuleTable::by_outcome(arguments.open()?, |_| switch).machine()))
    });

fn always(play: Mix) -> Result<Factory> {
    Ok(Factory::Machine(Machine::constant(play)))
}
