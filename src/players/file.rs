//! The player in a file.

use std::path::Path;
use std::sync::Arc;

use super::player::Player;
use crate::bots::{Program, Source};
use crate::engine::StrategyBackend;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::os::{CommandLine, has_extension, is_executable};

/// Of the kind that its name and contents show.
pub fn player(form: &str, path: &Path) -> Player {
    if !has_extension(path, &["toml"]) {
        return bot(form, path, program(path));
    }
    let backend = Machine::from_file(path).map(|machine| Arc::new(StrategyBackend::of_machine(machine)) as _);
    named_after(path, "", Player::of_form(form, backend))
}

pub fn bot(form: &str, path: &Path, program: Result<Program>) -> Player {
    let format = program.as_ref().map(Program::format).unwrap_or_default();
    named_after(path, &format, Player::of_form(form, program.map(|program| Arc::new(program) as _)))
}

/// One file read in two formats makes two different players.
fn named_after(path: &Path, format: &str, player: Player) -> Player {
    let stem = path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy();
    let identity = format!("{format} {}", path.canonicalize().unwrap_or(path.into()).display());
    Player { identity, may_be_renamed: true, ..player.called(&stem) }
}

fn program(path: &Path) -> Result<Program> {
    let as_command = || Program::Command(CommandLine::of_file(path));
    if has_extension(path, &["py"]) {
        let source = Source::read(path)?;
        match source.format(path) {
            Err(_) if is_executable(path) && source.formats().is_empty() => Ok(as_command()),
            format => Program::python(format?, path),
        }
    } else if is_executable(path) {
        Ok(as_command())
    } else {
        Err(Error::input(format!(
            "{} is not a strategy file (.toml), a Python bot (.py) or an executable; \
             rename it, compile it, or give its command as \"cmd:PROGRAM FILE\"",
            path.display()
        )))
    }
}
