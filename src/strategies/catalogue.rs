//! The list of built-in strategies.

use serde::Serialize;

use super::arguments::Arguments;
use super::{
    Factory, biased, champion, classic, frequency, history_match, iocaine, markov, react, regret_matching,
    sequence, simple,
};
use crate::error::Result;

const CATALOGUE: &[Builtin] = &[
    classic::CYCLE,
    classic::STICK_OR_SWITCH,
    classic::STICK_OR_WIN,
    simple::ROCK,
    simple::PAPER,
    simple::SCISSORS,
    simple::RANDOM,
    biased::ENTRY,
    simple::COPY,
    simple::BEAT_LAST,
    simple::NEVER_REPEAT,
    sequence::ENTRY,
    react::ENTRY,
    frequency::ENTRY,
    markov::ENTRY,
    history_match::ENTRY,
    regret_matching::ENTRY,
    iocaine::ENTRY,
    champion::ENTRY,
];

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

/// A setting of a [`Builtin`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// What stands before the `=`.
    pub name: &'static str,
    /// The value when none is given.
    pub default: &'static str,
    /// What it sets.
    pub summary: &'static str,
}

impl Parameter {
    pub(super) const fn new(name: &'static str, default: &'static str, summary: &'static str) -> Self {
        Self { name, default, summary }
    }
}

impl Builtin {
    /// Every built-in strategy. The list grows with releases.
    pub fn all() -> &'static [Builtin] {
        CATALOGUE
    }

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

    pub(crate) fn named(name: &str) -> Option<&'static Builtin> {
        CATALOGUE.iter().find(|builtin| builtin.names().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// `arguments` is what follows the colon, if anything.
    pub(crate) fn factory(&self, arguments: &str) -> Result<Factory> {
        (self.build)(&Arguments::parse(self, arguments)?)
    }
}
