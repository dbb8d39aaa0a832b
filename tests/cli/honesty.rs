//! Figures say what they mean, and nothing is lost without a word.

use serde_json::{Value, json};

use crate::lab::{Lab, items, named, names, number};

/// Against rock: +1 with chance 0.95, and otherwise a loss of every round. Over 19 rounds, the mean is 0.
const SKEWED: &str = r#"
start = "open"
[states.open]
play = { paper = 19, scissors = 1 }
next = { win = "tie", else = "lose" }
[states.tie]
play = "rock"
next = "tie"
[states.lose]
play = "scissors"
next = "lose"
"#;
const RARE: &str = "a rare outcome may have been missed";

#[test]
fn a_rare_large_loss_does_not_fool_a_comparison() {
    let lab = Lab::new();
    lab.write("skewed.toml", SKEWED);
    let verdict = |seed| {
        lab.json(&format!("compare rock skewed.toml --against rock --rounds 19 --seed {seed}"))["verdict"]
            .clone()
    };
    let wrong = (1..=60).map(verdict).filter(|verdict| verdict == "better" || verdict == "worse").count();
    assert!(wrong <= 3, "{wrong} in 60");
}

#[test]
fn a_difference_of_one_point_is_decided_at_once_if_chance_has_no_part() {
    let found = Lab::new().json("compare beat-last:open=R beat-last:open=P --against rock");
    assert_eq!([&found["verdict"], &found["matches"]], [&json!("better"), &json!(30)]);
    assert_eq!(found["opponents"][0]["may_miss_rare_outcome"], false);
}

#[test]
fn a_comparison_plays_on_after_a_time_out_in_the_first_match() {
    let lab = Lab::new();
    // Its first start is the check before the run, and its second is match 0.
    lab.script(
        "moody",
        "cd $LAB; echo >> starts; echo P; [ $(wc -l < starts) = 2 ] && exec sleep 600; exec yes P",
    );
    let run = lab.rps("compare rock ./moody --against rock --rounds 100 --move-time 1 -j 1 --format json");
    let found = run.json();
    assert_eq!([&found["verdict"], &found["forfeits"][0]["matches"]], [&json!("better"), &json!(1)]);
    assert_eq!(run.stderr.matches("lower move time").count(), 1);
}

#[test]
fn a_walkover_counts_in_means_and_is_one_sample_in_intervals() {
    let lab = Lab::new();
    lab.script("hangs", "echo R; exec sleep 600");
    let options = "--rounds 101 --move-time 0.1 --seed 1";
    // Against rock it ties one round of the first match, and loses all else.
    let results = lab.json(&format!("tournament ./hangs rock paper --save all.run {options}"));
    assert_eq!([&results["pairs"][0]["mean"], &results["pairs"][0]["ci95"]], [&json!(-100.95), &Value::Null]);
    let (hangs, paper) = (named(&results["standings"], "hangs"), named(&results["standings"], "paper"));
    assert_eq!([&hangs["ci95"], &hangs["forfeits"]], [&Value::Null, &json!(40)]);
    // One of its two opponents gives the noise, of at most 101 points.
    assert!(
        (number(&paper["ci95"][1]) - number(&paper["mean"]) - 1.96 * 101.0 / 2.0).abs() < 0.01,
        "{paper}"
    );
    assert_eq!(lab.json("report all.run"), results);
    for part in 1..=4 {
        lab.rps(&format!("tournament ./hangs rock paper --shard {part}/4 --save part-{part} {options}"))
            .succeeded();
    }
    assert_eq!(lab.json("report part-*"), results);

    let found = lab.json(&format!("evaluate ./hangs --against rock paper {options}"));
    for interval in [
        &found["population_return"]["ci95"],
        &found["exploitability"]["held_out_ci95"],
        &found["opponents"][0]["ci95"],
    ] {
        assert!(interval.is_null(), "{found}");
    }
}

#[test]
fn an_interval_of_no_width_comes_with_a_warning_unless_chance_has_no_part() {
    let lab = Lab::new();
    lab.write("gamble.toml", SKEWED.replace("19", "1e6"));
    for call in [
        "tournament gamble.toml rock --seed 1 --save F",
        "report F",
        "evaluate gamble.toml --against rock --seed 1",
    ] {
        lab.rps(call).prints_snapshot().says(RARE);
        lab.rps(&format!("{call} --format html")).says(RARE);
        lab.rps(&format!("{call} --format json")).says(r#""may_miss_rare_outcome": true"#);
        assert!(lab.rps(&format!("{call} --format csv")).stderr.contains(RARE));
    }
    lab.rps("compare rock gamble.toml --against rock --seed 1").says(RARE);
    for call in ["tournament paper rock --save G", "report G", "evaluate paper --against rock"] {
        assert!(!lab.rps(call).says("± 0.0").stdout.contains("rare"), "{call}");
    }
}

#[test]
fn an_interval_reaches_the_true_mean_of_two_machines_whose_rare_outcome_never_came() {
    let lab = Lab::new();
    lab.write("skewed.toml", SKEWED);
    let mut missed = 0;
    for seed in 1..=8 {
        let flags = format!("--rounds 19 --matches 10 --seed {seed}");
        let tournament = lab.json(&format!("tournament skewed.toml rock {flags}"));
        let evaluation = lab.json(&format!("evaluate skewed.toml --against rock {flags}"));
        if tournament["pairs"][0]["mean"] == 1.0 {
            missed += 1;
            assert!(number(&tournament["pairs"][0]["ci95"][0]) <= 0.0, "{tournament}");
            assert!(number(&evaluation["population_return"]["ci95"][0]) <= 0.0, "{evaluation}");
            assert_eq!(tournament["standings"][0]["ahead_of_next"], false);
        }
    }
    assert!(missed > 0);
}

#[test]
fn luck_is_blamed_for_an_exploitability_only_where_it_has_a_part() {
    let lab = Lab::new();
    assert!(!lab.rps("evaluate paper --against rock scissors").succeeded().stdout.contains("luck"));
    lab.rps("evaluate random --against rock scissors --seed 1").prints_snapshot();
}

#[test]
fn a_player_with_no_variance_is_ranked_by_the_noise_of_the_gap() {
    let results = Lab::new().json("tournament rock beat-last beat-last:open=P --seed 1");
    let ranks: Vec<&Value> = items(&results["standings"]).iter().map(|row| &row["rank_range"]).collect();
    assert_eq!(ranks, [&json!([1, 1]), &json!([2, 2]), &json!([3, 3])]);
}

#[test]
fn a_player_that_never_loses_is_not_said_to() {
    let lab = Lab::new();
    let wins = lab.rps("evaluate paper --against rock --all").says("It beats even its worst opponent, rock,");
    assert!(!wins.stdout.contains("loses"), "{wins:?}");
    lab.rps("evaluate paper --against rock paper --all").says("is paper, with which it is level");
    lab.rps("evaluate paper --against rock scissors --all").says("is scissors, to which it loses");
}

#[test]
fn no_output_replaces_a_file_that_the_command_uses() {
    let lab = Lab::new();
    lab.write("class/bot.py", "from lib.net import move\ndef agent(obs, conf):\n    return move\n")
        .write("class/lib/net.py", "move = int(open('data/move.txt').read())\n")
        .write("class/data/move.txt", "1")
        .write("class/empty.py", "")
        .write("rules/skewed.toml", SKEWED)
        .script("my bot", "exec yes P");
    lab.shell("ln -s class/bot.py soft; ln class/bot.py hard; rps tournament rock paper --save old.run")
        .succeeded();
    let contents = || lab.shell("find . -type f -exec cksum {} + | sort").stdout;
    let before = contents();
    for call in [
        "match me=class/bot.py rock -o class/bot.py",
        "match kaggle:class/bot.py rock -o soft",
        "match rock me=kaggle:class/bot.py -o hard",
        "match 'cmd:python3 -u class/bot.py' rock -o class/bot.py",
        "match 'cmd:python3 -m class.bot' rock -o class/bot.py",
        "match \"cmd:'./my bot' 5\" rock -o 'my bot'",
        "tournament class rock -o class/bot.py",
        "tournament class rock --save class/empty.py",
        "evaluate rock --against class -o class/lib/net.py",
        "compare rock class/bot.py -o class/data/move.txt",
        "check class -o class/../class/bot.py",
        "grade judge class -o class/bot.py",
        "grade judge 'python3 class/bot.py' -o class/bot.py",
        "analyze x=rules/skewed.toml --counter rules/skewed.toml",
        "improve rock --against rules --best rules/skewed.toml",
        "play me=class/bot.py --record class/bot.py",
    ] {
        lab.rps(call).refused();
    }
    for call in ["list -o old.run", "report -o old.run new.run"] {
        lab.rps(call).refused_for("a saved run");
    }
    assert_eq!(contents(), before);
    lab.write("class/out.txt", "old").rps("match class/bot.py rock --rounds 2 -o class/out.txt").succeeded();
    assert!(lab.read("class/out.txt").contains("bot wins"));
}

#[test]
fn output_to_an_open_file_adds_to_it() {
    let lab = Lab::new();
    let table = lab.rps("match rock paper --seed 1").stdout;
    for target in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/5 5>>"] {
        lab.write("log", "earlier\n").rps(&format!("match rock paper --seed 1 -o {target} log")).succeeded();
        assert_eq!(lab.read("log"), format!("earlier\n{table}"), "{target}");
    }
}

#[test]
fn a_skipped_player_is_named_in_every_format() {
    let lab = Lab::new();
    lab.write("=broken.toml", "nonsense");
    for call in [
        "tournament rock ./=broken.toml --skip-broken --save F --seed 1",
        "report F",
        "evaluate rock --against paper ./=broken.toml --skip-broken --seed 1",
    ] {
        assert_eq!(names(&lab.json(call)["left_out"]), ["=broken"]);
        lab.rps(call).says("Left out - =broken: ");
        lab.rps(&format!("{call} --format html")).says("Left out</h2><ul><li>=broken: ");
        let csv = lab.rps(&format!("{call} --format csv")).prints_snapshot();
        assert!(csv.stderr.contains("left out =broken: "), "{csv:?}");
    }
    lab.rps("compare rock paper --against rock ./=broken.toml --skip-broken --seed 1").prints_snapshot();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn grade_lists_every_failure_and_names_the_files_that_it_passes_over() {
    let lab = Lab::new();
    lab.script("work/zero", "echo 0").write("work/forgot", "#!/bin/sh\n");
    let run = lab.rps("grade assignment work --format json");
    assert_eq!(items(&run.json()[0]["failures"]).len(), 168);
    assert!(run.stderr.contains("work/forgot is not graded"), "{run:?}");
}

#[test]
fn a_folders_unused_file_is_named_by_every_command_that_takes_the_folder() {
    let lab = Lab::new();
    lab.write("class/skewed.toml", SKEWED).write("class/pia.toml.txt", SKEWED);
    for call in [
        "analyze class",
        "improve rock --against class",
        "tournament class rock",
        "evaluate rock --against class",
    ] {
        assert_eq!(names(&lab.json(call)["left_out"]), ["class/pia.toml.txt"], "{call}");
        lab.rps(call).says("Left out - class/pia.toml.txt: ");
    }
    lab.rps("tournament class -o class/pia.toml.txt").refused();
}

#[test]
fn players_that_are_one_strategy_share_a_rank_and_a_weight() {
    let lab = Lab::new();
    lab.write("twin.py", "def f(p, r, own, their): return their % 3 + 1");
    let players = "beat-last rock twin=twin.py:f scissors cycle";
    let results = lab.json(&format!("tournament {players} --seed 3 --save a.run"));
    let analysis = lab.json(&format!("analyze {players}"));
    for found in [&results, &analysis] {
        let [one, other] = ["beat-last", "twin"].map(|name| crate::lab::named(&found["standings"], name));
        assert_eq!((&one["rank"], &one["rank_range"]), (&other["rank"], &other["rank_range"]));
        assert_eq!(found["same"], serde_json::json!([["beat-last", "twin"]]));
    }
    assert_eq!(analysis["equilibrium"]["twin"], analysis["equilibrium"]["beat-last"]);
    assert_eq!(lab.json("report a.run"), results);
}

#[test]
fn no_rare_outcome_is_feared_where_the_machines_rule_one_out() {
    let lab = Lab::new();
    // Rock never brings about the win after which this throws at random.
    lab.write("mine.toml", "open = 'rock'\n[after]\nwin = 'random'\nelse = 'stick'");
    for players in ["beat-last react", "mine.toml rock"] {
        assert_eq!(lab.json(&format!("tournament {players}"))["pairs"][0]["may_miss_rare_outcome"], false);
    }
}

#[test]
fn the_evolution_chart_is_exact_where_it_can_be_and_warns_where_sampling_decides_it() {
    let lab = Lab::new();
    let page =
        |players: &str, seed| lab.rps(&format!("tournament {players} --seed {seed} --format html")).stdout;
    for seed in [1, 2] {
        // Nothing can beat `random` or lose to it, so it keeps the half that it starts with.
        assert_eq!(page("random markov", seed).matches("ends at 50%").count(), 2);
        assert!(!page("@classic random", seed).contains("Sampling decides"));
    }
    assert!(page("a=markov b=markov --rounds 100", 1).contains("Sampling decides"));
}
