//! Runs the examples in the README and the docs.
//!
//! In a `console` block, each line that starts with `$` is run in a folder that holds a copy of
//! `examples/`, and must print what follows it. `UPDATE_DOCS=1` writes the output into the page.
//! A `toml` block must be a valid strategy file.

use std::path::{Path, PathBuf};

use crate::lab::{Lab, ROOT};

fn pages() -> Vec<PathBuf> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn with_fresh_output(page: &str) -> String {
    let lab = Lab::new();
    lab.shell("cp -r $ROOT/examples .").succeeded();
    let refresh = |block: &str| match block.strip_prefix("console\n") {
        None => block.to_owned(),
        Some(session) => {
            let run = |command: &str| {
                let output = lab
                    .shell(&format!("exec 2>&1; {}", command.replace("cargo run --release --", "rps")))
                    .stdout;
                format!(
                    "$ {command}\n{output}{}",
                    if output.is_empty() || output.ends_with('\n') { "" } else { "\n" }
                )
            };
            "console\n".to_owned()
                + &session.lines().filter_map(|line| line.strip_prefix("$ ")).map(run).collect::<String>()
        }
    };
    page.split("```").map(refresh).collect::<Vec<_>>().join("```")
}

#[test]
fn every_example_prints_what_the_page_shows() {
    let mut sessions = 0;
    for path in pages() {
        let mut page = std::fs::read_to_string(&path).unwrap();
        let fresh = with_fresh_output(&page);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &fresh).unwrap();
            page.clone_from(&fresh);
        }
        let differing = page.lines().zip(fresh.lines()).find(|(shown, printed)| shown != printed);
        assert!(page == fresh, "{} is out of date: {differing:?}", path.display());
        sessions += blocks(&page, "console").count();
        for file in blocks(&page, "toml") {
            assert!(
                file.starts_with("[dependencies]") || rps_lab::Machine::from_toml(file).is_ok(),
                "{file}"
            );
        }
    }
    assert!(sessions >= 15, "{sessions}");
}

#[test]
fn every_link_leads_to_a_file() {
    for path in pages() {
        let page = std::fs::read_to_string(&path).unwrap();
        for target in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(path.parent().unwrap().join(target).exists(), "{target} in {}", path.display());
        }
    }
}

#[test]
#[ignore = "needs GNU parallel: run scripts/test-peers"]
fn the_gnu_parallel_recipe_gives_the_unsharded_result() {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/saved-runs.md")).unwrap();
    let (lab, recipe) =
        (Lab::new(), blocks(&page, "sh").find(|block| block.starts_with("parallel")).unwrap());
    assert_eq!(
        lab.shell(&format!("set -e; {recipe}")).succeeded().stdout,
        lab.rps("tournament @builtin --seed 1").stdout
    );
}
