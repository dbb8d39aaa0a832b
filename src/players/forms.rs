//! The forms in which players are typed.

use std::path::Path;

use super::{Kind, Player, folder};
use crate::bots::{Program, PythonFormat, RRPS_BOTS, Source};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::os::{CommandLine, folder_entries, is_executable};
use crate::strategies::{Builtin, Design, classic};
use crate::text::{excerpt, printable, suggestion};

const GROUPS: [&str; 3] = ["@classic", "@builtin", "@rrps"];
const PREFIXES: [&str; 5] = ["cmd", "openspiel", "kaggle", "rpscontest", "fcc"];

/// A built-in's name wins, then an existing path, and only then a chosen name.
pub fn parse(form: &str) -> Result<Vec<Player>> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    match form.split_once('=') {
        Some((name, rest)) if is_name(name) && !Path::new(form).exists() => {
            let player = only(rest, parse_unnamed(rest)?)?;
            Ok(vec![Player {
                name: name.into(),
                short_name: name.into(),
                form: form.into(),
                may_be_renamed: false,
                ..player
            }])
        }
        _ => parse_unnamed(form),
    }
}

pub fn only(form: &str, players: Vec<Player>) -> Result<Player> {
    let count = players.len();
    let several = |_| {
        Error::input(format!(
            "{} stands for {count} players, but a single one is needed here",
            printable(form)
        ))
    };
    <[Player; 1]>::try_from(players).map(|[player]| player).map_err(several)
}

fn parse_unnamed(form: &str) -> Result<Vec<Player>> {
    let (head, rest) = form.split_once(':').unwrap_or((form, ""));
    let path = Path::new(form);
    let named = |name: &str| parse_unnamed(name).and_then(|players| only(name, players));
    if let Some(builtin) = Builtin::named(head) {
        let design = builtin.design(rest).map_err(|error| error.at(excerpt(form)))?;
        let identity = format!("{}:{}", builtin.name, rest.to_lowercase());
        return Ok(vec![Player {
            identity,
            ..Player::of_form(form, Kind::Inside(design, builtin.revision))
        }]);
    }
    match form.to_lowercase().as_str() {
        "@classic" => classic::ALL.iter().map(|entry| named(entry.0)).collect(),
        "@builtin" => Builtin::all().iter().map(|builtin| named(builtin.name)).collect(),
        "@rrps" => RRPS_BOTS.into_iter().map(openspiel).collect(),
        _ if path.is_dir() => folder::players(path),
        _ if path.exists() => Ok(vec![of_file(form, path, file_kind(path))]),
        _ if head == form => Err(unknown(form)),
        _ => prefixed(form, &head.to_lowercase(), rest).map(|player| vec![player]),
    }
}

fn prefixed(form: &str, prefix: &str, rest: &str) -> Result<Player> {
    if let Some(format) = PythonFormat::ALL.into_iter().find(|format| format.prefix() == prefix) {
        let path = Path::new(rest);
        if !path.is_file() {
            return Err(Error::input(format!(
                "there is no file `{}`.{}",
                printable(rest),
                similar_file(path)
            )));
        }
        return Ok(of_file(form, path, Program::python(format, path).map(Kind::Outside)));
    }
    match prefix {
        "openspiel" => openspiel(rest),
        "cmd" => {
            let command = CommandLine::parse(rest).map_err(|error| error.at(excerpt(form)))?;
            Ok(Player::of_form(
                form,
                command.locate().map_or_else(Kind::Broken, |_| Kind::Outside(Program::Command(command))),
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
    let player = Player::of_form(&format!("openspiel:{known}"), Kind::Outside(Program::OpenSpiel(known)));
    Ok(Player { name: known.into(), short_name: known.into(), may_be_renamed: true, ..player })
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn file_kind(path: &Path) -> Result<Kind> {
    let as_program = || Kind::Outside(Program::Command(CommandLine::of_file(path)));
    if has_extension(path, "toml") {
        Ok(Kind::Inside(Design::Machine(Machine::from_file(path)?), 0))
    } else if has_extension(path, "py") {
        let source = Source::read(path)?;
        match source.format(path) {
            Err(_) if is_executable(path) && source.formats().is_empty() => Ok(as_program()),
            format => Program::python(format?, path).map(Kind::Outside),
        }
    } else if is_executable(path) {
        Ok(as_program())
    } else {
        Err(Error::input(format!(
            "{} is not a strategy file (.toml), a Python bot (.py) or an executable; \
             rename it, compile it, or give its command as \"cmd:PROGRAM FILE\"",
            path.display()
        )))
    }
}

pub fn of_file(form: &str, path: &Path, kind: Result<Kind>) -> Player {
    let kind = kind.unwrap_or_else(Kind::Broken);
    let stem = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let format = if let Kind::Outside(program) = &kind { program.format() } else { String::new() };
    let identity = format!("{format} {}", path.canonicalize().unwrap_or(path.into()).display());
    Player { name: stem.clone(), short_name: stem, form: form.into(), identity, may_be_renamed: true, kind }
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
        (None, hint) if hint.is_empty() || form.contains(['.', '/']) => similar_file(Path::new(form)),
        (None, hint) => hint,
    };
    Error::input(format!(
        "`{}` is no built-in strategy and no file.{hint} `rps list` shows how to name players",
        printable(form)
    ))
}

fn similar_file(path: &Path) -> String {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let neighbours = folder_entries(folder).unwrap_or_default();
    let names = neighbours.iter().filter_map(|file| file.file_name()?.to_str());
    printable(&suggestion(&path.file_name().unwrap_or_default().to_string_lossy(), names))
}
