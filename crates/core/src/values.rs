//! The values of options, as a person types them in a flag or a program sends them in JSON.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Parses a count such as 1000000, 1_000_000 or 1e6.
#[cfg(feature = "cli")]
pub fn count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "");
    let (base, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let scaled = || base.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    scaled().ok_or("expected a whole number, such as 1000 or 1e6".into())
}

/// Parses a number such as 0.05, 5% or 1/20.
#[cfg(feature = "cli")]
pub fn fraction(text: &str) -> Result<f64, String> {
    let parts = text.strip_suffix('%').map(|percent| (percent, "100")).or(text.split_once('/'));
    let (above, below) = parts.unwrap_or((text, "1"));
    let number =
        |part: &str| part.trim().parse::<f64>().map_err(|_| "expected a number, such as 0.05, 5% or 1/20");
    // Adding 0 turns -0 into 0.
    Ok(number(above)? / number(below)? + 0.0)
}

pub fn on_or_off(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => Err("expected on or off".into()),
    }
}

/// Seconds, or a number with the unit ms, s or m.
#[cfg(feature = "cli")]
pub fn time(text: &str) -> Result<Duration, String> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("", 1.0)];
    let seconds = units
        .into_iter()
        .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale));
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a time, such as 5, 0.5, 200ms or 2m".into())
}

/// Reads a string as the flag of the same name would be read.
pub fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(value: D) -> Result<T, D::Error> {
    String::deserialize(value)?.parse().map_err(de::Error::custom)
}

pub fn from_some_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    from_text(value).map(Some)
}

/// Reads a time in seconds. A negative time becomes 0, which the run then refuses with a message that gives
/// the allowed range.
pub fn from_seconds<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    Ok(Some(Duration::try_from_secs_f64(f64::deserialize(value)?).unwrap_or_default()))
}

/// `true`, `false`, "on" or "off".
pub fn from_switch<'de, D: Deserializer<'de>>(value: D) -> Result<Option<bool>, D::Error> {
    match serde_json::Value::deserialize(value)? {
        serde_json::Value::Bool(is_on) => Ok(Some(is_on)),
        word => on_or_off(word.as_str().unwrap_or_default()).map(Some).map_err(de::Error::custom),
    }
}

/// Writes "on" or "off", as the flag takes it.
pub fn to_switch<S: Serializer>(is_on: &Option<bool>, serializer: S) -> Result<S::Ok, S::Error> {
    is_on.map(|is_on| if is_on { "on" } else { "off" }).serialize(serializer)
}

/// The parts of `list` between its commas. A comma within brackets or quotes belongs to its part, as in `[1,2],[3,4]`.
pub fn split_list(list: &str) -> Result<Vec<String>, String> {
    let (mut values, mut start, mut closers) = (Vec::new(), 0, Vec::new());
    for (at, c) in list.char_indices() {
        match (c, closers.last()) {
            (_, Some(&closer)) if c == closer => drop(closers.pop()),
            (_, Some('"' | '\'')) => {}
            ('(', _) => closers.push(')'),
            ('[', _) => closers.push(']'),
            ('{', _) => closers.push('}'),
            // An apostrophe inside a word does not start a quotation.
            ('"' | '\'', _) if !list[..at].ends_with(char::is_alphanumeric) => closers.push(c),
            (',', None) => {
                values.push(list[start..at].trim().to_owned());
                start = at + 1;
            }
            _ => {}
        }
    }
    if let Some(closer) = closers.last().filter(|_| list[start..].contains(',')) {
        return Err(format!(
            "a closing {closer} is missing, so it is unclear which commas separate the values"
        ));
    }
    values.push(list[start..].trim().to_owned());
    Ok(values)
}
