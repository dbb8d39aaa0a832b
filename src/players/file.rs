//! The player in a file.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::player::Player;
use crate::bots::{Interpreter, Outline, Outside, Program, Submission};
use crate::engine::StrategyBackend;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::os::{CommandLine, has_extension, is_executable};

/// What some Python files define. They are read together, since starting Python costs more than a file does.
pub struct Outlines(HashMap<PathBuf, Result<Outline>>);

impl Outlines {
    /// Of those among `paths` that are Python bots by name.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let paths: Vec<&Path> =
            paths.into_iter().filter(|path| Submission::is_one(path) && path.is_file()).collect();
        Self(paths.iter().map(PathBuf::from).zip(Outline::of_each(&paths)).collect())
    }

    pub fn get(&self, path: &Path) -> Result<Outline> {
        self.0.get(path).cloned().unwrap_or_else(|| Outline::of_each(&[path]).remove(0))
    }
}

/// Of the kind that its name and contents show.
pub fn player(form: &str, path: &Path, outlines: &Outlines) -> Player {
    if !has_extension(path, &["toml"]) {
        return bot(form, path, program(path, outlines));
    }
    let backend = Machine::from_file(path).map(|machine| Arc::new(StrategyBackend::of_machine(machine)) as _);
    named_after(path, "", Player::of_form(form, backend))
}

pub fn bot(form: &str, path: &Path, program: Result<Program>) -> Player {
    let format = program.as_ref().map(Program::format).unwrap_or_default();
    named_after(
        path,
        &format,
        Player::of_form(form, program.map(|program| Arc::new(Outside::of_program(program)) as _)),
    )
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
    let remedy = if has_extension(&inner, &["toml", "py"]) {
        format!("rename it to {}", inner.file_name().unwrap_or_default().display())
    } else if PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark)) && !is_executable(path) {
        "it lacks its execute bit, so run `chmod +x` on it".into()
    } else if has_extension(path, &["c", "cc", "cpp", "rs", "go"]) {
        "compile it, and enter the program".into()
    } else if has_extension(path, &["zip", "tar", "7z", "rar"]) {
        "unpack it, and enter what it holds".into()
    } else {
        "rename it, compile it, or give its command as \"cmd:PROGRAM FILE\"".into()
    };
    format!("is not a strategy file (.toml), a Python bot (.py) or an executable; {remedy}")
}
