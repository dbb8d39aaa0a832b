//! Reads files within a limit, and decodes the encodings that people use.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::text::with_plain_line_ends;

use crate::inputs;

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
    with_plain_line_ends(to_utf8(bytes))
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
}
