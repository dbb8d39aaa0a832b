//! From TOML to a machine.

use std::collections::HashMap;

use toml::de::{DeTable, DeValue};

use super::mistake::{Mistake, Parsed, Value, at, fields};
use crate::limits;
use crate::machine::description::Labels;
use crate::machine::{Action, Condition, Machine, Mix, RuleTable, State, Word, cover};
use crate::sort::Sort;
use crate::text::{excerpt, listed, suggestion};

pub fn machine(source: &str) -> Parsed<(Machine, Labels)> {
    let document = DeTable::parse(source).map_err(|error| Mistake {
        span: error.span().unwrap_or(0..0),
        message: format!("{}. A line of a strategy file looks like: win = \"stick\"", error.message().trim()),
    })?;
    match fields(document.get_ref(), ["open", "after", "start", "states"])? {
        [open, Some(after), None, None] => rules(open, after),
        [None, None, start, Some(states)] => state_machine(start, states),
        [_, None, _, None] => {
            Err(at(&document, "a strategy file needs an [after] table of rules, or [states.NAME] tables"))
        }
        [Some(stray), None, _, _] | [_, Some(_), Some(stray), _] | [_, Some(_), _, Some(stray)] => {
            Err(at(stray, "use either `open` with [after], or `start` with [states], but not both forms"))
        }
    }
}

fn table<'a>(value: &'a Value<'a>, example: &str) -> Parsed<&'a DeTable<'a>> {
    value.get_ref().as_table().ok_or_else(|| at(value, format!("expected a table, such as {example}")))
}

fn by_condition<'a, T>(
    table: &'a DeTable<'a>,
    read: impl Fn(&'a Value<'a>) -> Parsed<T>,
) -> Parsed<Vec<(Condition, T)>> {
    let mut entries: Vec<(Condition, T)> = Vec::new();
    for (key, value) in table {
        if key.get_ref().eq_ignore_ascii_case("open") {
            return Err(at(
                key,
                "`open` is not a condition; in a file of rules it goes above the [after] line",
            ));
        }
        let condition = Condition::parse(key.get_ref()).map_err(|message| at(key, message))?;
        if entries.iter().any(|entry| entry.0 == condition) {
            return Err(at(key, format!("`{condition}` is given twice; remove one")));
        }
        entries.push((condition, read(value)?));
    }
    Ok(entries)
}

fn action(value: &Value, allowed: &[Word]) -> Parsed<Action> {
    match value.get_ref() {
        DeValue::String(text) => {
            Word::parse(text, allowed).map(Action::from).map_err(|message| at(value, message))
        }
        DeValue::Table(weights) => {
            let mut choices: Vec<(Word, f64)> = Vec::new();
            for (key, amount) in weights {
                let word = Word::parse(key.get_ref(), allowed).map_err(|message| at(key, message))?;
                if choices.iter().any(|choice| choice.0 == word) {
                    return Err(at(key, format!("`{}` is given twice; remove one", word.name())));
                }
                choices.push((word, weight(amount)?));
            }
            Action::weighted(&choices).ok_or_else(|| at(value, "at least one weight must be above 0"))
        }
        _ => {
            let words: Vec<&str> = allowed.iter().map(|word| word.name()).collect();
            let message = "expected a move in quotes, or weights such as { rock = 2, paper = 1 }";
            Err(at(value, format!("{message}. Allowed here: {}", words.join(", "))))
        }
    }
}

fn weight(value: &Value) -> Parsed<f64> {
    let number = match value.get_ref() {
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
        DeValue::Float(decimal) => decimal.as_str().parse().ok(),
        _ => None,
    };
    let usable = number.filter(|weight: &f64| weight.is_finite() && *weight >= 0.0);
    usable.ok_or_else(|| at(value, "a weight must be a number, 0 or more, such as 2 or 0.25"))
}

fn rules(open: Option<&Value>, after: &Value) -> Parsed<(Machine, Labels)> {
    let open = open.map_or(Ok(Mix::uniform()), |open| action(open, Word::ABSOLUTE).map(Action::absolute))?;
    let entries = by_condition(table(after, "[after]")?, |value| action(value, Word::ALL))?;
    let rules = RuleTable::new(open, &entries).map_err(|message| at(after, message))?;
    let word =
        |value: &Value| Ok(value.get_ref().as_str().and_then(|word| Word::parse(word, Word::ALL).ok()));
    Ok((rules.machine(), Labels::Rules(by_condition(table(after, "[after]")?, word)?)))
}

fn state_machine(start: Option<&Value>, states: &Value) -> Parsed<(Machine, Labels)> {
    let mut listing: Vec<(&str, &Value)> = table(states, "[states.calm]")?
        .iter()
        .map(|(name, state)| (name.get_ref().as_ref(), state))
        .collect();
    limits::check("the number of states", listing.len() as u64, limits::STATES as u64)
        .map_err(|error| at(states, error.to_string()))?;
    let first = match start {
        Some(start) => Names::of(&listing).index(start)?,
        None if listing.len() == 1 => 0,
        None => {
            return Err(at(
                states,
                format!("say where play starts, above this: start = \"{}\"", excerpt(listing[0].0)),
            ));
        }
    };
    listing[..=usize::from(first)].rotate_right(1);
    let names = Names::of(&listing);
    let states = listing.iter().map(|&(_, body)| state(body, &names)).collect::<Parsed<_>>()?;
    Ok((Machine::new(states), Labels::States(listing.iter().map(|entry| entry.0.into()).collect())))
}

fn state(body: &Value, names: &Names) -> Parsed<State> {
    let [play, next] = fields(table(body, "[states.calm]")?, ["play", "next"])?;
    let play = play.ok_or_else(|| at(body, "this state needs a move, such as: play = \"rock\""))?;
    let next = next.ok_or_else(|| {
        at(body, "this state needs to say what follows, such as: next = { else = \"NAME\" }")
    })?;
    Ok(State {
        play: action(play, Word::ABSOLUTE)?.absolute(),
        next: match next.get_ref() {
            DeValue::Table(table) => {
                cover(&by_condition(table, |name| names.index(name))?).map_err(|m| at(next, m))?
            }
            _ => [names.index(next)?; 9],
        },
    })
}

struct Names<'a>(HashMap<&'a str, u16>);

impl<'a> Names<'a> {
    fn of(listing: &[(&'a str, &Value)]) -> Self {
        Self(listing.iter().map(|entry| entry.0).zip(0..).collect())
    }

    fn index(&self, value: &Value) -> Parsed<u16> {
        let name = value.get_ref().as_str();
        name.and_then(|name| self.0.get(name).copied()).ok_or_else(|| {
            let mut known: Vec<String> = self.0.keys().map(|name| excerpt(name)).collect();
            known.order_by(Ord::cmp);
            let cause = name.map_or("expected the name of a state, in quotes.".into(), |name| {
                format!(
                    "there is no state `{}`.{}",
                    excerpt(name),
                    suggestion(name, known.iter().map(String::as_str))
                )
            });
            at(value, format!("{cause} Allowed here: {}", listed(&known)))
        })
    }
}
