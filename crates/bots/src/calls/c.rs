//! Builds a student's file into a program that answers calls of its functions.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use rps_lab_core::engine::RunContext;
use rps_lab_core::error::{Error, ErrorKind, Result};
use rps_lab_files::{FileKind, HEADERS, folder_entries, is_java, is_python, name_of, read_source};

use crate::{CommandProgram, Definitions, Origin, Wrapper, build_to_grade, build_with};

/// What `before.h` calls the file's `main`.
const RENAMED_MAIN: &str = "rps_unused_main";

/// A function that is graded.
pub struct NumberedFunction<'a> {
    /// The number that selects this function at the start of a call's input line.
    pub number: usize,
    pub name: &'a str,
    /// How many integers it takes.
    pub arity: usize,
}

/// A program that plays the function `name`. `process.rs` is the other side.
pub fn build_function(origin: &Origin, name: &str, run: &RunContext) -> Result<CommandProgram> {
    if is_java(&origin.main) {
        return build_with(
            origin,
            &java_wrapper(&[NumberedFunction { number: 1, name, arity: 4 }], true),
            run,
        );
    }
    let before = before(origin)?;
    let after = format!("#define RPS_FUNCTION {name}\n{}", include_str!("../calls/c/after-1.2.txt"));
    let wrapper = Wrapper {
        // Saved runs hold a hash of this text, so before.h and after.h must never change. audit.h may.
        identity: format!("{before}#include \"{}\"\n{after}", name_of(&origin.main)),
        before: format!("{before}#define RPS_CALLED \"{name}\"\n{}", include_str!("../calls/c/audit.c")),
        after,
        ..Wrapper::default()
    };
    let build = |wrapper| build_with_helpers(origin, wrapper, |wrapper| build_with(origin, wrapper, run));
    match build(wrapper.clone()) {
        Err(error) if error.kind() == ErrorKind::Input && Definitions::read(&origin.main)?.main.is_some() => {
            build(Wrapper { leaves_out_main: true, ..wrapper })
        }
        built => built,
    }
}

/// A program that reads a function's number and its arguments, calls the function, and prints what it returns.
///
/// Nothing else reaches its standard output, and the file's own `main` plays no part.
pub fn build_calls(
    origin: &Origin,
    functions: &[NumberedFunction],
    run: &RunContext,
) -> Result<CommandProgram> {
    if is_python(&origin.main) {
        return python_calls(origin, functions);
    } else if is_java(&origin.main) {
        return build_with(origin, &java_wrapper(functions, false), run);
    }
    let (mut callers, mut cases) = (String::new(), String::new());
    for NumberedFunction { number, name, arity } in functions {
        let arguments = Vec::from_iter((1..=*arity).map(|place| format!("rps_numbers[{place}]"))).join(", ");
        callers += &format!("RPS_CALLER({number}, {name})\n");
        cases += &format!(
            "    if (rps_numbers[0] == {number}) rps_print(RPS_CALL({number}, {name}, {arguments}));\n"
        );
    }
    let wrapper = Wrapper {
        before: before(origin)? + include_str!("../calls/c/calls.h"),
        after: format!(
            "#undef main\n{callers}rps_int main(void) {{\n    rps_read_call();\n{cases}    return 0;\n}}\n"
        ),
        leaves_out_main: true,
        ..Wrapper::default()
    };
    build_with_helpers(origin, wrapper, |wrapper| build_to_grade(origin, Some(wrapper), run))
}

fn before(origin: &Origin) -> Result<String> {
    let source = read_source(&origin.main).map_err(|error| Error::input(error.to_string()))?;
    let before = include_str!("../calls/c/before-1.2.txt");
    if cfg!(browser) {
        let templates = before.find("#ifdef __cplusplus\n}").expect("before.h ends with its templates");
        return Ok(format!("{}{}", include_str!("../function/browser.h"), &before[templates..]));
    }
    let own_time = if has_its_own_time(&source) { "#define RPS_OWN_TIME\n" } else { "" };
    Ok(format!("{own_time}{before}"))
}

fn java_wrapper(functions: &[NumberedFunction], is_player: bool) -> Wrapper {
    let entries = functions.iter().map(|function| format!("{}={}", function.number, function.name));
    let entries = Vec::from_iter(entries).join(" ");
    let after = include_str!("../calls/java/Harness.java")
        .replace("RPS_FUNCTIONS", &entries)
        .replace("RPS_IS_PLAYER", &is_player.to_string());
    Wrapper { identity: format!("java {entries}"), after, leaves_out_main: true, ..Wrapper::default() }
}

#[cfg(unix)]
fn python_calls(origin: &Origin, functions: &[NumberedFunction]) -> Result<CommandProgram> {
    use rps_lab_files::no_room;

    use crate::executable::BuildOutput;
    use crate::python::{Interpreter, host};

    const MAIN: &str =
        "import sys; sys.path[0] = sys.argv[1]; from rps_host import calls; calls.main(*sys.argv[2:])";
    let folder = host::unpack().map_err(no_room)?;
    let decoded = folder.path().join("decoded");
    std::fs::write(&decoded, read_source(&origin.main)?).map_err(no_room)?;
    let mut arguments = vec!["-B".into(), "-c".into(), MAIN.into(), folder.path().into()];
    arguments.extend([rps_lab_files::absolute(&origin.main)?.into(), decoded.into()]);
    arguments
        .extend(functions.iter().map(|function| format!("{}={}", function.number, function.name).into()));
    let command = crate::os::CommandLine { program: Interpreter::python3()?.path.clone(), arguments };
    let built = BuildOutput {
        folder: folder.into(),
        sources: Vec::new(),
        fingerprint: String::new(),
        earlier_fingerprint: String::new(),
        warnings: Vec::new(),
        can_batch: true,
    };
    Ok(CommandProgram::of_build(command, origin.clone(), built))
}

/// Outside Unix, only the web page can run Python, and it already has the `rps_host` package.
#[cfg(not(unix))]
fn python_calls(origin: &Origin, functions: &[NumberedFunction]) -> Result<CommandProgram> {
    let mut arguments = vec!["--calls".into(), origin.main.clone().into()];
    arguments
        .extend(functions.iter().map(|function| format!("{}={}", function.number, function.name).into()));
    let program = crate::Interpreter::python3()?.path.clone();
    Ok(CommandProgram::of_command(crate::os::CommandLine { program, arguments }, origin.clone()))
}

/// If the file alone does not build, the sources beside it are tried too.
fn build_with_helpers(
    origin: &Origin,
    mut wrapper: Wrapper,
    build: impl Fn(&Wrapper) -> Result<CommandProgram>,
) -> Result<CommandProgram> {
    let mut built = build(&wrapper);
    if built.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
        wrapper.helpers = helpers(&origin.main);
        if !wrapper.helpers.is_empty() {
            built = build(&wrapper).or(built);
        }
    }
    built.map_err(|error| match error.kind() {
        ErrorKind::Input => Error::input(error.to_string().replace(RENAMED_MAIN, "main")),
        _ => error,
    })
}

/// Whether the file declares its own `time`, which would clash with the wrapper's fake `time` function.
fn has_its_own_time(source: &str) -> bool {
    let declaration =
        r"\b(int|long|short|unsigned|char|bool|float|double|void|auto)\s+(\w+\s*(=[^,;()]*)?,\s*)*time\b";
    let call = r"\btime\s*\(\s*(0|NULL|nullptr|&\w+)\s*\)";
    let holds = |pattern| Regex::new(pattern).expect("the pattern is valid").is_match(source);
    holds(declaration) && !holds(call)
}

/// The source files next to `main` that have no matching header, and define neither `main` nor a strategy.
fn helpers(main: &Path) -> Vec<PathBuf> {
    let main = std::path::absolute(main).unwrap_or(main.into());
    let is_helper = |path: &PathBuf| {
        *path != main
            && FileKind::of(path) == FileKind::of(&main)
            && !HEADERS.iter().any(|header| path.with_extension(header).exists())
            && Definitions::read(path).is_ok_and(|found| !found.has("main") && found.taking(4).is_empty())
    };
    folder_entries(main.parent().unwrap_or(&main)).unwrap_or_default().into_iter().filter(is_helper).collect()
}
