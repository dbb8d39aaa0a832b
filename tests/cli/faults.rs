use serde_json::json;

use crate::lab::{Lab, items, named, names, text};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn each_fault_is_named_with_its_round_and_its_cause() {
    let lab = Lab::new();
    for (deed, cause, words) in [
        ("1 / 0", "crash", "line 4, in agent"),
        ("sys.exit(0)", "crash", "called exit(0)"),
        ("os._exit(0)", "crash", "exited with status 0"),
        ("os.kill(os.getpid(), 11)", "crash", "SIGSEGV"),
        ("import absent_module", "crash", "absent_module"),
        ("bytearray(900 << 20)", "crash", "MemoryError"),
        ("while True: sys.stderr.write('spam')", "timeout", "--move-time"),
        ("return 3", "illegal-move", "returned 3"),
        ("return True", "illegal-move", "returned True"),
        ("return 1.0", "illegal-move", "returned 1.0"),
        ("return 'R'", "illegal-move", "returned 'R'"),
    ] {
        lab.agent("bot.py", &format!("if obs.step == 3:\n  {deed}\nreturn 1"));
        let played = lab.json("match rock bot.py --rounds 10 --move-time 1 --memory 300");
        let forfeit = &played["forfeits"][0];
        // Three rounds won, and seven forfeited.
        assert_eq!(
            [&played["score"], &played["wins"], &forfeit["player"], &forfeit["round"]],
            [&json!(4), &json!([0, 3]), &json!("bot"), &json!(4)]
        );
        assert!(forfeit["cause"] == cause && text(&forfeit["detail"]).contains(words), "{forfeit}");
    }
}

#[test]
fn a_programs_faults_come_with_the_end_of_its_stderr() {
    let lab = Lab::new();
    for (body, cause, words) in [
        ("seq 9999 >&2; exit 3", "crash", "status 3 before the match was over\n9988\n"),
        ("echo lizard; sleep 600", "illegal-move", "`lizard`"),
        ("exec cat /dev/zero", "illegal-move", "printed"),
        ("sleep 600", "timeout", "flushed"),
        ("printf R; sleep 600", "timeout", "must end the line"),
        ("exec >&-; sleep 600", "crash", "closed its output"),
    ] {
        let forfeit = &lab.script("bot", body).json("match cmd:./bot rock --start-time 1")["forfeits"][0];
        assert!(forfeit["cause"] == cause && text(&forfeit["detail"]).contains(words), "{forfeit}");
    }
}

#[test]
fn nobody_wins_by_forfeiting_and_two_forfeits_draw() {
    let lab = Lab::new();
    lab.agent("ahead.py", "assert obs.step < 9\nreturn 1")
        .agent("behind.py", "assert obs.step < 9\nreturn 0");
    assert_eq!(lab.json("match ahead.py rock --rounds 10")["score"], -1);
    let both = lab.json("match ahead.py behind.py --rounds 10");
    assert_eq!((&both["score"], &both["forfeits"][1]["player"]), (&json!(0), &json!("behind")));
}

#[test]
fn many_slow_moves_use_up_the_match_time() {
    let forfeit = &Lab::new().agent("bot.py", "time.sleep(0.02)").json("match bot.py rock --match-time 0.2")
        ["forfeits"][0];
    assert!(forfeit["cause"] == "timeout" && text(&forfeit["detail"]).contains("--match-time"), "{forfeit}");
}

#[test]
fn a_bot_is_charged_its_own_time_in_either_seat() {
    let lab = Lab::new();
    lab.agent("quick.py", "return 0").agent("late.py", "if obs.step == 5: time.sleep(600)");
    lab.agent("slow.py", "if obs.step % 2: time.sleep(0.05)");
    for (pair, at_fault) in [
        ("quick.py slow.py", vec!["slow"]),
        ("slow.py quick.py", vec!["slow"]),
        ("quick.py late.py", vec!["late"]),
        ("late.py quick.py", vec!["late"]),
        ("a=late.py b=late.py", vec!["a", "b"]),
    ] {
        let played = lab.json(&format!("match {pair} --rounds 60 --match-time 1"));
        let forfeits = items(&played["forfeits"]);
        assert_eq!(Vec::from_iter(forfeits.iter().map(|forfeit| text(&forfeit["player"]))), at_fault);
    }
}

#[test]
fn a_time_out_in_the_first_match_forfeits_the_others_unplayed() {
    let lab = Lab::new();
    lab.script("hang", "echo x >> $TMPDIR/../starts; echo P; sleep 600");
    let call = "tournament ./hang rock --rounds 10 --matches 50 --move-time 0.2 --seed 1";
    let whole = lab.json(&format!("{call} --jobs 4"));
    // Once to see it make a first move, and once to play.
    assert_eq!(lab.read("starts"), "x\nx\n");
    let hang = named(&whole["standings"], "hang");
    assert_eq!((&hang["forfeits"], &hang["mean"]), (&json!(50), &json!((-8.0 - 490.0) / 50.0)));
    (1..=3).for_each(|part| drop(lab.json(&format!("{call} --shard {part}/3 --save {part}.run"))));
    assert_eq!(lab.json("report 3.run 2.run 1.run"), whole);
}

#[test]
fn the_time_out_rule_is_the_same_in_shards_when_only_some_matches_hang() {
    let lab = Lab::new();
    lab.script("moody", "echo P; [ $((RPS_SEED % 2)) = 0 ] && sleep 600; exec yes P");
    let call =
        "tournament ./moody rock paper scissors copy --rounds 4 --matches 6 --move-time 0.4 --seed 2 -j 6";
    let whole = lab.json(call);
    let counts: Vec<_> = items(&whole["forfeits"]).iter().map(|forfeit| forfeit["matches"] == 6).collect();
    assert!(counts.contains(&true) && counts.contains(&false), "both kinds of pair are needed: {whole}");
    (1..=11).for_each(|part| drop(lab.json(&format!("{call} --shard {part}/11 --save {part}.run"))));
    assert_eq!(lab.json("report *.run"), whole);
}

#[test]
fn broken_players_are_listed_together_and_can_be_skipped() {
    let lab = Lab::new();
    lab.agent("class/fine.py", "return 0")
        .agent("class/typo.py", "return (")
        .write("class/needy.py", "import absent\ndef player(p): pass");
    lab.write("class/bad.toml", "[after]").write("class/blank.py", "");
    let listing = lab
        .rps("tournament class paper cmd:./absent")
        .refused_for("5 players")
        .refused_for("--skip-broken")
        .stderr;
    for words in [
        "typo: crash",
        "SyntaxError",
        "needy: crash",
        "'absent'",
        "bad: class/bad.toml:1:1",
        "blank: cannot tell",
        "no program",
    ] {
        assert!(listing.contains(words), "{words} in {listing}");
    }
    assert_eq!(
        names(&lab.json("tournament class paper --skip-broken --matches 1")["standings"]),
        ["paper", "fine"]
    );
    lab.rps("evaluate class/typo.py --against rock --skip-broken").refused_for("typo");
}

#[test]
fn a_crash_counts_though_it_would_not_happen_again() {
    let lab = Lab::new();
    let log = lab.path("log");
    // The log's length tells the starts apart. The first is the check before the run.
    let (count, is_odd) = (format!("open({log:?}, 'a').write('x')"), format!("os.path.getsize({log:?}) % 2"));
    let forfeits = |bot: &str| {
        let call = format!("tournament {bot} rock --rounds 3 --matches 6 --jobs 1");
        lab.write("log", "").json(&call)["forfeits"][0]["matches"].clone()
    };
    let mut endings =
        vec!["os._exit(3)", "os._exit(0)", "sys.exit()", "os.abort()", "os.kill(os.getpid(), 11)"];
    // Only Linux tells who sent a signal.
    endings.extend(cfg!(target_os = "linux").then_some("os.kill(os.getpid(), 9)"));
    for ending in endings {
        lab.agent("bot.py", &format!("if obs.step == 0: {count}\nif obs.step == 1 and {is_odd}: {ending}"));
        assert_eq!(forfeits("bot.py"), 3, "{ending}");
    }
    for status in [0, 1] {
        let body = format!(
            "echo >> {log:?}; echo R; [ $(($(wc -l < {log:?}) % 2)) = 1 ] && exit {status}; exec yes R"
        );
        lab.script("program", &body);
        assert_eq!(forfeits("./program"), 3, "exit {status}");
    }
}
