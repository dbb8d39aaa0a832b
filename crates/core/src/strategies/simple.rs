//! Strategies that one line describes.

use super::arguments::OPEN;
use super::{Builtin, Factory, classic};
use crate::error::Result;
use crate::game::Move;
use crate::machine::{Action, Machine, Mix, RuleTable, Word};

pub const ROCK: Builtin = Builtin::new("rock", "Always throws rock", &[], |_| always(Mix::pure(Move::Rock)));
pub const PAPER: Builtin =
    Builtin::new("paper", "Always throws paper", &[], |_| always(Mix::pure(Move::Paper)));
pub const SCISSORS: Builtin =
    Builtin::new("scissors", "Always throws scissors", &[], |_| always(Mix::pure(Move::Scissors)));
pub const RANDOM: Builtin =
    Builtin::new("random", "Throws at random, so on average it neither wins nor loses", &[], |_| {
        always(Mix::uniform())
    });

pub const COPY: Builtin = Builtin::new("copy", "Throws its opponent's last move", &[OPEN], |arguments| {
    classic::factory(arguments, |_| Word::Copy)
});

pub const BEAT_LAST: Builtin =
    Builtin::new("beat-last", "Throws the move that beats its opponent's last move", &[OPEN], |arguments| {
        classic::factory(arguments, |_| Word::Beat)
    });

pub const NEVER_REPEAT: Builtin = Builtin::new(
    "never-repeat",
    "Throws at random, but never the same move twice in a row",
    &[OPEN],
    |arguments| {
        let switch =
            Action::weighted(&[(Word::Up, 1.0), (Word::Down, 1.0)]).expect("the weights are positive");
        Ok(Factory::Machine(RuleTable::by_outcome(arguments.open()?, |_| switch).machine()))
    },
);

fn always(play: Mix) -> Result<Factory> {
    Ok(Factory::Machine(Machine::constant(play)))
}
