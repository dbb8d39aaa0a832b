//! What functions take and return.

use std::fmt;

use rps_lab_core::game::{Move, Outcome, Round};
use rps_lab_core::text::excerpt;
use serde::{Deserialize, Serialize};

/// An argument or a result.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Integer(i64),
    Boolean(bool),
    Text(String),
}

/// The type that a compiled language needs for some values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Integer,
    /// An integer that needs more than 32 bits.
    WideInteger,
    Boolean,
    Text,
    /// Text of one character, which also fits a `char`.
    Letter,
}

/// How an exercise writes moves and results.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Coding {
    /// Rock, paper and scissors.
    pub moves: [Value; 3],
    /// A tie, a win for player 1, and a win for player 2.
    pub results: [Value; 3],
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Value::Integer(number) if i32::try_from(*number).is_ok() => Kind::Integer,
            Value::Integer(_) => Kind::WideInteger,
            Value::Boolean(_) => Kind::Boolean,
            Value::Text(text) if text.len() == 1 => Kind::Letter,
            Value::Text(_) => Kind::Text,
        }
    }

    /// The value without quotes, as a program would print it or read it.
    pub fn plain(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// The value as C and C++ convert it where one like `wanted` is needed. There, a truth and a `char` are numbers.
    pub(crate) fn converted_as_in_c(self, wanted: &Value) -> Self {
        match (self, wanted.kind()) {
            (Value::Integer(number), Kind::Boolean) if !Self::is_arbitrary(number) => {
                Value::Boolean(number != 0)
            }
            (Value::Integer(code @ 65..=122), Kind::Letter) => Value::Text(char::from(code as u8).into()),
            (Value::Boolean(truth), Kind::Integer) => Value::Integer(truth.into()),
            (value, _) => value,
        }
    }

    /// Whether this is what a variable holds in C or C++ if it was never set. GCC fills such a variable with one byte,
    /// and Clang with another.
    pub fn is_arbitrary(number: i64) -> bool {
        [0xfe_u8, 0xaa].into_iter().any(|byte| {
            let (short, int) = ([byte; 2], [byte; 4]);
            let patterns = [
                i16::from_ne_bytes(short).into(),
                i32::from_ne_bytes(int).into(),
                u32::from_ne_bytes(int).into(),
                i64::from_ne_bytes([byte; 8]),
            ];
            patterns.contains(&number)
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(number) => number.fmt(f),
            Value::Boolean(truth) => truth.fmt(f),
            Value::Text(text) => write!(f, "\"{}\"", excerpt(text)),
        }
    }
}

impl Kind {
    /// The one kind that holds all of `values`, if there is one.
    pub fn of_all<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Self> {
        let mut kinds = values.into_iter().map(Value::kind);
        let first = kinds.next()?;
        kinds.try_fold(first, |known, kind| match (known, kind) {
            _ if known == kind => Some(known),
            (Kind::Integer | Kind::WideInteger, Kind::Integer | Kind::WideInteger) => Some(Kind::WideInteger),
            (Kind::Text | Kind::Letter, Kind::Text | Kind::Letter) => Some(Kind::Text),
            _ => None,
        })
    }

    pub fn is_text(self) -> bool {
        matches!(self, Kind::Text | Kind::Letter)
    }
}

impl Default for Coding {
    fn default() -> Self {
        Self { moves: [1, 2, 3].map(Value::Integer), results: [0, 1, 2].map(Value::Integer) }
    }
}

impl Coding {
    pub fn of_move(&self, thrown: Move) -> &Value {
        &self.moves[thrown.index()]
    }

    pub fn move_of(&self, value: &Value) -> Option<Move> {
        Move::ALL.into_iter().find(|&thrown| self.of_move(thrown) == value)
    }

    /// The result of a round that had this `outcome` for `player`, who is 1 or 2.
    pub fn of_result(&self, player: u8, outcome: Outcome) -> &Value {
        &self.results[usize::from(match outcome {
            Outcome::Tie => 0,
            Outcome::Win => player,
            Outcome::Loss => 3 - player,
        })]
    }

    /// A strategy's arguments after the round `last`. In a real round, `outcome` follows from the moves.
    pub fn strategy_arguments(&self, player: u8, outcome: Outcome, last: Round) -> Vec<Value> {
        let others = [self.of_result(player, outcome), self.of_move(last.own), self.of_move(last.theirs)];
        [Value::Integer(player.into())].into_iter().chain(others.map(Value::clone)).collect()
    }

    /// A move as in `2 (paper)`, or just `"paper"` where the value speaks for itself.
    pub fn shown_move(&self, thrown: Move) -> String {
        let value = self.of_move(thrown);
        if value.plain().eq_ignore_ascii_case(thrown.word()) {
            value.to_string()
        } else {
            format!("{value} ({thrown})")
        }
    }

    /// As in `1 (rock), 2 (paper) or 3 (scissors)`.
    pub fn all_moves(&self) -> String {
        let [rock, paper, scissors] = Move::ALL.map(|thrown| self.shown_move(thrown));
        format!("{rock}, {paper} or {scissors}")
    }
}
