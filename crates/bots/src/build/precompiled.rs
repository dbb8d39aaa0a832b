//! Optimisations that make C and C++ quicker to grade, without changing any result.
//!
//! Most of a build's time is spent on `<iostream>`, so the headers that many students include first are
//! precompiled. Most of a test case's time is spent starting the program, so `batch.c` is linked in, and
//! forks the program for each case.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use regex_lite::Regex;
use rps_lab_core::engine::RunContext;
use rps_lab_files::{Language, Scratch, Toolchain, read_source};

use super::definitions::tokens;
use crate::os::{Ending, RunOptions, run_once};
use crate::toolchain::tool_for;

/// Precompiling takes about as long as three builds, so it waits until this many files start with the same
/// `#include` lines.
const FILES_WORTH_A_HEADER: usize = 4;
/// Each precompiled header takes tens of megabytes in the temporary folder.
const MOST_HEADERS: usize = 6;

#[derive(Default)]
pub struct Shortcuts {
    /// Extra arguments for the compiler.
    pub arguments: Vec<OsString>,
    /// The folders that the compiler must be able to read because of those arguments.
    pub folders: Vec<PathBuf>,
    pub can_batch: bool,
}

/// The compiler's flags, and the text of a file.
type Recipe = (Vec<&'static str>, String);

/// What has been compiled for one run.
#[derive(Default)]
struct Precompiled {
    uses: HashMap<Recipe, usize>,
    /// The output folder of each recipe, or `None` if the compiler failed.
    folders: HashMap<Recipe, Arc<OnceLock<Option<Scratch>>>>,
}

impl Shortcuts {
    /// The shortcuts for compiling the file `main` with `flags`. A shortcut that cannot be built is left out.
    pub fn of(language: &Language, main: &Path, flags: &[&'static str], run: &RunContext) -> Self {
        let mut shortcuts = Self::default();
        let Toolchain::Gcc { language: name, .. } = language.toolchain else { return shortcuts };
        let batch = (vec!["-c", "-w", "-x", name], include_str!("../calls/c/process.c").to_owned());
        if let Some(folder) = compiled(language, batch, "batch.o", run) {
            shortcuts.arguments.push(folder.join("batch.o").into());
            shortcuts.folders.push(folder);
            shortcuts.can_batch = true;
        }
        let header = (name == "c++").then(|| common_start(&read_source(main).ok()?, flags, run)).flatten();
        if let Some(folder) = header.and_then(|header| compiled(language, header, "source.gch", run)) {
            shortcuts.arguments.extend(["-include".into(), folder.join("source").into()]);
            shortcuts.folders.push(folder);
        }
        shortcuts
    }
}

/// The longest run of standard headers that both `code` and enough other files start with.
fn common_start(code: &str, flags: &[&'static str], run: &RunContext) -> Option<Recipe> {
    // The header is compiled outside the sandbox, so only plain names of system headers are accepted.
    static STANDARD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*#\s*include\s*<([a-z_]+(?:\.h)?|bits/stdc\+\+\.h)>\s*(//[^\\]*)?$")
            .expect("a valid pattern")
    });
    let shared = run.shared::<Mutex<Precompiled>>();
    let mut known = shared.lock();
    let (mut recipe, mut best) = (([flags, &["-x", "c++-header"]].concat(), String::new()), None);
    for found in tokens(code).map_while(|token| STANDARD.captures(token.as_str())).take(30) {
        recipe.1 += &format!("#include <{}>\n", &found[1]);
        let has_room = known.folders.len() <= MOST_HEADERS || known.folders.contains_key(&recipe);
        let uses = known.uses.entry(recipe.clone()).or_default();
        *uses += 1;
        if *uses >= FILES_WORTH_A_HEADER && has_room {
            best = Some(recipe.clone());
        }
    }
    best
}

/// Compiles `recipe` once for the run. Returns the folder that holds its text as `source`, and the compiled
/// file as `output`.
fn compiled(language: &Language, recipe: Recipe, output: &str, run: &RunContext) -> Option<PathBuf> {
    let shared = run.shared::<Mutex<Precompiled>>();
    let slot = shared.lock().folders.entry(recipe.clone()).or_default().clone();
    let compile = || {
        let (folder, mut command) = (Scratch::new().ok()?, tool_for(language).ok()?.command());
        std::fs::write(folder.path().join("source"), &recipe.1).ok()?;
        command.args(&recipe.0).arg(folder.path().join("source")).arg("-o").arg(folder.path().join(output));
        let ended =
            run_once(command, RunOptions::within(Duration::from_secs(120)), &run.settings.cancel).ok()?;
        (ended.ending == Ending::Success).then_some(folder)
    };
    slot.get_or_init(compile).as_ref().map(|folder| folder.path().to_owned())
}
