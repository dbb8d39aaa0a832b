//! Strategy files.

pub mod mistake;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;

use super::Machine;
use crate::error::Result;
use crate::text;

impl Machine {
    /// Reads the text of a strategy file, which may have rules or states.
    pub fn from_toml(text: &str) -> Result<Machine> {
        Self::from_named_toml(text, "strategy")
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

    /// Like [`to_toml`](Self::to_toml). If `noise` is above 0, the text also keeps what the machine does
    /// after noise has changed one of its moves.
    pub fn to_toml_under(&self, noise: f64) -> String {
        write::file(self, noise)
    }

    /// As [`from_toml`](Self::from_toml). An error gives `name` as the place of the mistake.
    #[doc(hidden)]
    pub fn from_named_toml(text: &str, name: &str) -> Result<Machine> {
        let text = text::with_plain_line_ends(text.trim_start_matches('\u{feff}').into());
        let (machine, labels) = mistake::read_toml(&text, name, read::machine)?;
        Ok(Machine { labels: Some(Arc::new(labels)), ..machine })
    }
}

/// Serializes a machine in a result as the text of its strategy file.
pub fn as_toml<S: serde::Serializer>(
    machine: &Machine,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&machine.to_toml())
}
