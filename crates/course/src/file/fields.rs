//! Reads single values of an exercise file.

use rps_lab_bots::calls::{Kind, Value};
use rps_lab_core::limits;
use rps_lab_core::machine::mistake::{Parsed, Value as Field, at};
use time::Duration;
use toml::de::DeValue;
use toml_datetime::Offset;

use crate::late::{Due, moment};

/// `main`, and the keywords of our languages that someone might choose as a name.
const RESERVED: &str = "main and assert auto bool break case catch char class const continue def default del delete do \
    double else enum final float for from function global goto if import in int is lambda let long new not or pass \
    private public raise return short static switch this throw try var void while with yield";

pub fn text<'a>(field: &'a Field) -> Parsed<&'a str> {
    field.get_ref().as_str().ok_or_else(|| at(field, "expected text in quotes"))
}

pub fn switch(field: Option<&Field>, default: bool) -> Parsed<bool> {
    let Some(field) = field else { return Ok(default) };
    field.get_ref().as_bool().ok_or_else(|| at(field, "expected true or false, without quotes"))
}

pub fn list<'a>(field: &'a Field, example: &str) -> Parsed<&'a [Field<'a>]> {
    match field.get_ref().as_array() {
        Some(items) => Ok(items),
        None => Err(at(field, format!("expected a list, such as {example}"))),
    }
}

fn integer(field: &Field) -> Option<i64> {
    field.get_ref().as_integer().and_then(|whole| i64::from_str_radix(whole.as_str(), whole.radix()).ok())
}

pub fn number(field: &Field) -> Parsed<f64> {
    let number = match field.get_ref() {
        DeValue::Float(decimal) => decimal.as_str().parse().ok(),
        _ => integer(field).map(|whole| whole as f64),
    };
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| at(field, "expected a number, without quotes"))
}

pub fn percentage(field: &Field) -> Parsed<f64> {
    let number = field.get_ref().as_str().and_then(|text| text.trim().strip_suffix('%'));
    let percent = number.and_then(|number| number.trim().replace(',', ".").parse().ok());
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or_else(|| at(field, "expected a percentage from 0 to 100 in quotes, such as \"10%\""))
}

/// A date with no time lasts until the end of its day.
pub fn due_date(field: &Field) -> Parsed<Due> {
    let read = || {
        let written = field.get_ref().as_datetime()?;
        let date = written.date?;
        let clock =
            written.time.map_or([23, 59, 59], |time| [time.hour, time.minute, time.second.unwrap_or(0)]);
        let [hour, minute, second] = clock.map(u32::from);
        let time = moment([date.year.into(), date.month.into(), date.day.into(), hour, minute, second])?;
        let utc_offset = written.offset.map(|offset| match offset {
            Offset::Z => Duration::ZERO,
            Offset::Custom { minutes } => Duration::minutes(minutes.into()),
        });
        Some(Due { time, utc_offset })
    };
    read().ok_or_else(|| at(field, "expected a date and a time without quotes, such as 2027-02-06T23:59:00"))
}

/// Text that a program gets or gives.
pub fn case_text(field: &Field) -> Parsed<String> {
    match text(field)? {
        long if long.len() > limits::CASE_TEXT_BYTES => {
            Err(at(field, format!("this text can have at most {} bytes", limits::CASE_TEXT_BYTES)))
        }
        text if text.contains('\0') => Err(at(field, "this text cannot hold a NUL character")),
        text => Ok(text.into()),
    }
}

pub fn value(field: &Field) -> Parsed<Value> {
    match (field.get_ref(), integer(field)) {
        (DeValue::String(_), _) => case_text(field).map(Value::Text),
        (DeValue::Boolean(truth), _) => Ok(Value::Boolean(*truth)),
        (_, Some(whole)) => Ok(Value::Integer(whole)),
        _ => Err(at(field, "a value is a whole number, text in quotes, true or false")),
    }
}

pub fn values(field: &Field) -> Parsed<Vec<Value>> {
    list(field, "[\"rock\", \"paper\"]")?.iter().map(value).collect()
}

/// The three values of `moves` or of `results`.
pub fn three_values(field: &Field) -> Parsed<[Value; 3]> {
    match <[Value; 3]>::try_from(values(field)?) {
        Ok(all @ [_, _, _]) if Kind::of_all(&all).is_none() => {
            Err(at(field, "the three values must be of one type"))
        }
        Ok([a, b, c]) if a != b && b != c && a != c => Ok([a, b, c]),
        _ => Err(at(
            field,
            "expected three different values. For more gestures, give each part its `arguments` or `cases`",
        )),
    }
}

/// A name that is valid in each language. That of a method has its class's before it.
pub fn identifier(field: &Field, may_be_method: bool) -> Parsed<String> {
    let name = text(field)?;
    let words = Vec::from_iter(name.splitn(1 + usize::from(may_be_method), '.'));
    let is_plain = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    if !words.iter().all(is_plain) || name.len() > 100 {
        return Err(at(field, "a name is a letter, and then up to 99 letters, digits or underscores"));
    }
    match words.iter().find(|word| RESERVED.split(' ').any(|reserved| reserved == **word)) {
        Some(word) => Err(at(
            field,
            format!(
                "`{word}` has a meaning of its own in C, C++, Java, JavaScript or Python; choose another name"
            ),
        )),
        None => Ok(name.into()),
    }
}
