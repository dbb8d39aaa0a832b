//! The time of an attempt, as a platform writes it in a file's name.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// How each month's name starts in English, Dutch, French, German, Italian, Portuguese and Spanish, without accents.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fev"],
    &["mar", "maa", "mrt", "mrz"],
    &["apr", "avr", "abr"],
    &["may", "mei", "mai", "mag"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "dic"],
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub enum Timestamp {
    /// It is in a language that we do not know, or its day cannot be told from its month.
    Unreadable(String),
    /// The year, month, day, hour, minute and second.
    Known([u32; 6]),
}

impl Timestamp {
    /// D2L follows the teacher's locale, and drops the colon: `Sep 9, 2026 915 PM` or `9 september 2026 21_15`.
    pub fn read(text: &str) -> Self {
        fields(text).map_or_else(|| Self::Unreadable(text.into()), Self::Known)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(text) => f.write_str(text),
            Self::Known([year, month, day, hour, minute, second]) => {
                write!(f, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        }
    }
}

/// The time zone at the end of a time in YAML, which is `Z` or as in `-07:00`.
pub fn utc_offset_minutes(time: &str) -> Option<i64> {
    if time.ends_with('Z') {
        return Some(0);
    }
    let zone =
        time.get(time.len().checked_sub("-07:00".len())?..).filter(|zone| zone.starts_with(['+', '-']))?;
    let (hours, minutes) = zone[1..].split_once(':')?;
    let offset = 60 * hours.parse::<i64>().ok()? + minutes.parse::<i64>().ok()?;
    Some(if zone.starts_with('-') { -offset } else { offset })
}

fn fields(text: &str) -> Option<[u32; 6]> {
    let is_kept = |c: &char| *c != '.' && !unicode_normalization::char::is_combining_mark(*c);
    let letters = String::from_iter(text.to_lowercase().nfd().filter(is_kept));
    let words = Vec::from_iter(letters.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let numbers =
        Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()));
    let number = |digits: &str| digits.parse::<u32>().ok();
    // The last such word, since a weekday such as the Spanish `martes` may come first.
    let named_month = words.iter().rev().find_map(|word| {
        (1..).zip(MONTHS).find(|(_, starts)| starts.iter().any(|start| word.starts_with(start)))
    });
    let (year, month, day, time) = match (named_month, numbers.as_slice()) {
        (Some((month, _)), [year, day, time @ ..]) if year.len() == 4 => (year, month, day, time),
        (Some((month, _)), [day, year, time @ ..]) => (year, month, day, time),
        (None, [year, month, day, time @ ..]) if year.len() == 4 => (year, number(month)?, day, time),
        (None, [day, month, year, time @ ..]) if number(day)? > 12 || number(day) == number(month) => {
            (year, number(month)?, day, time)
        }
        (None, [month, day, year, time @ ..]) if number(day)? > 12 => (year, number(month)?, day, time),
        _ => return None,
    };
    let (hour, minute, second) = match time {
        [together] => (number(together)? / 100, number(together)? % 100, 0),
        [hour, minute] => (number(hour)?, number(minute)?, 0),
        [hour, minute, second, ..] => (number(hour)?, number(minute)?, number(second)?),
        [] => return None,
    };
    // Spanish has `p. m.`, which is two words.
    let says = |halves: [&str; 2]| words.ends_with(&halves) || words.contains(&halves.concat().as_str());
    let hour = match (says(["a", "m"]), says(["p", "m"])) {
        (true, _) => hour % 12,
        (_, true) => hour % 12 + 12,
        _ => hour,
    };
    let fields = [number(year)?, month, number(day)?, hour, minute, second];
    (year.len() == 4 && month <= 12 && fields[2] <= 31 && hour < 24 && minute < 60).then_some(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_zone_is_read_only_where_one_is_written() {
        let times = ["2026-09-09 20:00:01.0 Z", "2026-09-09 20:00:01.0 -03:30", "2026-09-09 20:00:01"];
        assert_eq!(times.map(utc_offset_minutes), [Some(0), Some(-210), None]);
    }

    #[test]
    fn a_date_is_read_in_each_locale_and_never_guessed() {
        for (text, expected) in [
            ("Sep 9, 2026 915 PM", "2026-09-09 21:15:00"),
            ("Sep 10, 2026 1205 AM", "2026-09-10 00:05:00"),
            ("Oct 1, 2026 12_30 PM", "2026-10-01 12:30:00"),
            ("9 maart 2026 2026", "2026-03-09 20:26:00"),
            ("1 août 2026 21 h 15", "2026-08-01 21:15:00"),
            ("3 de dic. de 2026 915 p. m.", "2026-12-03 21:15:00"),
            ("2026-09-10-11-05-07", "2026-09-10 11:05:07"),
            ("13.09.2026 0805", "2026-09-13 08:05:00"),
            ("10-09-2026 0805", "10-09-2026 0805"),
            ("9 wrz 2026 2115", "9 wrz 2026 2115"),
        ] {
            assert_eq!(Timestamp::read(text).to_string(), expected);
        }
    }
}
