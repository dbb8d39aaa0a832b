//! Puts text into messages: counts, lists and suggestions, and a user's own words made safe to show.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

pub const HOLDS_NUL: &str =
    "the text contains a NUL character; if this is UTF-16 with no byte-order mark, save it as UTF-8";

/// Refuses text that is full of NULs, as UTF-16 with no byte-order mark is once it has been decoded.
pub fn check_no_nul(text: &str) -> Result<()> {
    if text.chars().take(4).any(|c| c == '\0') { Err(Error::input(HOLDS_NUL)) } else { Ok(()) }
}

/// Ends every line with `\n` alone.
pub fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Whether a character shows as a gap or as nothing.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

/// Escapes control characters, so that text from a user or a bot cannot send commands to a terminal.
///
/// ```
/// assert_eq!(rps_lab::report::printable("\x1b[31mred"), r"\u{1b}[31mred");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of `text`, printable, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(text),
    }
}

/// " Did you mean `x`?" for the known word nearest to `word`, or nothing when none is near.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = excerpt(word).to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::damerau_levenshtein(&word, &candidate);
        if word.len() >= 4 && candidate.starts_with(&word) { edits.min(1) } else { edits }
    };
    known
        .into_iter()
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(edits, _)| edits <= word.len().div_ceil(3).min(3) && edits < word.len())
        .min_by_key(|&(edits, _)| edits)
        .map_or(String::new(), |(_, nearest)| format!(" Did you mean `{nearest}`?"))
}

/// The start of the SHA-256 of `bytes`, in hex.
pub fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    short_hex(Sha256::new_with_prefix(bytes))
}

pub fn short_hex(digest: Sha256) -> String {
    digest.finalize()[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// 1234567 as "1,234,567".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 round", "1,000 rounds", "2 matches".
pub fn counted(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
}

/// "a", "a and b", "a, b and c"; a long list ends with "and 7 more".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const LONGEST: usize = 12;
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => (*only).into(),
        _ if items.len() > LONGEST => {
            format!("{} and {} more", items[..LONGEST].join(", "), items.len() - LONGEST)
        }
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

/// For a CSV cell. A leading apostrophe keeps a spreadsheet from running the text as a formula.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(suggestion("papr", ["rock", "paper"]), " Did you mean `paper`?");
        assert_eq!(suggestion("lizard", ["rock", "paper"]), "");
    }

    #[test]
    fn numbers_and_lists_read_as_english() {
        assert_eq!(counted(1_002_003, "match"), "1,002,003 matches");
        assert_eq!(counted(1, "round"), "1 round");
        assert_eq!(listed(&["a", "b", "c"]), "a, b and c");
    }
}
