//! `sequence`: fixed moves, over and over.

use super::arguments::Arguments;
use super::{Builtin, Factory, Parameter};
use crate::error::{Error, Result};
use crate::game::Move;
use crate::limits;
use crate::machine::Machine;
use crate::text::excerpt;

const PARAMETERS: &[Parameter] = &[Parameter::new("moves", "RRPS", "the moves, as in sequence:RRPS")];

pub const ENTRY: Builtin =
    Builtin::new("sequence", "Throws the same few moves over and over", PARAMETERS, factory);

fn factory(arguments: &Arguments) -> Result<Factory> {
    let mut moves = Vec::new();
    let mut rest = arguments.text("moves");
    while !rest.is_empty() {
        if Move::starts_ambiguously(rest) {
            return Err(Error::input(format!(
                "`{}` may start with a misspelt move; use R, P and S",
                excerpt(rest)
            )));
        }
        let (thrown, length) = Move::from_prefix(rest).ok_or_else(|| {
            Error::input(format!("`{}` does not start with a move; use R, P and S", excerpt(rest)))
        })?;
        moves.push(thrown);
        rest = rest[length..].trim_start();
    }
    limits::check("the number of moves", moves.len() as u64, limits::STATES as u64)?;
    Ok(Factory::Machine(Machine::sequence(&moves)))
}
