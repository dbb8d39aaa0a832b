//! The player in a file.

use std::path::Path;
use std::sync::Arc;

use super::outlines::Outlines;
use super::player::Player;
use super::source;
use crate::bots::{Interpreter, Origin, Outside, Program, Submission};
use crate::engine::StrategyBackend;
use crate::error::{Error, Result};
use crate::files::{FileKind, first_bytes, has_shebang, name_of, needs_toolchain, without_extension};
use crate::machine::Machine;
use crate::os::{CommandLine, is_executable};

/// Of the kind that its name and contents show.
pub fn player(form: &str, origin: Origin, outlines: &Outlines) -> Player {
    let path = &origin.main.clone();
    if needs_toolchain(path) {
        return named_after(path, "source", source::player(form, origin, outlines));
    }
    if FileKind::of(path) != FileKind::Strategy {
        let program = match (program(path, outlines), source::solution(path, outlines)) {
            (Err(_), Some(functions)) => Err(functions.choose_one(&origin)),
            // Its last function may have the shape of a Kaggle agent, and it may read stdin.
            (Ok(_), Some(functions)) if functions.is_whole_exercise() && !outlines.is_certain(path) => {
                Err(functions.choose_one(&origin))
            }
            (program, _) => program,
        };
        return bot(form, origin, program);
    }
    let backend = Machine::from_file(path).map(|machine| Arc::new(StrategyBackend::of_machine(machine)) as _);
    named_after(path, "", Player::of_form(form, backend))
}

pub fn bot(form: &str, origin: Origin, program: Result<Program>) -> Player {
    let (path, format) = (origin.main.clone(), program.as_ref().map(Program::format).unwrap_or_default());
    let outside = program.map(|program| Outside::new(program, origin));
    let python =
        outside.clone().ok().filter(|_| Submission::is_one(&path)).map(|bot| Box::new((path.clone(), bot)));
    let player = Player::of_form(form, outside.map(|outside| Arc::new(outside) as _));
    named_after(&path, &format, Player { python, ..player })
}

/// With the path as it was typed, for messages.
pub fn origin(path: &Path) -> Origin {
    Origin { main: path.into(), ..Origin::of_file(path) }
}

/// One file read in two formats makes two different players.
fn named_after(path: &Path, format: &str, player: Player) -> Player {
    let identity = format!("{format} {}", path.canonicalize().unwrap_or(path.into()).display());
    Player { identity, may_be_renamed: true, ..player.called(&name_of(&without_extension(path))) }
}

fn program(path: &Path, outlines: &Outlines) -> Result<Program> {
    if Submission::is_one(path) {
        let outline = outlines.get(path)?;
        let may_talk = outline.formats.is_empty() && !Submission::is_bundle(path) && is_executable(path);
        match outline.format(path) {
            Err(_) if may_talk && has_shebang(path) => Ok(Program::Command(CommandLine::of_file(path))),
            Err(_) if may_talk && !outline.is_openspiel => {
                let arguments = vec![CommandLine::of_file(path).program.into()];
                Ok(Program::Command(CommandLine { program: Interpreter::python3()?.path.clone(), arguments }))
            }
            format => Program::python(format?, path),
        }
    } else if is_executable(path) {
        Ok(Program::Command(CommandLine::of_file(path)))
    } else {
        Err(Error::input(format!("{} {}", path.display(), why_no_player(path))))
    }
}

/// What a file of no known kind is, and the remedy, to follow its name.
pub fn why_no_player(path: &Path) -> String {
    use FileKind::*;
    const PROGRAM_MARKS: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let (start, inner) = (first_bytes(path), path.with_extension(""));
    let is_player_inside = matches!(FileKind::of(&inner), Strategy | Python | Notebook | Source(_));
    let remedy = match (FileKind::of(path), is_player_inside) {
        (Zip | UnsupportedArchive, _) | (Gzip, true) => "unpack it, and enter what it holds",
        (_, true) => &format!("rename it to {}", name_of(&inner)),
        _ if PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark)) && !is_executable(path) => {
            "it lacks its execute bit, so run `chmod +x` on it"
        }
        (Uncompiled(_), _) => "compile it, and enter the program",
        (Gzip, _) => "if it is a Kaggle submission, end its name in .tar.gz",
        (Table, _) => "if it holds recorded games, see `rps explain --games`",
        _ => "rename it, compile it, or give its command as \"cmd:PROGRAM FILE\"",
    };
    format!(
        "is not a strategy file (.toml), a bot (.py, .ipynb, .tar.gz or a source) or an executable; {remedy}"
    )
}
