//! When two cells hold the same value. Filters, groups and the names of games and players all follow this rule.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// A text that is equal for all spellings of one value.
///
/// Letter case, Unicode's two forms of a letter such as é, and no-break spaces make no difference. Nor does the
/// `.0` that spreadsheets and pandas add to whole numbers. Nothing is read as a number, since ids such as `007`,
/// `12e34` or one of 18 digits would then be confused with others.
pub fn key(value: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase() && byte != b'.' && byte != b',';
    if value.bytes().all(is_plain) {
        return value.into();
    }
    let lower = String::from_iter(value.to_lowercase().replace('\u{a0}', " ").nfc());
    // The cells of joined columns have a `+` between them.
    Vec::from_iter(lower.split('+').map(without_zero_fraction)).join("+").into()
}

fn without_zero_fraction(text: &str) -> &str {
    let Some((whole, fraction)) = text.split_once(['.', ',']) else { return text };
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    // In `1.000` the point may be a separator of thousands.
    let is_zero = fraction.bytes().all(|byte| byte == b'0') && fraction != "000";
    if is_number && is_zero { whole } else { text }
}

/// Whether `spelling` is shown in preference to `other`. The rule does not depend on which came first, so the
/// order of the rows changes nothing.
pub fn is_preferred(spelling: &str, other: &str) -> bool {
    (spelling.len(), spelling) < (other.len(), other)
}

/// Gives all the `names` that have the same value the same spelling.
pub fn unify<'a, Name>(names: impl Iterator<Item = &'a mut Name>)
where
    Name: AsRef<str> + Clone + 'a,
{
    let mut by_value = HashMap::<String, Vec<&mut Name>>::new();
    for name in names {
        by_value.entry(key((*name).as_ref()).into_owned()).or_default().push(name);
    }
    for same in by_value.into_values() {
        let mut shown: &Name = same[0];
        for name in &same {
            if is_preferred((**name).as_ref(), shown.as_ref()) {
                shown = name;
            }
        }
        let shown = shown.clone();
        same.into_iter().for_each(|name| name.clone_from(&shown));
    }
}

#[cfg(test)]
mod tests {
    use super::key;

    #[test]
    fn spellings_of_one_value_are_equal_and_ids_are_not() {
        for [a, b] in [
            ["Paid", "paid"],
            ["CAF\u{c9}", "cafe\u{301}"],
            ["1", "1.0"],
            ["-1", "-1,00"],
            ["1+2", "1.0+2.0"],
            ["Ana Li", "Ana\u{a0}Li"],
            ["123456789012345678", "123456789012345678.0"],
        ] {
            assert_eq!(key(a), key(b));
        }
        for [a, b] in [
            ["123456789012345678", "123456789012345679"],
            ["12e34", "56e78"],
            ["1e3", "1000"],
            ["007", "7"],
            ["1.1", "1.10"],
            ["1.000", "1"],
            ["v1.0", "v1"],
        ] {
            assert_ne!(key(a), key(b));
        }
    }
}
