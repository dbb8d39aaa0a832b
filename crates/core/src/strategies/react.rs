//! `react`: the rules of a strategy file, written inline.

use super::arguments::{Arguments, OPEN};
use super::{Builtin, Factory, Parameter};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::machine::{Condition, RuleTable, Word};

const PARAMETERS: &[Parameter] = &[
    Parameter::new("win", "stick", "the move after a win; stick is your last move again"),
    Parameter::new("tie", "up", "the move after a tie; up beats your own last move"),
    Parameter::new("loss", "beat", "the move after a loss; beat beats your opponent's last move"),
    OPEN,
];

pub const ENTRY: Builtin = Builtin::new(
    "react",
    "Has one rule for after a win, one for after a tie and one for after a loss",
    PARAMETERS,
    factory,
);

/// The default rules apply only if the user gives no rules. If the user's rules miss a case, that is an
/// error.
fn factory(arguments: &Arguments) -> Result<Factory> {
    let mut keys: Vec<&str> =
        arguments.given().map(|entry| entry.0).filter(|&key| key != OPEN.name).collect();
    if keys.is_empty() {
        keys.extend(Outcome::ALL.map(Outcome::word));
    }
    let rule = |key| Ok((Condition::parse(key).map_err(Error::input)?, arguments.action(key, Word::ALL)?));
    let rules: Vec<_> = keys.into_iter().map(rule).collect::<Result<_>>()?;
    Ok(Factory::Machine(RuleTable::new(arguments.open()?, &rules).map_err(Error::input)?.machine()))
}
