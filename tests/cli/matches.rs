use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, named, names, number};

#[test]
fn the_classics_score_as_worked_out_by_hand_for_each_opening() {
    let lab = Lab::new();
    for (pair, tallies) in [
        ("cycle stick-or-switch", [[999, 0, 1], [998, 1, 1], [1000, 0, 0]]),
        ("cycle stick-or-win", [[500, 0, 500], [499, 1, 500], [500, 0, 500]]),
        ("stick-or-switch stick-or-win", [[0, 0, 1000], [0, 1, 999], [1, 1, 998]]),
        ("stick-or-win strategy3", [[0, 0, 1000], [500, 500, 0], [500, 500, 0]]),
    ] {
        for (open, [won, lost, tied]) in ["R,R", "R,P", "R,S"].into_iter().zip(tallies) {
            let played = lab.json(&format!("match {pair} --open {open}"));
            assert_eq!(
                [&played["wins"], &played["ties"], &played["score"]],
                [&json!([won, lost]), &json!(tied), &json!(won - lost)]
            );
        }
    }
}

#[test]
fn a_billion_deterministic_rounds_are_summed_exactly() {
    let lab = Lab::new();
    assert_eq!(
        lab.json("match cycle stick-or-win --open R,P --rounds 1000000000")["wins"],
        json!([499_999_999, 1])
    );
    assert_eq!(
        lab.json("tournament paper rock --rounds 1e9 --matches 1e5")["pairs"][0]["ci95"],
        json!([1e9, 1e9])
    );
}

#[test]
fn moves_are_given_on_request() {
    let played = Lab::new().json("match sequence:RRP copy:open=S --rounds 7 --moves");
    assert_eq!(played["moves"], json!(["RRPRRPR", "SRRPRRP"]));
}

#[test]
fn results_depend_on_neither_threads_nor_order_nor_company() {
    let lab = Lab::new();
    let run = |rest: &str| {
        lab.rps(&format!("tournament --seed 5 --rounds 300 --matches 37 --format json {rest}")).succeeded()
    };
    let first = run("biased markov never-repeat cycle --jobs 1");
    assert_eq!(first.stdout, run("biased markov never-repeat cycle --jobs 7").stdout);
    assert_eq!(first.json()["standings"], run("cycle never-repeat markov biased").json()["standings"]);
    assert_eq!(first.json()["pairs"][0], run("biased markov iocaine").json()["pairs"][0]);
}

#[test]
fn single_matches_replay_a_tournament_and_give_its_interval() {
    let lab = Lab::new();
    for pair in ["biased never-repeat", "markov react", "stick-or-win copy", "random random"] {
        let scores: Vec<f64> = (0..10)
            .map(|index| number(&lab.json(&format!("match {pair} --seed 3 --index {index}"))["score"]))
            .collect();
        let mean = scores.iter().sum::<f64>() / 10.0;
        let radius =
            2.262_157 * (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 9.0 / 10.0).sqrt();
        let found = &lab.json(&format!("tournament {pair} --seed 3 --matches 10"))["pairs"][0];
        assert_near(&found["mean"], mean, 1e-9);
        assert_near(&found["ci95"][1], mean + radius, 1e-3);
    }
}

#[test]
fn a_drawn_seed_is_shown_and_replays() {
    let lab = Lab::new();
    let first = lab.json("match random biased --moves");
    assert!(first["seed"].as_u64().unwrap() < 1 << 53);
    assert_eq!(lab.json(&format!("match random biased --moves --seed {}", first["seed"])), first);
}

#[test]
fn standings_average_over_opponents_and_count_matches() {
    let results = Lab::new().json("tournament rock paper sequence:PS --rounds 10 --matches 3");
    assert_eq!(names(&results["standings"]), ["paper", "sequence:PS", "rock"]);
    let rock = named(&results["standings"], "rock");
    assert_eq!(
        [&rock["mean"], &rock["won"], &rock["drawn"], &rock["lost"]],
        [&json!(-5.0), &json!(0), &json!(3), &json!(3)]
    );
    assert_eq!(rock["rank_range"], json!([3, 3]));
}

#[test]
fn one_match_has_no_interval_and_one_player_no_mean() {
    let lab = Lab::new();
    let results = lab.json("tournament @classic --matches 1");
    assert!(
        items(&results["standings"]).iter().chain(items(&results["pairs"])).all(|row| row["ci95"].is_null())
    );
    assert_eq!(lab.json("tournament rock")["standings"][0]["mean"], Value::Null);
}

#[test]
fn the_table_says_which_neighbours_are_too_close_and_fits_its_grid() {
    let lab = Lab::new();
    // They are two strategies, but these opponents cannot tell them apart.
    lab.rps("tournament a=rock b=sequence:RRRP paper --rounds 3")
        .says("cannot separate a from b")
        .says("Head to head");
    assert!(!lab.rps("tournament rock paper").stdout.contains("cannot separate"));
    assert!(
        !lab.rps("tournament @builtin @classic --rounds 100 --matches 2").stdout.contains("Head to head")
    );
}

#[test]
fn the_champion_wins_the_default_tournament_and_beats_all_but_random() {
    let results = Lab::new().json("tournament --seed 77");
    assert_eq!(
        (&results["standings"][0]["name"], &results["standings"][0]["ahead_of_next"]),
        (&json!("champion"), &json!(true))
    );
    let met = items(&results["pairs"])
        .iter()
        .filter(|pair| pair["players"][1] == "champion" && pair["players"][0] != "random");
    assert_eq!(
        met.filter(|pair| number(&pair["ci95"][1]) < 0.0).count(),
        items(&results["standings"]).len() - 2
    );
}

#[test]
fn limits_are_refused_at_once() {
    let lab = Lab::new();
    for (call, words) in [
        ("match rock paper --rounds 0", "from 1 to 1,000,000,000"),
        ("match rock paper --rounds 1000000001", "from 1 to 1,000,000,000"),
        ("match rock markov --rounds 1000001", "only finite-state players"),
        ("match rock paper --rounds 1e8 --moves", "10,000,000"),
        ("match rock markov --open R,P", "markov chooses its own first move"),
        ("tournament --matches 10000001", "10,000,000"),
        ("tournament --jobs 0", "--jobs"),
        ("tournament --move-time 0", "--move-time"),
        ("tournament $(yes rock | head -3001)", "3,000"),
    ] {
        lab.rps(call).refused_for(words);
    }
}

#[test]
fn a_match_in_csv_is_a_recorded_game_of_every_round() {
    let lab = Lab::new();
    assert_eq!(
        lab.rps("match sequence:RP me=scissors --rounds 2 --format csv").succeeded().stdout,
        "game,round,player,move,their\n0,1,sequence:RP,R,S\n0,1,me,S,R\n0,2,sequence:RP,P,S\n0,2,me,S,P\n"
    );
    lab.rps("match biased:rock=2,paper=1 cycle --rounds 2500 --format csv -o game.csv").succeeded();
    let records = rps_lab::read_records(
        [lab.path("game.csv")],
        &rps_lab::RecordLayout::new(),
        &rps_lab::Settings::new(),
    )
    .unwrap();
    let read = Vec::from_iter(records.iter().map(|record| (record.player(), record.rounds())));
    assert_eq!(read, [("biased:rock=2,paper=1", 2500), ("cycle", 2500)]);
    lab.rps("match rock paper --rounds 10000001 --format csv").refused();
    lab.agent("bot.py", "assert obs.step < 1");
    assert!(lab.rps("match bot.py rock --format csv").stderr.contains("bot forfeits in round 2"));
}
