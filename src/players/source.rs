//! A source file that is a whole line-protocol program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::deferred::{Built, Deferred};
use super::function::Functions;
use super::outlines::Outlines;
use super::player::Player;
use crate::bots::{Origin, Outside, build, code_in};
use crate::files::{FileKind, Language};

pub fn player(form: &str, origin: Origin, outlines: &Outlines) -> Player {
    match solution(&origin.main, outlines) {
        Some(functions) => Player::of_form(form, Err(functions.choose_one(&origin))),
        None => {
            let files = vec![origin.main.clone()];
            let recipe =
                move |run: &_| Ok(Built::new(Arc::new(Outside::of_executable(build(&origin, run)?))));
            Player::deferred(form, Deferred::new(files, recipe))
        }
    }
}

/// Its functions, if it is a solution to the exercise. A bot too may have a helper that takes four integers.
pub fn solution(path: &Path, outlines: &Outlines) -> Option<Functions> {
    let functions = Functions::of(path, outlines).ok().filter(|found| !found.strategies().is_empty())?;
    (functions.is_whole_exercise() || !looks_like_a_bot(path)).then_some(functions)
}

/// Whether it is a program, and spells a move as the line protocol does.
pub fn looks_like_a_bot(path: &Path) -> bool {
    static MOVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)["'`]([RPS]{1,3}|rock|paper|scissors)(\\n|%n)?["'`]|RPS_SEED|RPS_ROUNDS"#)
            .expect("the pattern is valid")
    });
    let source = code_in(path);
    let needs_main = FileKind::of(path).language().is_some_and(Language::is_compiled);
    MOVE.is_match(&source)
        && (!needs_main || source.split(|c: char| !c.is_alphanumeric()).any(|word| word == "main"))
}
