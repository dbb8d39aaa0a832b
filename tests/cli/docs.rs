//! Runs the examples in the README and the docs.
//!
//! In a `console` block, each line that starts with `$` is run in a folder that holds a copy of
//! `examples/`, and must print what follows it. `INSTA_UPDATE=always` writes the output into the page.
//! Each of its programs must succeed, unless the line ends with a comment such as `# exits with 2`.
//! A `toml` block must be a valid strategy file or exercise file.

use std::path::{Path, PathBuf};

use crate::lab::{Lab, ROOT};

pub fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/tutorials"].map(|folder| Path::new(ROOT).join(folder).read_dir().unwrap());
    let docs = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

pub fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// What `command` prints, or an error if its exit status is not the one that it states.
pub fn run_example(lab: &Lab, command: &str) -> Result<String, String> {
    let stated = command.rsplit_once("# exits with ").map_or("0", |(_, status)| status);
    let mut line = command.replace("cargo run --release --", "rps");
    if !cfg!(target_os = "linux") {
        // This is what the teacher's tutorial says to do on a Mac.
        line = line.replace("rps grade ", "rps grade --sandbox off ");
    }
    // A later program in a pipeline or a list must not hide an earlier one's failure.
    let run =
        lab.shell(&format!("exec 2>&1; set -o pipefail; trap 'failed=$?' ERR\n{line}\nexit ${{failed:-$?}}"));
    if run.status.to_string() != stated {
        return Err(format!(
            "`{command}` exits with {}, not {stated}. It printed:\n{}",
            run.status, run.stdout
        ));
    }
    Ok(run.stdout)
}

fn with_fresh_output(page: &str) -> String {
    let lab = Lab::new();
    lab.shell("cp -r $ROOT/examples .").succeeded();
    let refresh = |block: &str| match block.strip_prefix("console\n") {
        None => block.to_owned(),
        Some(session) => {
            let run = |command: &str| {
                let output = run_example(&lab, command).unwrap_or_else(|problem| panic!("{problem}"));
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
        if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
            std::fs::write(&path, &fresh).unwrap();
            page.clone_from(&fresh);
        }
        let changes = similar::TextDiff::from_lines(&page, &fresh);
        assert!(page == fresh, "{} is out of date:\n{}", path.display(), changes.unified_diff());
        sessions += blocks(&page, "console").count();
        for file in blocks(&page, "toml") {
            assert!(
                file.starts_with("[dependencies]")
                    || rps_lab::Machine::from_toml(file).is_ok()
                    || rps_lab::ExerciseFile::from_toml(file).is_ok(),
                "{file}"
            );
        }
    }
    assert!(sessions >= 15, "{sessions}");
}

#[test]
fn an_example_must_exit_with_the_status_that_it_states() {
    let lab = Lab::new();
    for command in ["rps match cylce rock", "rps match cylce rock | cat", "rps match cylce rock; echo done"] {
        assert!(run_example(&lab, command).unwrap_err().contains("exits with 2, not 0"), "{command}");
        assert!(
            run_example(&lab, &format!("{command}  # exits with 2")).unwrap().contains("cycle"),
            "{command}"
        );
    }
    assert!(run_example(&lab, "rps match cycle rock  # exits with 2").is_err());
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
fn the_table_of_contents_has_every_page() {
    let contents = std::fs::read_to_string(Path::new(ROOT).join("docs/SUMMARY.md")).unwrap();
    for path in pages() {
        let Ok(page) = path.strip_prefix(Path::new(ROOT).join("docs")) else { continue };
        assert!(
            page.ends_with("SUMMARY.md") || contents.contains(&format!("({})", page.display())),
            "{page:?}"
        );
    }
}

#[test]
fn what_a_student_is_shown_fits_on_one_screen() {
    let lab = Lab::new();
    for call in [
        "improve stick-or-win",
        "improve rock --against markov cycle --rounds 50",
        "analyze",
        "explain cycle --against random",
    ] {
        let [brief, all] =
            ["", "--all"].map(|flag| lab.rps(&format!("{call} {flag}")).succeeded().stdout.lines().count());
        assert!(brief <= 30 && brief < all, "{call}: {brief} and {all} lines");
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

#[test]
#[ignore = "needs Debian's slurm-wlm: run scripts/test-peers"]
fn the_slurm_recipe_gives_the_unsharded_result() {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/saved-runs.md")).unwrap();
    let lab = Lab::new();
    lab.write("recipe.sh", blocks(&page, "sh").find(|block| block.starts_with("sbatch")).unwrap());
    lab.shell("mkdir bots && cp $ROOT/examples/strategies/*.toml $ROOT/examples/bots/kaggle_agent.py bots");
    lab.shell("$ROOT/scripts/with-slurm bash -e recipe.sh").succeeded();
    assert_eq!(lab.read("all.html"), lab.rps("tournament bots/ --seed 1 --format html").succeeded().stdout);
}
