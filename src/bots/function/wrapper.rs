//! Builds a C or C++ file, untouched, into a program that answers calls of one of its functions.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::bots::{Definitions, Executable, Origin, Wrapper, build_with};
use crate::engine::RunContext;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{FileKind, HEADERS, name_of};
use crate::os::folder_entries;
use crate::{limits, text};

/// What `before.h` calls the file's `main`.
const RENAMED_MAIN: &str = "rps_unused_main";

pub fn build_function(origin: &Origin, name: &str, run: &RunContext) -> Result<Executable> {
    let bytes = text::read_file(&origin.main, limits::SOURCE_BYTES)
        .map_err(|error| Error::input(error.to_string()))?;
    let own_time = if has_its_own_time(&text::decode(&bytes)) { "#define RPS_OWN_TIME\n" } else { "" };
    let before = format!("{own_time}{}", include_str!("before.h"));
    let after = format!("#define RPS_FUNCTION {name}\n{}", include_str!("after.h"));
    let mut wrapper = Wrapper {
        // Saved runs hold a hash of this text, so before.h and after.h must never change. audit.h may.
        identity: format!("{before}#include \"{}\"\n{after}", name_of(&origin.main)),
        before: format!("{before}#define RPS_CALLED \"{name}\"\n{}", include_str!("audit.h")),
        after,
        helpers: Vec::new(),
    };
    let mut built = build_with(origin, &wrapper, run);
    if built.as_ref().is_err_and(|error| error.to_string().to_lowercase().contains("undefined")) {
        wrapper.helpers = helpers(&origin.main);
        if !wrapper.helpers.is_empty() {
            built = build_with(origin, &wrapper, run).or(built);
        }
    }
    built.map_err(|error| match error.kind() {
        ErrorKind::Input => Error::input(error.to_string().replace(RENAMED_MAIN, "main")),
        _ => error,
    })
}

/// Whether `time` is a name of the file's own, which the wrapper's clock would clash with.
fn has_its_own_time(source: &str) -> bool {
    let declaration =
        r"\b(int|long|short|unsigned|char|bool|float|double|void|auto)\s+(\w+\s*(=[^,;()]*)?,\s*)*time\b";
    let call = r"\btime\s*\(\s*(0|NULL|nullptr|&\w+)\s*\)";
    let holds = |pattern| Regex::new(pattern).expect("the pattern is valid").is_match(source);
    holds(declaration) && !holds(call)
}

/// The sources beside `main` that have no header, and are no programs themselves.
fn helpers(main: &Path) -> Vec<PathBuf> {
    let main = std::path::absolute(main).unwrap_or(main.into());
    let is_helper = |path: &PathBuf| {
        *path != main
            && FileKind::of(path) == FileKind::of(&main)
            && !HEADERS.iter().any(|header| path.with_extension(header).exists())
            && Definitions::read(path).is_ok_and(|found| !found.has("main") && found.strategies.is_empty())
    };
    folder_entries(main.parent().unwrap_or(&main)).unwrap_or_default().into_iter().filter(is_helper).collect()
}
