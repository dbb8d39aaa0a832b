//! Finds the compiler or interpreter of a language.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use rps_lab_core::cancel::Cancel;
use rps_lab_core::error::{Error, Result};
use rps_lab_files::{Language, Toolchain};

use crate::os::{CommandLine, Ending, RunOptions, check_programs_can_run, run_once};

/// The language's compiler or interpreter, by its full path.
pub fn tool_for(language: &Language) -> Result<CommandLine> {
    #[cfg(browser)]
    return match language.toolchain {
        Toolchain::Gcc { language: dialect, .. } => CommandLine::parse(dialect),
        _ if language.name == "JavaScript" => CommandLine::parse("javascript"),
        _ => Err(crate::os::browser::page_limit(&format!("It is written in {}.", language.name))),
    };
    #[cfg(not(browser))]
    match language.toolchain {
        Toolchain::Gcc { variable, command, language } => {
            let given = std::env::var(variable).ok().filter(|given| !given.trim().is_empty());
            find(given.as_deref().unwrap_or(command))
                .map_err(|error| error.followed_by(&format!(", or set {variable} to a compiler")))
                .map(|compiler| if language == "c++" { with_modern_standard(compiler) } else { compiler })
        }
        Toolchain::Compiler(command) | Toolchain::Interpreter(command) => find(command).map(past_rustup),
        Toolchain::Java => find("javac"),
        _ => Err(Error::input(format!("rps cannot build {}", language.name))),
    }
}

/// As in `CXX=g++ -static`, if the user has chosen the language's compiler.
pub fn chosen_compiler(language: &Language) -> Option<String> {
    let Toolchain::Gcc { variable, .. } = language.toolchain else { return None };
    let given = std::env::var(variable).ok().filter(|given| !given.trim().is_empty())?;
    Some(format!("{variable}={given}"))
}

/// The error for a compiler that has refused correct code with `message`.
pub fn failing_compiler(language: &Language, message: &str) -> Error {
    let choice = chosen_compiler(language).map(|choice| format!(" ({choice})")).unwrap_or_default();
    Error::system(format!(
        "the {} compiler{choice} fails here even on a correct program: {message}",
        language.name
    ))
}

/// Finds `command` on `PATH`. A missing tool stops only the entries that need it, and is not their fault.
pub fn find(command: &str) -> Result<CommandLine> {
    check_programs_can_run()?;
    let command = CommandLine::parse(command)?;
    let missing = |_| {
        Error::unavailable(format!(
            "it needs `{}`, which is not on PATH; install it",
            command.program.display()
        ))
    };
    let program = command.locate().map_err(missing)?;
    Ok(CommandLine { program: std::path::absolute(&program).unwrap_or(program), ..command })
}

/// Replaces rustup's proxy with the real `rustc`. The proxy reads its settings from the home folder, which a
/// sandbox hides.
fn past_rustup(tool: CommandLine) -> CommandLine {
    static FOUND: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut command = std::process::Command::new(&tool.program);
        command.args(["--print", "sysroot"]);
        let output = run_once(command, RunOptions::within(Duration::from_secs(60)), &Cancel::new()).ok()?;
        Some(Path::new(output.stdout.trim()).join("bin/rustc"))
            .filter(|real| output.ending == Ending::Success && real.is_file())
    };
    let real = tool.program.ends_with("rustc").then(|| FOUND.get_or_init(ask).clone()).flatten();
    CommandLine { program: real.unwrap_or(tool.program), ..tool }
}

/// Adds `-std=gnu++17` if the compiler's default is older. Apple's Clang defaults to C++98 or C++14, and
/// students write C++17.
fn with_modern_standard(mut compiler: CommandLine) -> CommandLine {
    static STANDARD: OnceLock<Option<u32>> = OnceLock::new();
    let ask = || {
        let mut command = compiler.command();
        command.args(["-E", "-P", "-x", "c++", "-"]);
        let options = RunOptions { input: "__cplusplus\n", ..RunOptions::within(Duration::from_secs(60)) };
        run_once(command, options, &Cancel::new()).ok()?.stdout.trim().trim_end_matches('L').parse().ok()
    };
    // A teacher may choose a standard in CXX, but our own code around a function needs C++11.
    let is_chosen = compiler.arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"-std="));
    if STANDARD
        .get_or_init(ask)
        .is_some_and(|year_and_month| year_and_month < if is_chosen { 201_103 } else { 201_703 })
    {
        compiler.arguments.push("-std=gnu++17".into());
    }
    compiler
}
