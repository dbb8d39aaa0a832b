//! A named strategy or bot.

use std::fmt;
use std::sync::Arc;

use crate::engine::{Backend, StrategyBackend};
use crate::error::{Error, Result};
use crate::left_out::LeftOut;
use crate::machine::Machine;
use crate::strategies::{Factory, Strategy};
use crate::text::printable;

/// Anything that can enter a match: a built-in, a strategy file, an outside bot or your own [`Strategy`].
///
/// ```
/// use rps_lab::Player;
///
/// let players = Player::parse_all(["@classic", "deep=markov:order=3", "cycle"])?;
/// let names: Vec<&str> = players.iter().map(Player::name).collect();
/// assert_eq!(names, ["cycle", "stick-or-switch", "stick-or-win", "deep", "cycle#2"]);
/// # Ok::<(), rps_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Player {
    /// `short_name` or `form`, numbered if need be.
    pub(super) name: String,
    pub(super) short_name: String,
    /// What to type to get this player; empty for one made in code.
    pub(super) form: String,
    /// Equal for the very same player, however it was typed.
    pub(super) identity: String,
    /// Whether `form` may stand in when `short_name` is taken.
    pub(super) may_be_renamed: bool,
    /// The files in its folder that are no players. Only one player of a folder carries them.
    pub(crate) unused_neighbours: Vec<LeftOut>,
    /// An error if it exists but cannot play. Such players are reported together, and can be skipped.
    pub(super) backend: Result<Arc<dyn Backend>>,
}

impl Player {
    /// Your own strategy. `build` makes a fresh one for each match.
    pub fn new<S: Strategy + 'static>(name: &str, build: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::from_backend(name, StrategyBackend::new(Factory::learner(build), format!("{name} 0")))
    }

    /// A finite-state strategy, which plays on the fast kernel and can be analysed.
    pub fn from_machine(name: &str, machine: Machine) -> Self {
        Self::from_backend(name, StrategyBackend::of_machine(machine))
    }

    /// A player that may fail, or that plays many matches at once.
    pub fn from_backend(name: &str, backend: impl Backend + 'static) -> Self {
        Self { form: String::new(), ..Self::of_form(name, Ok(Arc::new(backend))) }
    }

    pub(super) fn of_form(form: &str, backend: Result<Arc<dyn Backend>>) -> Self {
        let text = || form.to_owned();
        Self {
            name: text(),
            short_name: text(),
            form: text(),
            identity: text(),
            may_be_renamed: false,
            unused_neighbours: Vec::new(),
            backend,
        }
    }

    /// The same player, with another short name.
    pub(super) fn called(self, name: &str) -> Self {
        Self { name: name.into(), short_name: name.into(), ..self }
    }

    pub(crate) fn playing_as(&self, machine: Machine) -> Self {
        Self { backend: Ok(Arc::new(StrategyBackend::of_machine(machine))), ..self.clone() }
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its table of states. An error for a learner or an outside bot.
    pub fn machine(&self) -> Result<&Machine> {
        let backend = self.backend()?;
        let what = if backend.can_forfeit() { "an outside bot" } else { "a learner" };
        backend.machine().ok_or_else(|| {
            Error::input(format!(
                "{} is {what}, and exact answers need a finite-state strategy; \
                 measure it by play, with `rps tournament` or `rps evaluate`",
                printable(&self.name)
            ))
        })
    }

    /// An error that says why, if it cannot play.
    pub(crate) fn backend(&self) -> Result<&dyn Backend> {
        self.backend.as_deref().map_err(Error::clone)
    }

    pub(crate) fn form(&self) -> &str {
        &self.form
    }

    pub(crate) fn identity(&self) -> &str {
        &self.identity
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.name).finish()
    }
}
