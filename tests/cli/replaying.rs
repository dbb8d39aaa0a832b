//! Saved runs whose players, or whose release, have changed.

use serde_json::json;

use crate::lab::{Lab, items, names};

/// With the runs that releases 1.0 and 1.1 saved.
fn with_old_runs() -> Lab {
    let lab = Lab::new();
    lab.shell("cp -R $ROOT/tests/fixtures/upgrades/* .").succeeded();
    lab
}

#[test]
fn only_a_changed_players_matches_are_played_again() {
    let lab = Lab::new();
    for (name, letter) in [("ann", "P"), ("bo", "S")] {
        lab.script(name, &format!("echo >> $LAB/{name}.log; exec yes {letter}"));
    }
    let call = "tournament ./ann ./bo biased --matches 4 --rounds 9 --seed 1";
    lab.json(&format!("{call} --save a.run"));
    let earlier = lab.read("a.run");
    lab.script("bo", "exec yes R").rps(&format!("{call} --save a.run")).refused();
    lab.write("ann.log", "");
    let resumed = lab.json(&format!("{call} --save a.run --replay-changed"));
    // Ann's first move is tried once, and then she meets only Bo.
    assert_eq!((lab.read("ann.log").len(), lab.read("a.run.old")), (1 + 4, earlier));
    assert_eq!([&resumed, &lab.json("report a.run")], [&lab.json(call); 2]);
    // With nothing changed, the flag does nothing.
    lab.json(&format!("{call} --save a.run --replay-changed"));
    assert!(!lab.path("a.run.2.old").exists());
}

#[test]
fn a_resubmission_that_cannot_play_is_left_out() {
    let lab = Lab::new();
    for name in ["ann", "bo", "cy"] {
        lab.agent(&format!("class/{name}/bot.py"), "return random.randrange(3)");
    }
    let call = "tournament class --matches 2 --rounds 9 --seed 1";
    lab.json(&format!("{call} --save a.run --sandbox off"));
    lab.agent("class/ann/bot.py", "return 7");
    lab.rps(&format!("{call} --save a.run --sandbox off")).refused();
    assert_eq!(
        lab.json(&format!("{call} --save a.run --sandbox off --replay-changed")),
        lab.json(&format!("{call} --sandbox off"))
    );
}

#[test]
fn a_run_with_an_earlier_champion_gives_its_results_or_is_replayed() {
    let lab = with_old_runs();
    let call = "tournament --rounds 20 --matches 2 --seed 1";
    let saved = lab.read("1.0-default.run");
    let run = lab.rps(&format!("{call} --save 1.0-default.run --format json")).succeeded();
    assert!(run.stderr.contains("an earlier release's champion"), "{run:?}");
    assert_eq!((run.json(), lab.read("1.0-default.run")), (lab.json("report 1.0-default.run"), saved));

    lab.shell("head -n 90 1.0-default.run > unfinished.run").succeeded();
    lab.rps(&format!("{call} --save unfinished.run")).refused();
    for file in ["unfinished.run", "1.0-default.run"] {
        assert_eq!(lab.json(&format!("{call} --save {file} --replay-changed")), lab.json(call));
    }
}

#[test]
fn a_function_that_release_1_1_took_for_a_table_is_replayed() {
    let lab = with_old_runs();
    let call = "tournament bluff.c:f rock markov --rounds 20 --matches 40 --seed 1";
    lab.rps(&format!("{call} --save 1.1-bluff.run")).refused();
    assert_eq!(lab.json(&format!("{call} --save 1.1-bluff.run --replay-changed")), lab.json(call));
}

#[test]
fn a_folder_that_has_gained_a_source_resumes_with_the_players_that_it_had() {
    let lab = with_old_runs();
    for (file, shard) in [("1.0-folder.run", "1/1"), ("1.0-folder-shard.run", "1/2")] {
        for _ in 0..2 {
            let run = lab.rps(&format!(
                "tournament bots --rounds 20 --seed 1 --shard {shard} --save {file} --format json"
            ));
            assert!(run.stderr.contains("and so without bots/paper.c"), "{run:?}");
            assert_eq!(items(&run.succeeded().json()["standings"]).len(), 3);
        }
    }
}

#[test]
fn a_helper_source_strands_no_run() {
    let lab = Lab::new();
    lab.write("class/Ann/p.c", "int f(int p, int r, int o, int t) { return t; }");
    lab.write(
        "class/Cy/p.c",
        "int up(int);\nint f(int p, int r, int o, int t) { static int n; return up(n++ % 3 + 1); }",
    );
    lab.write("class/Cy/help.c", "int up(int x) { return x % 3 + 1; }");
    lab.shell("cd class && python3 -m zipfile -c ../class.zip *").succeeded();
    let call = "tournament class.zip --function f --rounds 20 --seed 1 --sandbox off";
    for part in [1, 1, 2] {
        lab.json(&format!("{call} --shard {part}/2 --save {part}.run"));
    }
    assert_eq!(lab.json("report 1.run 2.run"), lab.json(call));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux tells what a bot looks for")]
fn a_file_that_was_looked_for_and_missing_counts() {
    let lab = Lab::new();
    lab.script("opens", "exec yes $(cat move.txt 2>/dev/null || echo R)")
        .script("tests", "[ -e move.txt ] && exec yes P; exec yes R");
    lab.agent("hosted.py", "return int(os.path.exists('move' + '.txt'))");
    for bot in ["./opens", "./tests", "hosted.py"] {
        let call = format!("tournament {bot} rock --rounds 3 --save a.run --matches");
        lab.shell("rm -f a.run move.txt").succeeded();
        lab.json(&format!("{call} 1"));
        lab.json(&format!("{call} 2"));
        lab.write("move.txt", "P").rps(&format!("{call} 3")).refused();
        assert_eq!(lab.json(&format!("{call} 3 --replay-changed"))["pairs"][0]["won"], 3);
    }
}

#[test]
fn forfeits_are_played_again_once_their_cause_is_mended() {
    let lab = Lab::new();
    lab.agent(
        "bot.py",
        "if obs.step == 2: __import__('colorsys' if os.getenv('INSTALLED') else 'absent')\nreturn 1",
    );
    let call = "INSTALLED=1 rps tournament bot.py rock --rounds 5 --save a.run --format json";
    lab.shell(&call.replace("INSTALLED=1", "")).succeeded();
    let run = lab.shell(call).succeeded();
    assert!(run.stderr.contains("nothing was played") && run.stderr.contains("--replay-forfeits"), "{run:?}");
    let results = lab.shell(&format!("{call} --replay-forfeits")).succeeded().json();
    assert_eq!((&results["forfeits"], names(&results["standings"])), (&json!([]), vec!["bot", "rock"]));
}

#[test]
fn a_saved_run_past_the_limit_is_refused_unread() {
    let lab = Lab::new();
    lab.write("huge.run", "rps-lab saved run, version 1\n");
    std::fs::File::options().write(true).open(lab.path("huge.run")).unwrap().set_len(4_500_000_000).unwrap();
    lab.rps("report huge.run").refused();
}
