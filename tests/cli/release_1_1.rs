//! Whatever release 1.1 printed is still printed, and what it saved still opens.

use crate::lab::Lab;
use crate::release_runner::assert_unchanged;

fn frozen_lab() -> Lab {
    let lab = Lab::new();
    lab.shell(r#"cp -r "$ROOT"/tests/fixtures/release-1.1/{players/*,*.run,*.jsonl,*.py} ."#).succeeded();
    lab
}

#[test]
fn built_ins_strategy_files_and_recorded_games_give_the_same_results() {
    assert_unchanged(&frozen_lab(), "built-ins.jsonl");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn bots_functions_and_classes_play_the_same() {
    assert_unchanged(&frozen_lab(), "bots.jsonl");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn solutions_get_the_same_grades() {
    assert_unchanged(&frozen_lab(), "exercises.jsonl");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn saved_runs_open_resume_and_notice_a_changed_player() {
    assert_unchanged(&frozen_lab(), "saved-runs.jsonl");
}
