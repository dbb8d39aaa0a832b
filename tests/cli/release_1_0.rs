//! Whatever release 1.0 printed is still printed, and what it saved still opens.

use crate::lab::{Lab, text};
use crate::release_runner::{assert_unchanged, cases, changes};

fn frozen_lab() -> Lab {
    let lab = Lab::new();
    lab.shell(r#"cp "$ROOT"/tests/fixtures/release-1.0/{players/*.*,*.run,*.jsonl} ."#).succeeded();
    lab
}

#[test]
fn built_ins_and_strategy_files_give_the_same_results() {
    assert_unchanged(&frozen_lab(), "built-ins.jsonl");
}

#[test]
fn bots_play_and_forfeit_the_same() {
    assert_unchanged(&frozen_lab(), "bots.jsonl");
}

#[test]
fn the_exercises_and_play_give_the_same_answers() {
    assert_unchanged(&frozen_lab(), "exercises.jsonl");
}

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn the_roshambo_bots_make_the_same_moves() {
    assert_unchanged(&frozen_lab(), "openspiel.jsonl");
}

#[test]
fn a_saved_run_resumes_and_shards_join_to_the_unbroken_result() {
    let lab = frozen_lab();
    let before = lab.read("unfinished.run");
    assert_unchanged(&lab, "saved-runs.jsonl");

    let (whole_lines, _torn) = before.rsplit_once('\n').unwrap();
    assert!(lab.read("unfinished.run").starts_with(whole_lines), "the run began again");
    let unbroken =
        cases(&lab, "saved-runs.jsonl").into_iter().find(|case| case["name"] == "unbroken").unwrap();
    for files in ["unfinished.run", "shard-2.run shard-1.run"] {
        assert_eq!(
            changes(&unbroken, &lab.rps(&format!("report {files} --format json"))),
            [""; 0],
            "{files}"
        );
    }
}

#[test]
fn a_saved_run_still_notices_a_changed_player() {
    for (file, old, new) in [
        ("tactics.py", "+ 1", "+ 2"),
        ("weights.txt", "0.5", "0.6"),
        ("line.sh", "75", "76"),
        ("wary.toml", "= 2", "= 3"),
    ] {
        let lab = frozen_lab();
        let resume =
            cases(&lab, "saved-runs.jsonl").into_iter().find(|case| case["name"] == "resume").unwrap();
        let before = lab.read("unfinished.run");
        lab.write(file, lab.read(file).replace(old, new)).shell(text(&resume["command"])).refused();
        assert_eq!(lab.read("unfinished.run"), before, "{file}");
    }
}
