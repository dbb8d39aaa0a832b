//! The files of freeCodeCamp's project.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use rps_lab_core::text;
use rps_lab_files::class::{Class, Student};
use rps_lab_files::{code_in, is_python};

pub const BOT_FILE: &str = "RPS.py";
pub const GAME_FILE: &str = "RPS_game.py";

/// The hash of the game's file as freeCodeCamp publishes it, without comments and white space.
const PUBLISHED: &str = "f7341d8a2a256aceb29660e2";

pub fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Whether it comes with the project, and is not for the learner to write.
pub fn is_given(path: &Path) -> bool {
    [GAME_FILE, "main.py", "test_module.py"].iter().any(|name| is_called(path, name))
}

fn defines_player(path: &Path) -> bool {
    static PLAYER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(def\s+player\s*\(|player\s*=)").expect("a valid pattern"));
    is_python(path) && PLAYER.is_match(&code_in(path))
}

/// Those of `files` that may be the bot: each `RPS.py`, and then the others that define `player`.
pub fn bots_among(files: &[PathBuf]) -> Vec<&Path> {
    let (named, others): (Vec<&Path>, _) =
        files.iter().map(PathBuf::as_path).partition(|file| is_called(file, BOT_FILE));
    named.into_iter().chain(others.into_iter().filter(|file| defines_player(file))).collect()
}

/// Whether the files of a single project were taken for students.
pub fn is_one_project(class: &Class) -> bool {
    let is_only =
        |student: &Student, name| matches!(student.files.as_slice(), [file] if is_called(file, name));
    [BOT_FILE, GAME_FILE].iter().all(|name| class.students.iter().any(|student| is_only(student, name)))
}

pub fn is_as_published(game: &Path) -> bool {
    let code = code_in(game);
    let words = code.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    text::short_hash(String::from_iter(words)) == PUBLISHED
}
