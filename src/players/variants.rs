//! The same player with other values: a built-in's parameters, a Python file's constants, a command's `{NAME}`s.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::{Captures, Regex};

use super::deferred::Deferred;
use super::player::{Entry, Player};
use super::spec::{PlayerKind, PlayerSpec};
use crate::bots::{BotKind, Caller, ExternalBot};
use crate::engine::Backend;
use crate::error::{Error, ErrorKind, Result};
use crate::files::is_python;
use crate::os::CommandLine;
use crate::strategies::Builtin;
use crate::text::{excerpt, printable, suggestion};

/// The text for each name.
pub type Values = BTreeMap<String, String>;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\{([^\s{}=,;:$"'()]+)\}"#).expect("the pattern is valid"));

/// Makes the variants of one player.
pub struct Variants {
    player: Player,
    kind: Tunable,
    /// The names that can be given a value.
    names: Vec<String>,
}

enum Tunable {
    /// With what follows its colon.
    Builtin(&'static Builtin, String),
    /// Split into words before any value is put in, so that a value cannot add a word.
    Command(Vec<String>),
    Python(Box<(PathBuf, ExternalBot)>),
}

impl Variants {
    /// An error if `player` has nothing to set.
    pub fn of(player: &Player) -> Result<Self> {
        let kind = Tunable::of(player)?;
        let mut names = match &kind {
            Some(Tunable::Builtin(builtin, _)) => {
                builtin.parameters.iter().map(|one| one.name.into()).collect()
            }
            Some(Tunable::Command(words)) => placeholders(words),
            Some(Tunable::Python(file)) => file.1.constants()?,
            None => Vec::new(),
        };
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        match kind {
            Some(kind) if !names.is_empty() => Ok(Self { player: player.clone(), kind, names }),
            kind => Err(nothing_to_set(player, kind.as_ref())),
        }
    }

    /// `name` as the player spells it. An error lists the names that it has.
    pub fn resolve(&self, name: &str) -> Result<String> {
        let (noun, known) = match &self.kind {
            Tunable::Builtin(builtin, _) => ("parameter", builtin.parameter_named(name)),
            Tunable::Command(_) => ("placeholder", None),
            Tunable::Python(..) => ("top-level constant", None),
        };
        known.or_else(|| self.names.iter().find(|known| *known == name).cloned()).ok_or_else(|| {
            let hint = suggestion(name, self.names.iter().map(String::as_str));
            let (player, name, names) = (self.player.name(), excerpt(name), self.names.join(", "));
            let place = if self.file().is_some() { " in the file that plays" } else { "" };
            Error::input(printable(&format!("{player} has no {noun} `{name}`{place}.{hint} It has: {names}")))
        })
    }

    /// The placeholders that `values` leave in the command.
    pub fn unfilled(&self, values: &Values) -> Vec<String> {
        let names = self.names.iter().filter(|name| self.is_command() && !values.contains_key(*name));
        names.map(|name| format!("{{{name}}}")).collect()
    }

    pub fn is_command(&self) -> bool {
        matches!(self.kind, Tunable::Command(_))
    }

    /// The file that holds the constants.
    pub fn file(&self) -> Option<&Path> {
        let Tunable::Python(file) = &self.kind else { return None };
        Some(&file.0)
    }

    /// The player as given. A command has no values of its own, so it takes `first`.
    pub fn baseline(&self, first: &Values) -> Result<Player> {
        if !self.is_command() {
            return Ok(self.player.clone());
        }
        let filled = self.build(first)?;
        let has_chosen_name = self.player.form != self.player.identity;
        Ok(if has_chosen_name { filled.called(self.player.name()) } else { filled })
    }

    /// The player with these values, and named after them. Its form is empty if it cannot be typed.
    ///
    /// A value that is refused stops the run, as any broken player does. One that crashes the bot is a finding.
    pub fn with(&self, values: &Values) -> Result<Player> {
        let name =
            values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ");
        let player = match self.build(values) {
            Ok(player) => Player { entry: Entry::Variant, ..player },
            Err(error) if error.kind() == ErrorKind::Input => Player::of_form("", Err(error)),
            Err(error) => return Err(error),
        };
        Ok(Player { identity: format!("{values:?}"), may_be_renamed: false, ..player.called(&name) })
    }

    fn build(&self, values: &Values) -> Result<Player> {
        match &self.kind {
            Tunable::Builtin(builtin, arguments) => Player::parse(&builtin.form_with(arguments, values)?),
            Tunable::Command(words) => Player::parse(&command_with(words, values)?),
            Tunable::Python(file) => {
                let program = file.1.with_constants(&Vec::from_iter(values.clone()))?;
                let backend: Arc<dyn Backend> = match file.1.exercise_function() {
                    Some(name) => Arc::new(Caller::of_process(name, program)),
                    None => Arc::new(program),
                };
                let (form, backend) = (String::new(), Deferred::ready(Ok(backend)));
                Ok(Player { form, backend, unused_neighbours: Vec::new(), ..self.player.clone() })
            }
        }
    }
}

impl Tunable {
    fn of(player: &Player) -> Result<Option<Self>> {
        // The form of a student holds the name of their folder, which must not be read as a command.
        let kind = if player.entry == Entry::Student {
            PlayerKind::Unknown
        } else {
            PlayerSpec::parse(&player.form).kind
        };
        match (kind, player.known_error()) {
            _ if player.form.is_empty() => Ok(None),
            // A command's program may itself hold a placeholder, so it need not exist yet.
            (PlayerKind::Command(text), _) => Self::of_command(text).map(Some),
            (_, Some(error)) => Err(error.clone()),
            (PlayerKind::Builtin(builtin, arguments), _) => {
                Ok(Some(Self::Builtin(builtin, arguments.into())))
            }
            _ => Ok(player.python.clone().map(Self::Python)),
        }
    }

    /// `cmd:python3 bot.py`, with no placeholder, has its script's constants.
    fn of_command(text: &str) -> Result<Self> {
        let (command, words) = (CommandLine::parse(text)?, shlex::split(text).unwrap_or_default());
        let script = words.iter().map(PathBuf::from).find(|word| is_python(word));
        if let Some(script) = script.filter(|_| placeholders(&words).is_empty()) {
            let bot = ExternalBot::of_kind(BotKind::Command(command));
            if !bot.constants()?.is_empty() {
                return Ok(Self::Python(Box::new((script, bot))));
            }
        }
        Ok(Self::Command(words))
    }
}

fn placeholders(words: &[String]) -> Vec<String> {
    words.iter().flat_map(|word| PLACEHOLDER.captures_iter(word)).map(|found| found[1].into()).collect()
}

/// In one pass, so that a value that looks like a placeholder stays as it is.
fn command_with(words: &[String], values: &Values) -> Result<String> {
    let fill = |found: &Captures| values.get(&found[1]).map_or(&found[0], String::as_str).to_owned();
    let words: Vec<_> = words.iter().map(|word| PLACEHOLDER.replace_all(word, fill)).collect();
    let command = shlex::try_join(words.iter().map(AsRef::as_ref));
    Ok(format!("cmd:{}", command.map_err(|_| Error::input("a command cannot hold a NUL character"))?))
}

fn nothing_to_set(player: &Player, kind: Option<&Tunable>) -> Error {
    let is_machine = player.is_built() && player.machine().is_ok();
    let remedy = match kind {
        Some(Tunable::Python(..)) => "give the value a name at the top of the file, as in DECAY = 0.9",
        Some(Tunable::Command(_)) => "write {NAME} where the value goes, as in \"cmd:./bot --depth {DEPTH}\"",
        _ if is_machine => "it is finite-state, so `rps improve` finds the change of rule that helps it most",
        Some(Tunable::Builtin(..)) => "`rps list` shows the built-ins that have parameters",
        None => {
            "values go to a built-in's parameters, a Python file's constants, \
             or {NAME} in a command, as in \"cmd:./bot --depth {DEPTH}\""
        }
    };
    Error::input(format!("{} has nothing to set; {remedy}", printable(player.name())))
}
