//! A saved run takes more players and more matches.

use crate::lab::{Lab, finish, signal, wait_until};

const FLAGS: &str = "--rounds 20 --seed 1";

/// Grows `a.run` to `call`. The run and the report on it must print what a fresh run does.
#[track_caller]
fn assert_grows(lab: &Lab, call: &str, formats: &[&str]) {
    for format in formats {
        let call = format!("tournament {call} {FLAGS} --format {format}");
        let fresh = lab.rps(&call).succeeded().stdout;
        assert_eq!(lab.rps(&format!("{call} --save a.run")).succeeded().stdout, fresh, "{call}");
        assert_eq!(lab.rps(&format!("report a.run --format {format}")).stdout, fresh, "{call}");
    }
}

#[test]
fn each_step_of_growth_gives_the_bytes_of_a_fresh_run() {
    let lab = Lab::new();
    lab.script("quits", "echo P; echo R; cat > /dev/null & exit 3").script("late", "exit 1");
    let steps = [
        "markov --matches 1",
        "markov biased --matches 1",
        "random markov cycle biased --matches 3",
        "random ./quits markov cycle biased --matches 3 --move-time 9",
        "random ./quits markov ./late cycle biased --matches 3 --move-time 9 --skip-broken",
    ];
    for call in steps {
        assert_grows(&lab, call, &["json", "html"]);
    }
    lab.script("late", "exec yes S");
    let reordered = "biased cycle ./late markov ./quits random --matches 4 --move-time 9";
    assert_grows(&lab, reordered, &["table", "json", "csv", "html"]);
}

#[test]
fn only_the_new_matches_are_played() {
    let lab = Lab::new();
    lab.script("bot", "cd $LAB; echo x >> starts; exec yes P");
    let matches_played = |call: &str| {
        lab.write("starts", "").rps(&format!("tournament {call} {FLAGS} --save a.run")).succeeded();
        // One start is the check that it can move.
        lab.read("starts").lines().count() - 1
    };
    assert_eq!(matches_played("./bot rock --matches 3"), 3);
    assert_eq!(matches_played("paper ./bot rock --matches 3"), 3);
    assert_eq!(matches_played("paper ./bot rock --matches 5"), 2 * 2);
    assert_eq!(matches_played("rock paper ./bot --matches 5"), 0);
}

#[test]
fn a_walkover_covers_the_added_matches() {
    let lab = Lab::new();
    lab.script("hangs", "echo P; exec sleep 600");
    for call in ["./hangs rock --matches 1", "rock ./hangs --matches 4"] {
        assert_grows(&lab, &format!("{call} --move-time 0.1"), &["json"]);
    }
    assert_eq!(lab.json("report a.run")["forfeits"][0]["matches"], 4);
}

#[test]
fn a_crash_at_any_point_of_growing_loses_nothing() {
    let lab = Lab::new();
    let (small, large) = ("biased random --matches 2", "biased markov random --matches 3");
    assert_grows(&lab, small, &["json"]);
    let (before, old_report) = (lab.read("a.run"), lab.json("report a.run"));
    assert_grows(&lab, large, &["json"]);
    let after = lab.read("a.run");
    assert!(after.starts_with(&before));
    let end_of_plan = after.match_indices('\n').map(|(end, _)| end).filter(|&end| end > before.len()).nth(1);
    let line_ends = after.match_indices('\n').flat_map(|(end, _)| [end - 1, end, end + 1]);
    for cut in (0..after.len()).step_by(41).chain(line_ends).filter(|&cut| cut >= before.len()) {
        if Some(cut) < end_of_plan {
            assert_eq!(lab.write("a.run", &after[..cut]).json("report a.run"), old_report, "cut at {cut}");
            assert_grows(&lab, "biased random --matches 3", &["json"]);
        }
        assert_grows(lab.write("a.run", &after[..cut]), large, &["json"]);
    }
}

#[test]
fn a_full_disk_while_growing_loses_nothing() {
    let lab = Lab::new();
    assert_grows(&lab, "@classic", &["json"]);
    let (before, large) = (lab.read("a.run"), "random @classic biased markov");
    lab.shell(&format!("trap '' XFSZ; ulimit -f 1; rps tournament {large} {FLAGS} --save a.run"))
        .refused_for("the same command resumes");
    assert!(lab.read("a.run").starts_with(&before));
    assert_grows(&lab, large, &["json"]);
}

#[test]
fn the_lock_holds_while_it_grows() {
    let lab = Lab::new();
    lab.script(
        "bot",
        "cd $LAB; echo x >> starts; [ -e .go ] || [ $(wc -l < starts) -ne 2 ] || sleep 600; exec yes P",
    );
    assert_grows(&lab, "rock biased --matches 2", &["json"]);
    let call = format!("tournament rock ./bot biased --matches 2 {FLAGS} -j 1 --save a.run");
    let child = lab.start(&call);
    wait_until("a new match begins", || lab.read("starts").lines().count() == 2);
    lab.rps(&call).refused_for("another run is writing");
    signal(&child, "KILL");
    finish(child);
    assert_eq!(lab.json("report a.run")["missing"]["matches"], 4);
    assert_grows(lab.write(".go", ""), "rock ./bot biased --matches 2", &["json"]);
}

#[test]
fn a_grown_run_refuses_a_removed_or_changed_player() {
    let lab = Lab::new();
    lab.script("bot", "exec yes $(cat $(echo evom | rev))").write("move", "P");
    assert_grows(&lab, "./bot rock --matches 2", &["json"]);
    assert_grows(&lab, "paper ./bot rock --matches 2", &["json"]);
    let saved = lab.read("a.run");
    let refuses = |players: &str, words: &str| {
        lab.rps(&format!("tournament {players} --matches 2 {FLAGS} --save a.run")).refused_for(words);
        assert_eq!(lab.read("a.run"), saved);
    };
    refuses("./bot rock cycle", "it has paper, and players can be added but not removed");
    lab.write("move", "S");
    refuses("cycle paper ./bot rock", "bot has changed: it reads move");
    lab.write("a.run", saved.replace("\"paper\"", "\"pepper\""));
    lab.rps("report a.run").refused_for("is damaged");
}

#[test]
fn shards_grow_once_they_are_joined() {
    let lab = Lab::new();
    let small = format!("tournament markov biased random --matches 5 {FLAGS}");
    for part in [1, 2] {
        lab.rps(&format!("{small} --shard {part}/2 --save {part}.run")).succeeded();
    }
    let first = lab.read("1.run");
    lab.rps(&format!("{} --shard 1/2 --save 1.run", small.replace("markov", "rock markov"))).refused();
    assert_eq!(lab.read("1.run"), first);
    lab.write("a.run", first + &lab.read("2.run"));
    assert_grows(&lab, "markov rock biased random --matches 6", &["json", "html"]);
    assert_eq!(lab.json("report 2.run a.run 1.run"), lab.json("report a.run"));
}

#[test]
fn a_run_that_an_earlier_release_saved_grows() {
    let lab = Lab::new();
    lab.shell("cp $ROOT/tests/fixtures/version-1* .").succeeded();
    let call = "tournament rock biased paper version-1-rules.toml version-1-states.toml markov iocaine \
                version-1-bot.py --rounds 30 --matches 6 --seed 1";
    assert_eq!(lab.json(&format!("{call} --save version-1.run")), lab.json(call));
}

#[test]
fn a_class_grows_by_a_late_student_and_by_one_who_now_builds() {
    let lab = Lab::new();
    let hand_in = |student: &str, body: &str| {
        let source = format!("int mine(int player, int result, int one, int two) {{ {body} }}");
        lab.write(&format!("class/{student}/proj03.c"), source);
    };
    let call = "class --function mine --matches 2 --sandbox off";
    hand_in("Ann", "return two;");
    hand_in("Bo", "return one");
    hand_in("Zoë", "static int calls; return ++calls / 7 % 3 + 1;");
    assert_grows(&lab, call, &["json"]);
    hand_in("Bo", "return one;");
    hand_in("Max", "return one % 3 + 1;");
    assert_grows(&lab, call, &["html"]);
    assert_eq!(lab.json("report a.run")["standings"].as_array().unwrap().len(), 4);
}
