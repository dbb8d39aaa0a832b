//! `biased`: random moves with unequal probabilities.

use super::arguments::Arguments;
use super::{Builtin, Factory, Parameter};
use crate::error::{Error, Result};
use crate::game::Move;
use crate::machine::{Machine, Mix};

const PARAMETERS: &[Parameter] = &[
    Parameter::new("rock", "2", "the weight of rock"),
    Parameter::new("paper", "1", "the weight of paper"),
    Parameter::new("scissors", "1", "the weight of scissors"),
];

pub const ENTRY: Builtin =
    Builtin::new("biased", "Throws at random, but some moves more often than others", PARAMETERS, factory);

fn factory(arguments: &Arguments) -> Result<Factory> {
    let [rock, paper, scissors] = Move::ALL.map(|thrown| arguments.number(thrown.word(), 0.0..=1e9));
    let play = Mix::from_weights([rock?, paper?, scissors?])
        .ok_or(Error::input("at least one weight must be above 0"))?;
    Ok(Factory::Machine(Machine::constant(play)))
}
