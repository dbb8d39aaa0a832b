//! What is compiled once for a run, and used in many builds of C and C++.
//!
//! That is the harness's own code, and the headers that many students include first. Most of a build's time would
//! otherwise be spent on `<iostream>`. A trial program also shows whether a quicker linker works on this machine.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use regex_lite::Regex;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::{Language, Scratch, code_in, no_room};

use crate::definitions::tokens;
use crate::os::{Ending, RunOptions, run_once};
use crate::toolchain::{failing_compiler, tool_for};

const HARNESS: &str = concat!(
    "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n",
    include_str!("../calls/c/calls.h"),
    include_str!("../calls/c/calls.c"),
    include_str!("../calls/c/seeding.c"),
    include_str!("../calls/c/audit.c"),
    include_str!("../calls/c/process.c"),
);
/// With this flag, a variable that is never set has the same value on every machine. GCC has it from version 12.
const FILL_VARIABLES: &str = "-ftrivial-auto-var-init=pattern";
/// GNU's default linker spends a third of a small C++ build on the standard library's symbols. Gold is much quicker,
/// but not every machine has it.
const QUICK_LINKER: &str = "-fuse-ld=gold";
/// Precompiling takes about as long as three builds, so it waits until this many files start with the same
/// `#include` lines.
const FILES_WORTH_A_HEADER: usize = 4;
/// Each precompiled header takes tens of megabytes in the temporary folder.
const MOST_FILES: usize = 10;

#[derive(Default)]
pub struct Precompiled {
    /// Extra arguments for the compiler.
    pub arguments: Vec<OsString>,
    /// The folders that the compiler must be able to read because of those arguments.
    pub folders: Vec<PathBuf>,
}

/// The compiler's flags, and the text of a file.
type Source = (Vec<&'static str>, String);

#[derive(Default)]
struct Store {
    uses: HashMap<Source, usize>,
    folders: HashMap<Source, Arc<OnceLock<Result<Scratch>>>>,
}

impl Precompiled {
    /// `dialect` follows the compiler's `-x`. Only a function that `plays` can be audited.
    pub fn add_harness(
        &mut self,
        language: &Language,
        dialect: &'static str,
        plays: bool,
        run: &RunContext,
    ) -> Result<()> {
        let flags = ["-c", "-w", "-x", dialect, if plays { "-DRPS_PLAYS" } else { "-URPS_PLAYS" }];
        let with = |more: &[&'static str]| {
            compiled(language, ([&flags, more].concat(), HARNESS.into()), "harness.o", run)
        };
        let folder = match with(&[FILL_VARIABLES]) {
            Ok(folder) => {
                self.arguments.push(FILL_VARIABLES.into());
                folder
            }
            Err(_) => with(&[])?,
        };
        self.arguments.push(folder.join("harness.o").into());
        self.folders.push(folder);
        Ok(())
    }

    /// Adds the standard headers that the C++ file `main` starts with, if enough other files start with them too.
    pub fn add_header(&mut self, language: &Language, main: &Path, flags: &[&'static str], run: &RunContext) {
        let header = common_start(&code_in(main), flags, run);
        if let Some(folder) = header.and_then(|header| compiled(language, header, "source.gch", run).ok()) {
            self.arguments.extend(["-include".into(), folder.join("source").into()]);
            self.folders.push(folder);
        }
    }

    /// Names the standard headers that the C++ file `main` starts with. The web page precompiles them itself.
    pub fn name_headers(&mut self, main: &Path) {
        for header in leading_headers(&code_in(main)) {
            self.arguments.extend(["-include".into(), header.into()]);
        }
    }

    /// Links C++ with the quick linker, if that can link a correct program here.
    pub fn add_quick_linker(&mut self, language: &Language, run: &RunContext) {
        let trial = (vec![QUICK_LINKER, "-x", "c++"], "int main() {}\n".into());
        if compiled(language, trial, "program", run).is_ok() {
            self.arguments.push(QUICK_LINKER.into());
        }
    }
}

/// The standard headers that `code` starts with.
fn leading_headers(code: &str) -> impl Iterator<Item = &str> {
    // The header is compiled outside the sandbox, so only plain names of system headers are accepted.
    static STANDARD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*#\s*include\s*<([a-z_]+(?:\.h)?|bits/stdc\+\+\.h)>\s*(//[^\\]*)?$")
            .expect("a valid pattern")
    });
    tokens(code).map_while(|token| Some(STANDARD.captures(token.as_str())?.get(1)?.as_str())).take(30)
}

/// The longest run of standard headers that both `code` and enough other files start with.
fn common_start(code: &str, flags: &[&'static str], run: &RunContext) -> Option<Source> {
    let shared = run.shared::<Mutex<Store>>();
    let mut known = shared.lock();
    let (mut source, mut best) = (([flags, &["-x", "c++-header"]].concat(), String::new()), None);
    for header in leading_headers(code) {
        source.1 += &format!("#include <{header}>\n");
        let has_room = known.folders.len() < MOST_FILES || known.folders.contains_key(&source);
        let uses = known.uses.entry(source.clone()).or_default();
        *uses += 1;
        if *uses >= FILES_WORTH_A_HEADER && has_room {
            best = Some(source.clone());
        }
    }
    best
}

/// Compiles `source` once for the run. Returns the folder that holds its text as `source`, and the compiled
/// file as `output`.
fn compiled(language: &Language, source: Source, output: &str, run: &RunContext) -> Result<PathBuf> {
    let shared = run.shared::<Mutex<Store>>();
    let slot = shared.lock().folders.entry(source.clone()).or_default().clone();
    let compile = || {
        let (folder, tool) = (Scratch::new().map_err(no_room)?, tool_for(language)?);
        std::fs::write(folder.path().join("source"), &source.1).map_err(no_room)?;
        let attempt = || {
            let mut command = tool.command();
            command
                .args(&source.0)
                .arg(folder.path().join("source"))
                .arg("-o")
                .arg(folder.path().join(output));
            run_once(command, RunOptions::within(Duration::from_secs(120)), &run.settings.cancel)
        };
        let mut ended = attempt()?;
        if ended.ending.was_killed() {
            ended = attempt()?;
        }
        match ended.ending {
            Ending::Success => Ok(folder),
            _ => Err(rps_lab_files::check_room()
                .err()
                .unwrap_or_else(|| failing_compiler(language, &ended.stderr))),
        }
    };
    slot.get_or_init(compile).as_ref().map(|folder| folder.path().to_owned()).map_err(Error::clone)
}
