//! Strategy files.

mod mistake;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use super::Machine;
use crate::error::Result;
use crate::{limits, text};

impl Machine {
    /// Reads the text of a strategy file, in either form.
    pub fn from_toml(text: &str) -> Result<Machine> {
        parse(&text::decode(text.as_bytes()), "strategy")
    }

    /// The text of a strategy file that plays as this machine does.
    ///
    /// ```
    /// let rules = rps_lab::Player::parse("cycle:open=R")?.machine()?.to_toml();
    /// assert_eq!(rules, "open = \"rock\"\n\n[after]\nwin = \"up\"\ntie = \"up\"\nloss = \"up\"\n");
    /// # Ok::<(), rps_lab::Error>(())
    /// ```
    pub fn to_toml(&self) -> String {
        self.to_toml_under(0.0)
    }

    /// The same, keeping what it does after a slip.
    pub(crate) fn to_toml_under(&self, noise: f64) -> String {
        write::file(self, noise)
    }

    pub(crate) fn from_file(path: &Path) -> Result<Machine> {
        let bytes = text::read_file(path, limits::SOURCE_BYTES)?;
        parse(&text::decode(&bytes), &path.display().to_string())
    }
}

fn parse(source: &str, origin: &str) -> Result<Machine> {
    text::check_no_nul(source).map_err(|error| error.at(origin))?;
    // Word processors and web pages swap these in unasked.
    let plain = |c| match c {
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '\n' | '\t' => c,
        _ if text::is_blank(c) => ' ',
        _ => c,
    };
    let source: String = source.chars().map(plain).collect();
    read::machine(&source).map_err(|mistake| mistake.shown_in(&source, origin))
}
