//! What the user docs of release 1.2 show still works. `tests/examples` runs the examples of its API reference.

use std::path::Path;

use crate::docs::{blocks, pages, run_example};
use crate::lab::{Lab, ROOT};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join("tests/fixtures/release-1.2").join(name)).unwrap()
}

fn commands(page: &str) -> Vec<&str> {
    blocks(page, "console").flat_map(str::lines).filter_map(|line| line.strip_prefix("$ ")).collect()
}

fn run_all(commands: &[&str]) -> Result<(), String> {
    let lab = Lab::new();
    lab.shell("cp -r $ROOT/tests/fixtures/release-1.2/examples .").succeeded();
    commands.iter().try_for_each(|command| run_example(&lab, command).map(drop))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn every_command_in_its_manual_exits_as_it_did() {
    let current = Vec::from_iter(pages().iter().map(|page| std::fs::read_to_string(page).unwrap()));
    let changed = Lab::new().shell(
        "cd $ROOT; diff -rq tests/fixtures/release-1.2/examples examples | grep -v '^Only in examples'",
    );
    for page in fixture("manual.md").split("\n\n# docs/") {
        let old = commands(page);
        let shared_with =
            |today: &String| old.iter().zip(commands(today)).take_while(|(one, other)| *one == other).count();
        // `docs.rs` runs today's manual, so the commands that a page still starts with need not be run twice,
        // unless the later ones use their files.
        let shared = current.iter().map(shared_with).max().filter(|_| changed.stdout.is_empty()).unwrap_or(0);
        run_all(&old[shared..]).or_else(|_| run_all(&old)).unwrap_or_else(|problem| panic!("{problem}"));
    }
}

#[test]
fn every_file_in_its_manual_still_opens() {
    let manual = fixture("manual.md");
    for file in blocks(&manual, "toml").filter(|file| !file.starts_with("[dependencies]")) {
        assert!(
            rps_lab::Machine::from_toml(file).is_ok() || rps_lab::ExerciseFile::from_toml(file).is_ok(),
            "{file}"
        );
    }
}

#[test]
fn every_flag_in_its_help_is_still_known() {
    let lab = Lab::new();
    for line in fixture("flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = lab.rps(&format!("{command} --help")).succeeded().stdout;
        for flag in flags.split(' ') {
            assert!(help.split_whitespace().any(|word| word == flag), "rps {command} {flag}");
        }
    }
}
