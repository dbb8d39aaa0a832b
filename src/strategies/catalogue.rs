//! The list of built-in strategies.

use super::builtin::Builtin;
use super::{
    biased, champion, classic, frequency, history_match, iocaine, markov, react, regret_matching, sequence,
    simple,
};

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

impl Builtin {
    /// Every built-in strategy. The list grows with releases.
    pub fn all() -> &'static [Builtin] {
        CATALOGUE
    }

    pub(crate) fn named(name: &str) -> Option<&'static Builtin> {
        CATALOGUE.iter().find(|builtin| builtin.names().any(|known| known.eq_ignore_ascii_case(name)))
    }
}
