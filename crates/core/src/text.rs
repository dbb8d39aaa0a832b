//! Decodes text files in the encodings that people use, and makes text safe to show.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::inputs;

pub const HOLDS_NUL: &str =
    "the text contains a NUL character; if this is UTF-16 with no byte-order mark, save it as UTF-8";

/// Reads a whole source, but stops at `most` bytes so that an endless one cannot fill memory.
pub fn read_bounded(source: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most { Err(too_large(most)) } else { Ok(bytes) }
}

/// Refuses a file of more than `most` bytes without reading it.
pub fn check_size(file: &File, most: u64) -> io::Result<()> {
    if file.metadata()?.len() > most { Err(too_large(most)) } else { Ok(()) }
}

fn too_large(most: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MB", most >> 20))
}

pub fn read_file(path: &Path, most: u64) -> Result<Vec<u8>> {
    let read = |file: File| check_size(&file, most).and_then(|()| read_bounded(file, most));
    inputs::open(path).and_then(read).map_err(|cause| Error::file("read", path, cause))
}

/// Decodes a file as a browser would, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = to_utf8(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Refuses text that is full of NULs, as UTF-16 with no byte-order mark is once it has been decoded.
pub fn check_no_nul(text: &str) -> Result<()> {
    if text.chars().take(4).any(|c| c == '\0') { Err(Error::input(HOLDS_NUL)) } else { Ok(()) }
}

/// As [`decode`], but the line ends stay. Plain UTF-8 comes back byte for byte.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end, since a file that was cut short may stop within a character.
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Decodes a file that we wrote as UTF-8, without guessing the encoding. An editor that changes the encoding
/// adds a byte-order mark, which is respected.
pub fn decode_own(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Each line of `source` as soon as it arrives: UTF-8, or UTF-16 with a byte-order mark.
///
/// A line of several thousand bytes comes in pieces. A failure to read ends the lines.
///
/// ```
/// assert!(rps_lab::read_lines(&b"\xff\xfeR\0\n\0P\0"[..]).eq(["R", "P"]));
/// ```
pub fn read_lines(mut source: impl Read) -> impl Iterator<Item = String> {
    const CHUNK: usize = 4_096;
    let (mut decoder, mut pending, mut is_over) = (UTF_8.new_decoder(), String::new(), false);
    std::iter::from_fn(move || {
        while !is_over && !pending.contains('\n') && pending.len() < CHUNK {
            let mut bytes = [0; CHUNK];
            let length = match source.read(&mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.unwrap_or(0),
            };
            is_over = length == 0;
            pending.reserve(decoder.max_utf8_buffer_length(length)?);
            let _ = decoder.decode_to_string(&bytes[..length], &mut pending, is_over);
        }
        let end = pending.find('\n').map_or(pending.len(), |newline| newline + 1);
        pending.drain(..end).as_str().lines().next().map(String::from)
    })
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
    fn every_common_encoding_decodes_to_the_same_text() {
        let saved: [&[u8]; 6] = [
            b"R\xc2\xa0P\r\nS",
            b"\xef\xbb\xbfR\xc2\xa0P\nS",
            b"R\xa0P\rS",
            b"\xff\xfeR\0\xa0\0P\0\r\0\n\0S\0",
            b"\xfe\xff\0R\0\xa0\0P\0\n\0S",
            b"R\xc2\xa0P\nS",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), "R\u{a0}P\nS");
        }
    }

    #[test]
    fn an_endless_source_is_refused() {
        let error = read_bounded(io::repeat(0), 1 << 20).unwrap_err();
        assert!(error.to_string().contains("1 MB"));
    }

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
