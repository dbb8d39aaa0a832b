//! The player in a file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;
use rps_lab_bots::os::CommandLine;
use rps_lab_bots::{BotKind, ExternalBot, Interpreter, Origin, Outline, PythonFormat, Submission, build};
use rps_lab_core::engine::StrategyBackend;
use rps_lab_core::error::{Error, Result};
use rps_lab_core::limits;
use rps_lab_core::machine::Machine;
use rps_lab_files::{
    FileKind, Language, decode, first_bytes, has_shebang, is_executable, is_python, name_of, needs_toolchain,
    read_file, read_source, real_path, without_extension,
};

use super::deferred::{Built, Deferred};
use super::function::Functions;
use super::outlines::Outlines;
use super::player::Player;

fn read_machine(path: &Path) -> Result<Machine> {
    let bytes = read_file(path, limits::SOURCE_BYTES)?;
    Machine::from_named_toml(&decode(&bytes), &path.display().to_string())
}

/// The player in a file. The file's name and contents decide what kind of player it is.
pub fn player(form: &str, origin: Origin, outlines: &Outlines) -> Player {
    let path = &origin.main.clone();
    if FileKind::of(path) == FileKind::Strategy {
        let backend = read_machine(path).map(|machine| Arc::new(StrategyBackend::of_machine(machine)) as _);
        return named_after(path, "", Player::of_form(form, backend));
    }
    let kind = match (needs_toolchain(path), solution(path, outlines)) {
        (true, Some(functions)) => {
            return named_after(path, "source", Player::of_form(form, Err(functions.choose_one(&origin))));
        }
        (true, None) if answers_the_exercise(path) => {
            let refusal = Error::input(format!(
                "{0} is a solution to the exercise, not a bot. To test it, use `rps grade assignment {0}`",
                path.display()
            ));
            return named_after(path, "source", Player::of_form(form, Err(refusal)));
        }
        (true, None) => {
            let make =
                move |run: &_| Ok(Built::new(Arc::new(ExternalBot::of_executable(build(&origin, run)?))));
            return named_after(
                path,
                "source",
                Player::deferred(form, Deferred::new(vec![path.clone()], make)),
            );
        }
        (false, None) => bot_kind(path, outlines),
        // A whole solution may have a last function in the shape of a Kaggle agent, and it may read stdin.
        (false, Some(functions)) => (bot_kind(path, outlines).ok())
            .filter(|_| !functions.is_whole_exercise() || outlines.is_certain(path))
            .ok_or_else(|| functions.choose_one(&origin)),
    };
    bot(form, origin, kind)
}

pub fn bot(form: &str, origin: Origin, kind: Result<BotKind>) -> Player {
    let (path, format) = (origin.main.clone(), kind.as_ref().map(BotKind::format).unwrap_or_default());
    let external = kind.map(|kind| ExternalBot::new(kind, origin));
    let python =
        external.clone().ok().filter(|_| Submission::is_one(&path)).map(|bot| Box::new((path.clone(), bot)));
    let player = Player::of_form(form, external.map(|external| Arc::new(external) as _));
    named_after(&path, &format, Player { python, ..player })
}

/// A player for each of `members`, which are files that `notebook` writes. Without a `format`, each file's
/// format is detected.
pub fn agents(form: &str, notebook: &Path, members: &[PathBuf], format: Option<PythonFormat>) -> Vec<Player> {
    let outlines =
        Outline::of_members(&Vec::from_iter(members.iter().map(|member| (notebook, Some(member.as_path())))));
    let agent = |(member, outline): (&PathBuf, Result<Outline>)| {
        let named = PathBuf::from(format!("{}:{}", notebook.display(), member.display()));
        let format = format.map_or_else(|| outline?.format(&named), Ok);
        let kind = format.and_then(|format| BotKind::python(format, notebook));
        let identity = format!(
            "{} {} {}",
            kind.as_ref().map(BotKind::format).unwrap_or_default(),
            real_path(notebook).display(),
            member.display()
        );
        let bot = kind.map(|kind| ExternalBot::new(kind, origin(notebook)).playing(member.clone()));
        let python = bot.clone().ok().map(|bot| Box::new((named, bot)));
        let player = Player::of_form(form, bot.map(|bot| Arc::new(bot) as _))
            .called(&name_of(&without_extension(member)));
        Player { python, identity, may_be_renamed: true, ..player }
    };
    members.iter().zip(outlines).map(agent).collect()
}

/// The file's origin. It keeps the path as it was typed, for messages.
pub fn origin(path: &Path) -> Origin {
    Origin { main: path.into(), ..Origin::of_file(path) }
}

/// Names the player after its file. Its identity includes `format`, because one file read in two formats
/// makes two different players.
fn named_after(path: &Path, format: &str, player: Player) -> Player {
    let identity = format!("{format} {}", real_path(path).display());
    Player { identity, may_be_renamed: true, ..player.called(&name_of(&without_extension(path))) }
}

fn bot_kind(path: &Path, outlines: &Outlines) -> Result<BotKind> {
    let itself = CommandLine::of_file(path);
    if !Submission::is_one(path) {
        let refusal = || Error::input(format!("{} {}", path.display(), why_no_player(path)));
        return is_executable(path).then_some(BotKind::Command(itself)).ok_or_else(refusal);
    }
    let outline = outlines.get(path)?;
    let may_talk = outline.formats.is_empty() && is_python(path) && is_executable(path);
    if may_talk && has_shebang(path) {
        Ok(BotKind::Command(itself))
    } else if may_talk && !outline.is_openspiel {
        let program = Interpreter::python3()?.path.clone();
        Ok(BotKind::Command(CommandLine { program, arguments: vec![itself.program.into()] }))
    } else {
        BotKind::python(outline.format(path)?, path)
    }
}

/// The file's functions, if it is a solution to the exercise. Having a function of four integers is not
/// enough, since a bot may have such a helper too.
pub fn solution(path: &Path, outlines: &Outlines) -> Option<Functions> {
    let functions = Functions::of(path, outlines).ok().filter(|found| !found.strategies().is_empty())?;
    (functions.is_whole_exercise() || !looks_like_a_bot(path)).then_some(functions)
}

/// Whether the file is a solution to the first exercise, even one that has only been begun, and so is no bot.
pub fn is_solution(path: &Path) -> bool {
    let outlines = Outlines::of([path].into_iter().filter(|path| is_python(path)));
    let Ok(functions) = Functions::of(path, &outlines) else { return false };
    let is_begun = functions.defines("score_round") && !looks_like_a_bot(path)
        || functions.mistake.is_some() && answers_the_exercise(path);
    let is_bot = is_python(path)
        && bot_kind(path, &outlines).is_ok()
        && (!functions.is_whole_exercise() && !functions.has("strategy1") || outlines.is_certain(path));
    is_begun && !outlines.is_certain(path) || solution(path, &outlines).is_some() && !is_bot
}

/// Recognises a solution by its text, for a language whose functions we cannot list. If it were run as a bot,
/// such a program would wait for input for ever.
fn answers_the_exercise(path: &Path) -> bool {
    let source = read_source(path).unwrap_or_default().to_lowercase().replace('_', "");
    source.contains("strategy1") && source.contains("scoreround")
}

/// Whether it is a program, and spells a move as the line protocol does.
fn looks_like_a_bot(path: &Path) -> bool {
    static MOVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)["'`]([RPS]{1,3}|rock|paper|scissors)(\\n|%n)?["'`]|RPS_SEED|RPS_ROUNDS"#)
            .expect("the pattern is valid")
    });
    let source = read_source(path).unwrap_or_default();
    let needs_main = FileKind::of(path).language().is_some_and(Language::is_compiled);
    MOVE.is_match(&source)
        && (!needs_main || source.split(|c: char| !c.is_alphanumeric()).any(|word| word == "main"))
}

/// Whether it is the source of a line-protocol program.
pub fn is_bot_source(path: &Path, outlines: &Outlines) -> bool {
    looks_like_a_bot(path) && solution(path, outlines).is_none()
}

/// Why a file of an unknown kind cannot play, and what to do about it. The phrase follows the file's name.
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
