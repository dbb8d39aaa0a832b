use std::time::Duration;

use rps_lab_core::engine::RunContext;
use rps_lab_core::error::Result;
use rps_lab_core::settings::Settings;

use super::{CommandProgram, Origin, build};
use crate::os::RunLimits;
use crate::program::Program;

/// Builds and runs the first of `files`. Returns the program and what it printed.
fn build_and_run(files: &[(&str, &[u8])], is_sandboxed: bool) -> Result<(CommandProgram, String)> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("mine")).unwrap();
    files
        .iter()
        .for_each(|(name, code)| std::fs::write(folder.path().join("mine").join(name), code).unwrap());
    let run = RunContext::new(&Settings::new().sandbox(is_sandboxed));
    let program = build(&Origin::of_file(&folder.path().join("mine").join(files[0].0)), &run)?;
    let output = program.run("", RunLimits { time: Duration::from_secs(60), most_output: 100 }, &run)?;
    Ok((program, output.stdout + &output.stderr))
}

const C: &[u8] = b"#include <stdio.h>\n#include \"pick.h\"\nint main() { puts(pick()); }";
const PICK: [(&str, &[u8]); 2] =
    [("pick.h", b"char *pick();"), ("pick.c", b"char *pick() { return \"P\"; }")];

#[test]
fn a_program_is_known_by_the_sources_that_went_into_it() {
    let fingerprint = |extra: (&str, &[u8])| {
        let (program, printed) = build_and_run(&[("bot.c", C), PICK[0], PICK[1], extra], false).unwrap();
        assert_eq!(printed, "P\n");
        program.built.unwrap().fingerprint
    };
    assert_eq!(fingerprint(("other.c", b"int main() {}")), fingerprint(("notes.txt", b"")));
    assert_ne!(fingerprint(("pick.h", b"char *pick(void);")), fingerprint(("notes.txt", b"")));
}

#[test]
fn a_header_or_a_second_source_may_be_saved_as_utf16() {
    let utf16 =
        |text: &[u8]| [&b"\xff\xfe"[..], &Vec::from_iter(text.iter().flat_map(|&byte| [byte, 0]))].concat();
    for (name, code) in PICK {
        let files = [("bot.c", C), PICK[0], PICK[1], (name, &utf16(code))];
        assert_eq!(build_and_run(&files, false).unwrap().1, "P\n", "{name}");
    }
}

#[test]
fn a_failed_build_gives_the_compilers_error_and_the_same_words_each_time() {
    for (code, words) in [
        (&b"int main() { return x; }"[..], "bot.c does not build: bot.c:1:"),
        (b"int f(); int main() { f(); }", "undefined reference"),
    ] {
        let error = || build_and_run(&[("bot.c", code)], false).unwrap_err().to_string();
        assert!(error().contains(words) && error() == error(), "{}", error());
    }
}

#[test]
#[ignore = "needs Linux 5.15, a C++ compiler, Java and Node.js: run scripts/test-peers"]
fn every_language_builds_and_runs_in_the_sandbox_and_out_of_it() {
    let utf16 = Vec::from_iter(
        "\u{feff}#include <iostream>\r\nint main() { std::cout << \"P\\n\"; }"
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let programs: [&[(&str, &[u8])]; 5] = [
        &[("bot.c", C), PICK[0], PICK[1]],
        &[("bot.CPP", &utf16)],
        &[("my bot.rs", b"fn main() { println!(\"P\"); }")],
        &[("Bot.java", b"package a.b; // caf\xe9\npublic class Bot { public static void main(String[] a) { System.out.println('P'); } }")],
        &[("bot.js", b"console.log(require('./pick.js'))"), ("pick.js", b"module.exports = 'P'")],
    ];
    for (files, is_sandboxed) in programs.into_iter().flat_map(|files| [(files, false), (files, true)]) {
        assert_eq!(build_and_run(files, is_sandboxed).unwrap().1, "P\n", "{}", files[0].0);
    }
}

#[test]
#[ignore = "needs Linux 5.15 with Landlock: run scripts/test-peers"]
fn a_sandboxed_compiler_cannot_read_a_classmates_file() {
    let files: [(&str, &[u8]); 2] =
        [("bot.c", b"#include \"../theirs.c\""), ("../theirs.c", b"int main() {}")];
    assert!(build_and_run(&files, true).unwrap_err().to_string().contains("Permission denied"));
    assert!(build_and_run(&files, false).is_ok());
}
