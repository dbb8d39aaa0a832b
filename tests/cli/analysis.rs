use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, named, names, number};

const EXACT: f64 = 1e-9;

#[test]
fn the_classics_have_their_hand_calculated_values() {
    let found = Lab::new().json("analyze");
    for (pair, (expected, long_run)) in
        items(&found["pairs"]).iter().zip([(2996.0, 1.0), (1498.0, 0.5), (-1.0, 0.0)])
    {
        assert_near(&pair["expected"], expected / 3.0, EXACT);
        assert_near(&pair["long_run"], long_run, EXACT);
    }
    assert_eq!(found["pairs"][0]["by_opening"][0], json!([999.0, 997.0, 1000.0]));
    assert!(items(&found["standings"]).iter().all(|standing| standing["best_response"] == 999.0));
    assert_eq!(found["equilibrium"], json!({"cycle": 1.0, "stick-or-switch": 0.0, "stick-or-win": 0.0}));
}

#[test]
fn random_cannot_be_exploited_and_alone_has_no_expected_score() {
    assert_eq!(
        Lab::new().json("analyze random")["standings"],
        json!([{"name": "random", "rank": 1, "expected": null, "best_response": 0.0}])
    );
}

#[test]
fn the_three_pure_moves_form_a_circle_and_an_even_mix() {
    let lab = Lab::new();
    let found = lab.json("analyze rock paper scissors");
    ["rock", "paper", "scissors"]
        .iter()
        .for_each(|name| assert_near(&found["equilibrium"][name], 1.0 / 3.0, EXACT));
    assert_eq!(
        found["pairs"][0]["by_opening"],
        json!([[null, -1000.0, null], [null, null, null], [null, null, null]])
    );
    lab.rps("analyze rock paper scissors").prints_snapshot();
}

#[test]
fn the_words_say_what_the_opening_decides() {
    let lab = Lab::new();
    lab.rps("analyze cycle stick-or-win").prints_snapshot();
    lab.rps("analyze cycle cycle").prints_snapshot();
    // Another first move would turn this match round.
    let fixed = lab.rps("analyze cycle:open=R cycle:open=P").prints_snapshot().stdout;
    assert!(!fixed.contains("changes nothing"), "{fixed}");
}

#[test]
fn a_counter_is_ready_to_play() {
    let lab = Lab::new();
    for target in ["stick-or-win", "sequence:RRPSSP"] {
        lab.rps(&format!("analyze {target} --counter counter.toml")).succeeded();
        assert_eq!(lab.json(&format!("analyze counter.toml {target}"))["pairs"][0]["long_run"], 1.0);
        assert!(number(&lab.json(&format!("match counter.toml {target}"))["score"]) >= 998.0);
    }
    lab.rps("analyze --counter x.toml").refused();
}

#[test]
fn stepping_up_on_a_tie_has_its_hand_calculated_value() {
    for (player, current, edited) in
        [("stick-or-win", -499.0 / 3.0, 500.0 / 3.0), ("stick-or-switch", -333.0, 499.0 / 9.0)]
    {
        let found = Lab::new().json(&format!("improve {player}"));
        let edits = items(&found["edits"]);
        assert_near(&found["current"], current, EXACT);
        assert_near(
            &edits.iter().find(|edit| edit["after"] == "tie" && edit["play"] == "up").unwrap()["expected"],
            edited,
            EXACT,
        );
        // Twelve conditions, each with three words other than the one that it has.
        assert_eq!(edits.len(), 36);
        assert!(edits.is_sorted_by(|a, b| number(&a["expected"]) >= number(&b["expected"]) - 1e-6));
    }
}

#[test]
fn the_best_table_scores_what_was_promised() {
    let lab = Lab::new();
    let best = &lab.json("improve cycle --best best.toml")["best"];
    assert_near(
        &named(&lab.json("analyze best.toml @classic")["standings"], "best")["expected"],
        number(&best["expected"]),
        EXACT,
    );
    assert_eq!(best["best_response"], lab.json("analyze best.toml")["standings"][0]["best_response"]);
    // Against one opponent with a random opening, the first round is even and every other can be won.
    assert_eq!(lab.json("improve rock --against stick-or-win")["best"]["expected"], 999.0);
}

#[test]
fn the_best_rules_may_throw_at_random() {
    let lab = Lab::new();
    lab.write(
        "mixed.toml",
        "[after]\nwin = 'up'\nRR = 'paper'\nPP = 'scissors'\nSS = 'random'\nloss = 'down'",
    );
    // No table that never throws at random scores more than 761.
    let mixed = number(&named(&lab.json("analyze mixed.toml @classic")["standings"], "mixed")["expected"]);
    assert!(mixed > 780.0 && number(&lab.json("improve stick-or-win")["best"]["expected"]) >= mixed);
}

#[test]
fn the_best_change_may_be_to_a_fixed_move() {
    let lab = Lab::new();
    // The second round is won only by paper, whatever the first move was.
    lab.write("player.toml", "open = 'random'\n[after]\nelse = 'scissors'");
    lab.write("opponent.toml", "open = 'random'\n[after]\nelse = 'rock'");
    let found = lab.json("improve player.toml --against opponent.toml --rounds 2");
    // A third of the first rounds have any one outcome, and after those a loss turns into a win.
    assert_eq!(found["edits"][0]["play"], "paper");
    assert_near(&found["edits"][0]["gain"], 2.0 / 3.0, EXACT);
}

#[test]
fn against_a_learner_the_best_is_not_behind_the_player_or_a_change_that_helps() {
    let lab = Lab::new();
    for (player, seed) in [("random", 1), ("never-repeat", 2), ("react:tie=random,else=beat", 3)] {
        let found = lab.json(&format!(
            "improve {player} --against markov:order=1 --rounds 40 --matches 4 --seed {seed}"
        ));
        let helpful = items(&found["edits"]).iter().filter(|edit| edit["helps"] == true);
        let rival = helpful.map(|edit| number(&edit["expected"])).fold(number(&found["current"]), f64::max);
        assert!(number(&found["best"]["expected"]) >= rival, "{found}");
    }
}

#[test]
fn a_strategy_saved_as_python_is_an_agent_that_plays_it() {
    let lab = Lab::new();
    lab.rps("improve rock --against sequence:RRPS --states 4 --seed 1 --best new.PY").succeeded();
    assert_eq!(lab.json("match new.PY sequence:RRPS")["score"], 1000);
    lab.rps("analyze 'coding: none=stick-or-win:open=R' --counter counter.py").succeeded();
    assert_eq!(lab.json("match counter.py stick-or-win:open=R")["score"], 1000);

    // The best rules against the classics throw at random.
    lab.rps("improve cycle --rounds 100 --best rules.toml").succeeded();
    let expected = lab.json("improve cycle --rounds 100 --best rules.py")["best"]["expected"].clone();
    assert!(lab.read("rules.toml").contains("random"));
    let played = lab.json("evaluate rules.py --against @classic --rounds 100 --matches 200 --seed 1");
    let [low, high] = [0, 1].map(|end| number(&played["population_return"]["ci95"][end]));
    assert_near(&played["population_return"]["mean"], number(&expected), high - low);
}

#[test]
fn a_strategy_is_not_saved_under_the_extension_of_another_format() {
    let lab = Lab::new();
    for name in ["a.cpp", "a.js", "a.json", "a.csv", "a.html", "a.ipynb", "a.tar.gz"] {
        lab.rps(&format!("improve rock --best {name}")).refused();
        lab.rps(&format!("analyze rock --counter {name}")).refused();
        assert!(!lab.path(name).exists());
    }
}

#[test]
fn what_cannot_be_solved_is_refused_with_a_pointer() {
    let lab = Lab::new();
    lab.agent("bot.py", "return 0");
    let (long, longer) = (format!("sequence:P{}", "R".repeat(99)), format!("sequence:S{}", "R".repeat(100)));
    for call in [
        "analyze markov rock",
        "analyze bot.py",
        "improve iocaine",
        "improve sequence:RRPS",
        &format!("analyze {long} {longer}"),
    ] {
        lab.rps(call).refused();
    }
}

#[test]
fn a_file_of_a_thousand_states_is_played_and_solved() {
    let states = (0..1_000).map(|i| {
        format!(
            "[states.s{i}]\nplay = '{}'\nnext = 's{}'\n",
            if i == 0 { "paper" } else { "random" },
            (i + 1) % 1_000
        )
    });
    let lab = Lab::new();
    lab.write("long.toml", format!("start = 's0'\n{}", states.collect::<String>()));
    let found = lab.json("analyze long.toml rock --rounds 2500");
    assert_near(&found["pairs"][0]["expected"], 3.0, EXACT);
    assert_near(&found["pairs"][0]["long_run"], 0.001, EXACT);
    assert_ne!(lab.json("tournament long.toml rock")["pairs"][0]["ci95"], Value::Null);
}

#[test]
fn the_words_say_what_beats_a_strategy_and_by_how_much() {
    let lab = Lab::new();
    for (player, words) in [
        ("rock", "by 1000 points a match: always throw paper."),
        ("biased:rock=2,paper=1,scissors=1", "by 250 points a match: always throw paper."),
        // After rock it throws paper, which scissors beats.
        (
            "cycle",
            "by 999 points a match: if it threw rock, throw scissors; if paper, rock; if scissors, paper.",
        ),
        ("copy", "by 999 points a match: always throw the move that beats your last move."),
        ("sequence:RRPS", "by 1000 points a match: throw PPSR over and over."),
    ] {
        lab.rps(&format!("analyze {player}")).says(words).prints_snapshot();
    }
    assert!(!lab.rps("analyze random").stdout.contains("To beat"));
}

#[test]
fn the_advice_earns_the_exploitability_of_any_table() {
    let steps = ["stick", "up", "down", "beat", "random"];
    let table =
        |n: usize| format!("react:win={},tie={},loss={}", steps[n % 5], steps[n / 5 % 5], steps[n / 25]);
    let tables: Vec<String> = (0..124).step_by(5).map(|n| table(n + n / 5 % 4)).collect();
    for standing in items(&Lab::new().json(&format!("analyze {}", tables.join(" ")))["standings"]) {
        // The long run's best replies can give up a little at the start and at the end.
        assert_near(
            &json!(standing["counter"]["expected"].as_f64().unwrap_or(0.0)),
            number(&standing["best_response"]),
            3.0,
        );
    }
}

#[test]
fn improve_leads_with_the_changes_that_help() {
    let shown = Lab::new().rps("improve stick-or-win --all").says("calculated exactly").stdout;
    assert!(shown.starts_with(
        "The best change to stick-or-win: after a win, throw the move that beats your last move."
    ));
    let (helpful, others) = shown.split_once("changes that do not help").unwrap();
    let gains = |part: &str| {
        part.lines()
            .filter(|line| line.starts_with("after "))
            .map(|line| line.contains(" +"))
            .collect::<Vec<_>>()
    };
    assert!(!gains(helpful).contains(&false) && !gains(others).contains(&true), "{shown}");
    assert_eq!(gains(helpful).len() + gains(others).len(), 36);
}

#[test]
fn a_bot_that_acts_as_a_machine_gives_the_exact_gains() {
    let lab = Lab::new();
    lab.script("bot", "exec yes P");
    let call = "improve rock --rounds 10 --matches 2 --seed 1 --against cycle scissors";
    let (solved, sampled) = (lab.json(&format!("{call} paper")), lab.json(&format!("{call} ./bot")));
    assert_eq!((&solved["sampling"], &sampled["sampling"]["opponents"]), (&Value::Null, &json!(["bot"])));
    assert_near(&sampled["current"], number(&solved["current"]), EXACT);
    for edit in items(&solved["edits"]).iter().filter(|edit| edit["play"] != "random") {
        let is_same = |other: &&Value| other["advice"] == edit["advice"];
        let twin = items(&sampled["edits"]).iter().find(is_same).unwrap();
        assert_near(&twin["gain"], number(&edit["gain"]), EXACT);
        assert_eq!(twin["helps"], edit["helps"]);
    }
}

#[test]
fn sampling_does_not_depend_on_the_threads_and_has_the_dice_of_other_runs() {
    let lab = Lab::new();
    let flags = "--against markov --rounds 30 --matches 4 --seed 3";
    let found = lab.json(&format!("improve stick-or-win {flags} -j 1"));
    assert_eq!(found, lab.json(&format!("improve stick-or-win {flags} -j 5")));
    assert_eq!(
        found["current"],
        lab.json(&format!("evaluate stick-or-win {flags}"))["population_return"]["mean"]
    );
    lab.rps(&format!("improve stick-or-win {flags} --against rock")).prints_snapshot();
}

#[test]
fn luck_in_picking_a_change_is_not_reported_as_gain() {
    use rps_lab::{Improve, Move, Player, Settings, Strategy, Stream};

    /// Uniformly random, so no change gains anything; but not finite-state as far as anyone can tell.
    struct Noise;
    impl Strategy for Noise {
        fn choose(&mut self, dice: &mut Stream) -> Move {
            dice.uniform_move()
        }
        fn observe(&mut self, _: rps_lab::Round) {}
    }
    let run = |seed: u64| {
        let search = Improve::new(Player::parse("cycle").unwrap(), vec![Player::new("noise", || Noise)]);
        search.matches(5).play(&Settings::new().rounds(20).seed(seed).jobs(1)).unwrap()
    };
    let runs: Vec<_> = (0..60).map(run).collect();
    // One gain has a standard error of about 2.2, so their mean has 0.3. The luckiest of 36 averages over 3.
    assert_near(&json!(runs.iter().map(|found| found.edits[0].gain).sum::<f64>() / 60.0), 0.0, 1.0);
    assert_near(&json!(runs.iter().map(|found| found.best.expected).sum::<f64>() / 60.0), 0.0, 1.0);
    assert!(runs.iter().filter(|found| found.edits.iter().any(|edit| edit.helps)).count() <= 7);
}

#[test]
fn an_opponent_that_hangs_is_left_out_and_named() {
    let lab = Lab::new();
    lab.script("hangs", "echo P; exec sleep 600");
    let call = "improve rock --move-time 0.1 --against ./hangs";
    let found = lab.json(&format!("{call} paper"));
    assert_eq!((&found["opponents"], &found["left_out"][0]["name"]), (&json!(["paper"]), &json!("hangs")));
    lab.rps(call).refused();
}

#[test]
fn a_students_function_is_analysed_and_improved() {
    let lab = Lab::new();
    let source = |body: &str| format!("int strategy4(int player, int result, int one, int two) {{ {body} }}");
    lab.write("class/Ann/proj03.c", source("return one % 3 + 1;"))
        .write("class/Bo/proj03.c", source("return one"))
        .write("class/Cy/proj03.c", source("static int calls; return ++calls / 7 % 3 + 1;"));
    let found = lab.json("analyze class stick-or-win --function strategy4 --sandbox off");
    assert_near(&found["pairs"][0]["expected"], 1498.0 / 3.0, EXACT);
    assert_eq!(
        (names(&found["standings"]), names(&found["left_out"])),
        (vec!["Ann", "stick-or-win"], vec!["Bo", "Cy"])
    );
    assert_eq!(lab.json("improve class/Ann/proj03.c:strategy4")["edits"], lab.json("improve cycle")["edits"]);
    let found =
        lab.json("improve rock --against class --function strategy4 --sandbox off --rounds 9 --matches 2");
    assert_eq!(
        (&found["opponents"], &found["sampling"]["opponents"]),
        (&json!(["Ann", "Cy"]), &json!(["Cy"]))
    );
}
