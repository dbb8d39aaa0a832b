//! The player in a file.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::outlines::Outlines;
use super::player::Player;
use super::source;
use crate::archive;
use crate::bots::{Interpreter, Language, Origin, Outside, Program, Submission};
use crate::engine::StrategyBackend;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::os::{CommandLine, has_extension, is_executable};

/// Of the kind that its name and contents show.
pub fn player(form: &str, origin: Origin, outlines: &Outlines) -> Player {
    let path = &origin.main.clone();
    if is_source(path) {
        return named_after(path, "source", source::player(form, origin, outlines));
    }
    if !has_extension(path, &["toml"]) {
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

/// Whether it is built or run with its language's usual tool, rather than by its own `#!` line.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some() && !(is_executable(path) && has_interpreter_line(path))
}

/// One file read in two formats makes two different players.
fn named_after(path: &Path, format: &str, player: Player) -> Player {
    let is_twice_extended = Submission::is_archive(path) && has_extension(path, &["gz"]);
    let name = if is_twice_extended { path.with_extension("") } else { path.into() };
    let stem = name.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
    let identity = format!("{format} {}", path.canonicalize().unwrap_or(path.into()).display());
    Player { identity, may_be_renamed: true, ..player.called(&stem) }
}

fn program(path: &Path, outlines: &Outlines) -> Result<Program> {
    if Submission::is_one(path) {
        let outline = outlines.get(path)?;
        let may_talk = outline.formats.is_empty() && !Submission::is_bundle(path) && is_executable(path);
        match outline.format(path) {
            Err(_) if may_talk && has_interpreter_line(path) => {
                Ok(Program::Command(CommandLine::of_file(path)))
            }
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

/// Whether it starts with a `#!` that the system can follow. Windows line ends spoil one.
fn has_interpreter_line(path: &Path) -> bool {
    let start = first_bytes(path);
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"#!") && !line.ends_with(b"\r")
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // A file that cannot be read shows nothing.
    let _ = std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}

/// What a file of no known kind is, and the remedy, to follow its name.
pub fn why_no_player(path: &Path) -> String {
    const PROGRAM_MARKS: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let (start, inner) = (first_bytes(path), path.with_extension(""));
    let is_player_inside = has_extension(&inner, &["toml", "py", "ipynb"]) || Language::of(&inner).is_some();
    let is_gzipped = has_extension(path, &["gz"]);
    let remedy = if archive::is_zip(path) || archive::is_unsupported(path) || is_gzipped && is_player_inside {
        "unpack it, and enter what it holds".into()
    } else if is_player_inside {
        format!("rename it to {}", inner.file_name().unwrap_or_default().display())
    } else if PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark)) && !is_executable(path) {
        "it lacks its execute bit, so run `chmod +x` on it".into()
    } else if has_extension(path, &["go"]) {
        "compile it, and enter the program".into()
    } else if is_gzipped {
        "if it is a Kaggle submission, end its name in .tar.gz".into()
    } else if has_extension(path, &["csv", "tsv", "json"]) {
        "if it holds recorded games, see `rps explain --games`".into()
    } else {
        "rename it, compile it, or give its command as \"cmd:PROGRAM FILE\"".into()
    };
    format!(
        "is not a strategy file (.toml), a bot (.py, .ipynb, .tar.gz or a source) or an executable; {remedy}"
    )
}
