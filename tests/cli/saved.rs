use serde_json::json;

use crate::lab::{Lab, finish, signal, utf16, wait_until};

const CALL: &str = "tournament @classic biased markov --rounds 50 --matches 7 --format json";

fn unbroken(lab: &Lab) -> String {
    lab.rps(&format!("{CALL} --seed 1")).succeeded().stdout
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_unbroken_result() {
    let lab = Lab::new();
    let expected = unbroken(&lab);
    lab.rps(&format!("{CALL} --seed 1 --save whole.run")).succeeded();
    let whole = lab.read("whole.run");
    let line_ends = whole.match_indices('\n').flat_map(|(end, _)| [end - 1, end, end + 1]);
    for cut in (0..whole.len()).step_by(29).chain(line_ends) {
        lab.write("cut.run", &whole[..cut]);
        assert_eq!(
            lab.rps(&format!("{CALL} --seed 1 --save cut.run")).succeeded().stdout,
            expected,
            "cut at {cut}"
        );
        assert_eq!(lab.rps("report cut.run --format json").stdout, expected, "cut at {cut}");
    }
    assert_eq!(lab.rps(&format!("{CALL} --save whole.run")).stdout, expected, "the seed comes from the file");
    assert_eq!(lab.read("whole.run"), whole);
}

#[test]
fn an_interrupted_run_keeps_its_work_and_holds_its_lock_until_then() {
    for name in ["INT", "KILL"] {
        let lab = Lab::new();
        lab.script(
            "bot",
            "cd $LAB; echo x >> starts; [ -e .go ] || [ $(wc -l < starts) -le 5 ] || sleep 600; sleep 0.06; exec yes P",
        );
        let call = "tournament ./bot biased --rounds 20 --matches 8 --seed 1 -j 1 --format json";
        let child = lab.start(&format!("{call} --save a.run"));
        wait_until("four matches are played", || lab.read("starts").lines().count() == 6);
        lab.rps(&format!("{call} --save a.run")).refused_for("another run is writing");
        signal(&child, name);
        finish(child);
        assert_eq!(lab.json("report a.run")["missing"]["matches"], 4);
        let resumed =
            lab.write(".go", "").write("starts", "").rps(&format!("{call} --save a.run")).succeeded();
        assert_eq!(lab.read("starts").lines().count(), 1 + 4);
        assert_eq!(resumed.stdout, lab.rps(call).stdout);
    }
}

#[test]
fn a_full_disk_is_an_error_and_the_run_resumes() {
    let lab = Lab::new();
    lab.shell(&format!("trap '' XFSZ; ulimit -f 1; rps {CALL} --seed 1 --save a.run"))
        .refused_for("the same command resumes");
    assert_eq!(lab.rps(&format!("{CALL} --save a.run")).stdout, unbroken(&lab));
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_left_untouched() {
    let lab = Lab::new();
    lab.write("bot.py", "import helper\ndef player(p): return helper.MOVE")
        .write("helper.py", "MOVE = 'R'")
        .write("s.toml", "[after]\nelse = 'up'");
    let call = "tournament bot.py s.toml --rounds 5 --save a.run";
    lab.rps(&format!("{call} --seed 1")).succeeded();
    let saved = lab.read("a.run") + "{\"torn";
    let refuses = |contents: &str, rest: &str, words: &str| {
        lab.write("a.run", contents).rps(&format!("{call} {rest}")).refused_for(words);
        assert_eq!(lab.read("a.run"), contents);
    };
    refuses(&saved, "--seed 2", "--seed 1, not 2");
    refuses(&saved, "--matches 3", "--matches 20, not 3");
    refuses(&saved, "--shard 1/2", "shard 1/1");
    refuses(&saved, "--move-time 1", "other limits");
    refuses(&saved, "rock --matches 3", "--matches 20, not 3");
    refuses(&saved, "--output a.run", "would overwrite");
    refuses("my essay", "", "not a saved run");
    refuses(&saved.replace("version 1", "version 99"), "", "newer rps");
    refuses(&saved.replacen("\"won\":", "\"won\":1", 1), "", "line 3 is damaged");
    lab.write("s.toml", "[after]\nelse = 'down'");
    refuses(&saved, "", "s has changed");
    lab.write("helper.py", "MOVE = 'P'");
    refuses(&saved, "", "bot has changed");
}

#[test]
fn shards_join_into_the_unsharded_result_in_every_format() {
    let lab = Lab::new();
    let call = CALL.replace("--format json", "--seed 1");
    for of in [3, 4, 75] {
        lab.shell(&format!(
            "for i in $(seq {of}); do rps {call} --shard $i/{of} --save $i-of-{of}.run || exit; done"
        ))
        .succeeded();
        for format in ["table", "json", "csv", "html"] {
            assert_eq!(
                lab.rps(&format!("report *-of-{of}.run --format {format}")).stdout,
                lab.rps(&format!("{call} --format {format}")).stdout
            );
        }
    }
    assert_eq!(
        lab.rps("report 1-of-3.run 2-of-75.run *-of-4.run 1-of-4.run --format json").stdout,
        unbroken(&lab),
        "no match counts twice"
    );
    let missing = &lab.json("report 1-of-3.run 3-of-3.run 3-of-3.run")["missing"];
    assert_eq!((&missing["matches"], &missing["shards"]), (&json!(23), &json!(["2/3"])));
    lab.rps("report 1-of-3.run").prints_snapshot();
    lab.rps(&format!("{CALL} --seed 2 --save other.run")).succeeded();
    lab.rps("report 1-of-3.run other.run").refused();
    lab.rps("tournament --shard 1/2 --save x.run").refused();
}

/// Replaying the fixture also pins the random streams, the built-ins' moves and the fingerprints.
#[test]
fn version_1_files_open_and_resume() {
    let lab = Lab::new();
    lab.shell("cp $ROOT/tests/fixtures/version-1* .").succeeded();
    let results = lab.json("report version-1.run");
    assert_eq!(
        (&results["pairs"][0]["players"], &results["pairs"][0]["mean"]),
        (&json!(["rock", "paper"]), &json!(-30.0))
    );
    let call = "tournament rock paper version-1-rules.toml version-1-states.toml markov iocaine version-1-bot.py --rounds 30 --matches 5 --seed 1";
    assert_eq!(lab.json(call), results);
    lab.shell("head -9 version-1.run > part.run").succeeded();
    assert_eq!(lab.json(&format!("{} --save part.run", call)), results);
    let resaved = utf16(&lab.read("version-1.run").replace('\n', "\r\n\r\n"));
    assert_eq!(lab.write("windows.run", resaved).json("report windows.run"), results);
    lab.rps(&format!("{call} --save windows.run")).refused();
}

#[test]
fn version_2_files_open_and_resume() {
    let lab = Lab::new();
    lab.shell("cp $ROOT/tests/fixtures/version-* .").succeeded();
    for (file, call) in [
        ("version-2-kaggle.run", "tournament rock paper markov random --rules kaggle"),
        ("version-2-evaluation.run", "evaluate markov --against rock version-1-bot.py random"),
    ] {
        let call = format!("{call} --rounds 30 --matches 5 --seed 1");
        let results = lab.json(&call);
        assert_eq!(lab.json(&format!("report {file}")), results);
        lab.shell(&format!("head -3 {file} > part.run")).succeeded();
        assert_eq!(lab.json(&format!("{call} --save part.run")), results);
    }
}
