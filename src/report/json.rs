//! JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Writes any result as indented JSON and a newline. It holds no timings, so equal runs give equal bytes.
pub fn write_json(result: &(impl Serialize + ?Sized), out: impl Write) -> io::Result<()> {
    let mut out = WithoutControls(BufWriter::new(out));
    serde_json::to_writer_pretty(&mut out, result)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// JSON lets DEL and the C1 controls stand unescaped, and some terminals obey them.
struct WithoutControls<W>(W);

impl<W: Write> Write for WithoutControls<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes {
            [0x7f, ..] => self.0.write_all(b"\\u007f").map(|()| 1),
            [0xc2, control @ 0x80..=0x9f, ..] => write!(self.0, "\\u{control:04x}").map(|()| 2),
            _ => {
                let plain = bytes.iter().skip(1).position(|byte| matches!(byte, 0x7f | 0xc2));
                let length = plain.map_or(bytes.len(), |position| position + 1);
                self.0.write_all(&bytes[..length]).map(|()| length)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_are_escaped_and_other_text_is_not() {
        let mut out = Vec::new();
        super::write_json("a\u{9b}\u{7f}£\u{1b}", &mut out).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "\"a\\u009b\\u007f£\\u001b\"\n");
    }
}
