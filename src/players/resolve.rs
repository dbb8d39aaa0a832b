//! The forms in which players are typed.

use std::path::Path;
use std::sync::Arc;

use super::function::{Functions, is_identifier, may_have_functions};
use super::names::name_apart;
use super::outlines::Outlines;
use super::player::{Entry, Player};
use super::{class, file, folder};
use crate::bots::{Outside, Program, PythonFormat, RRPS_BOTS, Submission};
use crate::class::Class;
use crate::engine::Backend;
use crate::engine::StrategyBackend;
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::limits;
use crate::os::{CommandLine, similar_file};
use crate::strategies::{Builtin, classic};
use crate::text::{excerpt, listed, printable, suggestion};

const GROUPS: [&str; 3] = ["@classic", "@builtin", "@rrps"];
const PREFIXES: [&str; 5] = ["cmd", "openspiel", "kaggle", "rpscontest", "fcc"];

impl Player {
    /// One player, in any form that the command line takes: `markov:order=3`, `bot.py`, `alice=cmd:./bot`.
    ///
    /// A source file or a function, as in `proj03.cpp:strategy4`, is built by the first run that it is in.
    pub fn parse(form: &str) -> Result<Self> {
        let player = only(form, parse(form, &Outlines::of([file_in(form)]))?)?;
        player.known_error().cloned().map_or(Ok(player), Err)
    }

    /// Several players, with folders and groups such as `@classic` expanded, and names made distinct.
    ///
    /// A file that exists but cannot be used is no error yet. A run lists all such players together,
    /// or leaves them out with [`Settings::skip_broken`](crate::Settings::skip_broken).
    pub fn parse_all(forms: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Self>> {
        let mut players = Vec::new();
        let forms: Vec<String> =
            forms.into_iter().take(limits::PLAYERS as usize + 1).map(|form| form.as_ref().into()).collect();
        let outlines = Outlines::of(forms.iter().map(|form| file_in(form)));
        for form in &forms {
            players.extend(parse(form, &outlines)?);
            limits::check("the number of players", players.len() as u64, limits::PLAYERS)?;
        }
        name_apart(&mut players)?;
        Ok(players)
    }

    /// As [`parse_all`](Self::parse_all), but each class, folder, and file that has the function `name` enters that.
    pub fn parse_all_with_function(
        forms: impl IntoIterator<Item = impl AsRef<str>>,
        name: &str,
    ) -> Result<Vec<Self>> {
        if !is_identifier(name) {
            let message =
                format!("`function` must be a function's name, such as strategy4, not `{}`", excerpt(name));
            return Err(Error::input(message).about("function"));
        }
        let typed: Vec<String> = forms.into_iter().map(|form| form.as_ref().into()).collect();
        let outlines = Outlines::of(typed.iter().map(|form| file_in(form)));
        let with_function = |form: &String| {
            let unnamed = split_name(form).map_or(&**form, |(_, rest)| rest);
            let path = Path::new(unnamed);
            let is_meant = |found: Functions| found.has(name) || !found.strategies().is_empty();
            let takes_it = path.is_dir()
                || path.is_file() && FileKind::of(path) == FileKind::Zip
                || may_have_functions(path) && Functions::of(path, &outlines).is_ok_and(is_meant);
            if takes_it && Builtin::named(unnamed).is_none() {
                format!("{form}:{name}")
            } else {
                form.clone()
            }
        };
        let forms: Vec<String> = typed.iter().map(with_function).collect();
        let players = Self::parse_all(&forms)?;
        if forms == typed {
            let message = format!(
                "`function` needs a class, a folder or a source file with `{name}` among the players"
            );
            return Err(Error::input(message).about("function"));
        }
        Ok(players)
    }
}

/// The file that `form` names, if it names one.
fn file_in(form: &str) -> &Path {
    let unnamed = split_name(form).map_or(form, |(_, rest)| rest);
    split_function(unnamed).map_or(Path::new(unnamed), |(path, _)| path)
}

/// `PATH:FUNCTION`, where the path exists and the whole is no other form.
fn split_function(form: &str) -> Option<(&Path, &str)> {
    let is_prefix = |head: &str| PREFIXES.contains(&head.to_lowercase().as_str());
    if Path::new(form).exists() || form.split_once(':').is_some_and(|(head, _)| is_prefix(head)) {
        return None;
    }
    let mut splits = form.match_indices(':').map(|(at, _)| (Path::new(&form[..at]), &form[at + 1..]));
    splits.find(|(path, _)| path.exists())
}

/// The players at `path`, or the function `function` of each.
fn at_path(form: &str, path: &Path, function: Option<&str>, outlines: &Outlines) -> Result<Vec<Player>> {
    let is_one_bot = function.is_none() && path.is_file() && Submission::is_archive(path);
    if !is_one_bot && let Some(class) = Class::open(path)? {
        return class::players(form, &class, function);
    }
    match function {
        _ if path.is_dir() => folder::players(form, path, function),
        Some(name) => Ok(vec![Functions::of(path, outlines)?.player(form, file::origin(path), name)?]),
        None => Ok(vec![file::player(form, file::origin(path), outlines)]),
    }
}

/// A built-in's name wins, then an existing path, and only then a chosen name.
fn parse(form: &str, outlines: &Outlines) -> Result<Vec<Player>> {
    let Some((name, rest)) = split_name(form) else { return parse_unnamed(form, outlines) };
    if name.trim().is_empty() || printable(name) != name {
        return Err(Error::input(format!(
            "the name in `{}` is empty or has a control character; write it as in alice=random",
            excerpt(form)
        )));
    }
    let mut players = parse_unnamed(rest, outlines)?;
    // A student's name picks them out of their class.
    let is_picked = |player: &Player| player.entry == Entry::Student && player.short_name == name;
    if players.iter().any(is_picked) {
        players.retain(is_picked);
    } else if players.len() > 1 && players.iter().all(|player| player.entry == Entry::Student) {
        let names = Vec::from_iter(players.iter().map(|player| player.short_name.as_str()));
        let hint = suggestion(name, names.iter().copied());
        return Err(Error::input(printable(&format!(
            "{rest} has no student `{name}`.{hint} It has {}",
            listed(&names)
        ))));
    }
    let player = only(rest, players)?.called(name);
    Ok(vec![Player { form: form.into(), may_be_renamed: false, entry: Entry::Asked, ..player }])
}

/// `NAME=FORM`. In `markov:order=3` the sign belongs to a parameter, so a colon in a name needs a space after it.
fn split_name(form: &str) -> Option<(&str, &str)> {
    let (name, rest) = form.split_once('=')?;
    let is_known =
        |head: &str| Builtin::named(head).is_some() || PREFIXES.contains(&head.to_lowercase().as_str());
    let is_form = name.split_once(':').is_some_and(|(head, tail)| is_known(head) || !tail.starts_with(' '));
    (!is_form && !Path::new(form).exists()).then_some((name, rest))
}

fn only(form: &str, mut players: Vec<Player>) -> Result<Player> {
    if players.iter().any(|player| player.entry != Entry::Stray) {
        players.retain(|player| player.entry != Entry::Stray);
    }
    let count = players.len();
    let several = |_| {
        Error::input(format!(
            "{} stands for {count} players, but a single one is needed here",
            printable(form)
        ))
    };
    <[Player; 1]>::try_from(players).map(|[player]| player).map_err(several)
}

fn parse_unnamed(form: &str, outlines: &Outlines) -> Result<Vec<Player>> {
    let (head, rest) = form.split_once(':').unwrap_or((form, ""));
    let path = Path::new(form);
    let named = |name: &str| parse_unnamed(name, outlines).and_then(|players| only(name, players));
    if let Some(builtin) = Builtin::named(head) {
        let factory = builtin.factory(rest).map_err(|error| error.at(excerpt(form)))?;
        let identity = format!("{}:{}", builtin.name, rest.to_lowercase());
        let backend = StrategyBackend::new(factory, format!("{identity} {}", builtin.revision));
        return Ok(vec![Player { identity, ..Player::of_form(form, Ok(Arc::new(backend))) }]);
    }
    match form.to_lowercase().as_str() {
        "@classic" => classic::ALL.iter().map(|entry| named(entry.0)).collect(),
        "@builtin" => Builtin::all().iter().map(|builtin| named(builtin.name)).collect(),
        "@rrps" => RRPS_BOTS.into_iter().map(openspiel).collect(),
        _ if path.exists() => at_path(form, path, None, outlines),
        _ if let Some((path, name)) = split_function(form) => at_path(form, path, Some(name), outlines),
        _ if head == form => Err(unknown(form)),
        _ => prefixed(form, &head.to_lowercase(), rest).map(|player| vec![player]),
    }
}

fn prefixed(form: &str, prefix: &str, rest: &str) -> Result<Player> {
    if let Some(format) = PythonFormat::ALL.into_iter().find(|format| format.prefix() == prefix) {
        let (path, function) = match rest.rsplit_once(':') {
            Some((file, name))
                if !Path::new(rest).exists() && (Path::new(file).is_file() || is_identifier(name)) =>
            {
                (Path::new(file), Some(name))
            }
            _ => (Path::new(rest), None),
        };
        if !path.is_file() {
            return Err(Error::input(format!(
                "there is no file `{}`.{}",
                printable(&path.to_string_lossy()),
                similar_file(path)
            )));
        }
        if let Some(name) = function {
            return Functions::in_format(path, format)?.player(form, file::origin(path), name);
        }
        let readable = if Submission::is_bundle(path) { Submission::open(path).map(drop) } else { Ok(()) };
        return Ok(file::bot(
            form,
            file::origin(path),
            readable.and_then(|()| Program::python(format, path)),
        ));
    }
    match prefix {
        "openspiel" => openspiel(rest),
        "cmd" => {
            let command = CommandLine::parse(rest).map_err(|error| error.at(excerpt(form)))?;
            Ok(Player::of_form(
                form,
                command.locate().map(|_| Arc::new(Outside::of_program(Program::Command(command))) as _),
            ))
        }
        _ => Err(unknown(form)),
    }
}

fn openspiel(name: &str) -> Result<Player> {
    let known = RRPS_BOTS.into_iter().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let hint = suggestion(name, RRPS_BOTS);
        Error::input(format!(
            "OpenSpiel has no bot `{}`.{hint} Its bots are: {}",
            excerpt(name),
            RRPS_BOTS.join(", ")
        ))
    })?;
    let player = Player::of_form(
        &format!("openspiel:{known}"),
        Ok(Arc::new(Outside::of_program(Program::OpenSpiel(known.into())))),
    );
    Ok(Player { may_be_renamed: true, ..player.called(known) })
}

impl Player {
    /// Its name in OpenSpiel, if it is one of those bots.
    pub(crate) fn openspiel_name(&self) -> Option<&str> {
        self.identity.strip_prefix("openspiel:").filter(|_| !self.form.is_empty())
    }
}

/// A backend for one match by each of `players`, if all are OpenSpiel's. One process is far quicker than one each.
pub fn side_by_side<'a>(players: impl IntoIterator<Item = &'a Player>) -> Option<impl Backend> {
    let names: Vec<&str> = players.into_iter().map(Player::openspiel_name).collect::<Option<_>>()?;
    Some(Outside::of_program(Program::OpenSpiel(names.join(","))))
}

fn unknown(form: &str) -> Error {
    let head = form.split(':').next().unwrap_or(form);
    let openspiel_name = RRPS_BOTS.into_iter().find(|name| name.eq_ignore_ascii_case(form));
    let known = Builtin::all()
        .iter()
        .flat_map(Builtin::names)
        .chain(GROUPS)
        .chain(PREFIXES.into_iter().filter(|_| head != form));
    let hint = match (openspiel_name, suggestion(head, known)) {
        (Some(name), _) => format!(" Did you mean `openspiel:{name}`?"),
        (None, hint) if hint.is_empty() || form.contains(['.', '/']) => similar_file(Path::new(head)),
        (None, hint) => hint,
    };
    Error::input(format!(
        "`{}` is no built-in strategy and no file.{hint} `rps list` shows how to name players",
        printable(form)
    ))
}
