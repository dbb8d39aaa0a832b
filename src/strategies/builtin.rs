//! An entry in the list of built-in strategies.

use serde::Serialize;

use super::Factory;
use super::arguments::{Arguments, Parameter};
use crate::error::Result;

/// A strategy that comes with the library.
///
/// ```
/// let markov = rps_lab::Builtin::all().iter().find(|builtin| builtin.name == "markov").unwrap();
/// assert_eq!(markov.parameters[0].name, "order");
/// ```
#[derive(Debug, Serialize)]
pub struct Builtin {
    /// The name that [`Player::parse`](crate::Player::parse) knows it by.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// What may follow the name, as in `markov:order=3`.
    pub parameters: &'static [Parameter],
    /// Raised whenever its moves change, so that saved runs refuse to mix old with new.
    #[serde(skip)]
    pub(crate) revision: u32,
    #[serde(skip)]
    build: fn(&Arguments) -> Result<Factory>,
}

impl Builtin {
    pub(super) const fn new(
        name: &'static str,
        summary: &'static str,
        parameters: &'static [Parameter],
        build: fn(&Arguments) -> Result<Factory>,
    ) -> Self {
        Self { name, summary, aliases: &[], parameters, revision: 1, build }
    }

    pub(super) const fn also_called(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// `arguments` is what follows the colon, if anything.
    pub(crate) fn factory(&self, arguments: &str) -> Result<Factory> {
        (self.build)(&Arguments::parse(self.name, self.parameters, arguments)?)
    }
}
