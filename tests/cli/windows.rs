//! The build for Windows gives the results of this one. `scripts/test-windows` builds it, and runs it under Wine.

use crate::lab::{Lab, Run};

fn on_windows(lab: &Lab, arguments: &str) -> Run {
    // Wine decodes arguments and the names of files by the locale.
    lab.shell(&format!("LC_ALL=C.UTF-8 wine \"$RPS_EXE\" {arguments}"))
}

#[track_caller]
fn same_on_both(lab: &Lab, arguments: &str) -> String {
    let windows = on_windows(lab, arguments).succeeded().stdout;
    assert_eq!(windows, lab.rps(arguments).succeeded().stdout, "{arguments}");
    windows
}

#[test]
#[ignore = "needs Wine: run scripts/test-windows"]
fn the_main_job_and_the_exact_answers_are_the_same() {
    let lab = Lab::new();
    for (arguments, start) in [
        ("tournament cycle stick-or-switch stick-or-win champion --seed 1", "champion is best"),
        ("analyze --all", "cycle is best"),
        ("improve stick-or-win", "The best change"),
    ] {
        assert!(same_on_both(&lab, arguments).starts_with(start), "{arguments}");
    }
}

#[test]
#[ignore = "needs Wine: run scripts/test-windows"]
fn a_class_gives_the_same_names() {
    // Windows allows neither a colon nor a question mark in a file's name, and keeps `aux` for a device.
    const MAKE_ZIP: &str = r#"
import zipfile
files = {"Ana López": "mine.toml", "李明": "aux.toml", "Bo O'Neil Jr.": "week 3: why?.toml", "Cy": "src/a.toml"}
with zipfile.ZipFile("class.zip", "w") as download:
    for id, (student, file) in enumerate(files.items(), 101):
        download.writestr(f"{student}_{id}_assignsubmission_file/{file}", 'after.else = "up"\r\n')
"#;
    let lab = Lab::new();
    lab.write("make.py", MAKE_ZIP).shell("python3 make.py").succeeded();
    let standings = same_on_both(&lab, "tournament class.zip --seed 1 --format csv");
    for student in ["Ana López", "李明", "Bo O'Neil Jr.", "Cy"] {
        assert!(standings.contains(&format!(",{student},")), "{student}: {standings}");
    }
    assert!(!standings.contains("left_out"), "{standings}");
}

#[test]
#[ignore = "needs Wine: run scripts/test-windows"]
fn a_run_that_was_saved_on_windows_grows_on_linux() {
    let lab = Lab::new();
    lab.write("mine.toml", "after.else = 'beat'\r\n");
    let run = "tournament mine.toml markov random --seed 1";
    on_windows(&lab, &format!("{run} --matches 3 --save r.run -o first.txt")).succeeded();
    assert_eq!(lab.read("first.txt"), lab.rps(&format!("{run} --matches 3")).stdout);
    assert_eq!(lab.rps(&format!("{run} --save r.run")).succeeded().stdout, lab.rps(run).stdout);
}

#[test]
#[ignore = "needs Wine: run scripts/test-windows"]
fn a_bot_is_refused_with_the_remedy() {
    let lab = Lab::new();
    let run = on_windows(lab.agent("bot.py", "return 0"), "match bot.py rock");
    assert!(run.status == 2 && run.stderr.contains("WSL"), "{run:?}");
}
