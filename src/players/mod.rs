//! A named strategy or bot.

mod folder;
mod forms;
mod names;

use std::fmt;

use sha2::{Digest, Sha256};

pub use names::{name_apart, name_groups_apart, seat_names};

use crate::bots::Program;
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::Machine;
use crate::strategies::{Design, Strategy};
use crate::text::{excerpt, printable};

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
    name: String,
    short_name: String,
    /// What to type to get this player; empty for one made in code.
    form: String,
    /// Equal for the very same player, however it was typed.
    identity: String,
    /// Whether `form` may stand in when `short_name` is taken.
    may_be_renamed: bool,
    pub(crate) kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// With the revision of its moves.
    Inside(Design, u32),
    Outside(Program),
    /// It exists but cannot play. Such players are reported together, and can be skipped.
    Broken(Error),
}

impl Player {
    /// Your own strategy. `build` makes a fresh one for each match.
    pub fn new<S: Strategy + 'static>(name: &str, build: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self::made_in_code(name, Design::learner(build))
    }

    /// A finite-state strategy, which plays on the fast kernel and can be analysed.
    pub fn from_machine(name: &str, machine: Machine) -> Self {
        Self::made_in_code(name, Design::Machine(machine))
    }

    fn made_in_code(name: &str, design: Design) -> Self {
        Self { form: String::new(), ..Self::of_form(name, Kind::Inside(design, 0)) }
    }

    fn of_form(form: &str, kind: Kind) -> Self {
        let text = || form.to_owned();
        Self { name: text(), short_name: text(), form: text(), identity: text(), may_be_renamed: false, kind }
    }

    /// One player, in any form that the command line takes: `markov:order=3`, `bot.py`, `alice=cmd:./bot`.
    pub fn parse(form: &str) -> Result<Self> {
        let player = forms::only(form, forms::parse(form)?)?;
        match player.kind {
            Kind::Broken(error) => Err(error),
            _ => Ok(player),
        }
    }

    /// Several players, with folders and groups such as `@classic` expanded, and names made distinct.
    ///
    /// A file that exists but cannot be used is no error yet. A run lists all such players together,
    /// or leaves them out with [`Settings::skip_broken`](crate::Settings::skip_broken).
    pub fn parse_all(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Self>> {
        let mut players = Vec::new();
        for form in forms {
            players.extend(forms::parse(form.as_ref())?);
            limits::check("the number of players", players.len() as u64, limits::PLAYERS)?;
        }
        name_apart(&mut players)?;
        Ok(players)
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its table of states. An error for a learner or an outside bot.
    pub fn machine(&self) -> Result<&Machine> {
        let what = match &self.kind {
            Kind::Inside(Design::Machine(machine), _) => return Ok(machine),
            Kind::Broken(error) => return Err(error.clone()),
            Kind::Inside(..) => "a learner",
            Kind::Outside(_) => "an outside bot",
        };
        Err(Error::input(format!(
            "{} is {what}, and exact answers need a finite-state strategy; \
             measure it by play, with `rps tournament` or `rps evaluate`",
            printable(&self.name)
        )))
    }

    pub(crate) fn as_machine(&self) -> Option<&Machine> {
        match &self.kind {
            Kind::Inside(Design::Machine(machine), _) => Some(machine),
            _ => None,
        }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Outside(program) => Some(program),
            _ => None,
        }
    }

    pub(crate) fn form(&self) -> &str {
        &self.form
    }

    /// Changes whenever the player's moves may.
    pub(crate) fn fingerprint(&self) -> Result<String> {
        let mut digest = Sha256::new();
        match &self.kind {
            Kind::Inside(Design::Machine(machine), _) => {
                for state in machine.states() {
                    state
                        .play
                        .thresholds()
                        .iter()
                        .for_each(|threshold| digest.update(threshold.to_le_bytes()));
                    state.next.iter().for_each(|next| digest.update(next.to_le_bytes()));
                }
            }
            Kind::Inside(_, revision) => digest.update(format!("{} {revision}", self.identity)),
            Kind::Outside(program) => {
                program.fingerprint(&mut digest).map_err(|error| error.at(excerpt(&self.name)))?
            }
            Kind::Broken(error) => return Err(error.clone()),
        }
        Ok(digest.finalize()[..12].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.name).finish()
    }
}

/// The longest match that all of `players` can play.
pub fn most_rounds<'a>(players: impl IntoIterator<Item = &'a Player>) -> u64 {
    let are_machines = players
        .into_iter()
        .all(|player| player.as_machine().is_some() || matches!(player.kind, Kind::Broken(_)));
    if are_machines { limits::MACHINE_ROUNDS } else { limits::ROUNDS }
}
