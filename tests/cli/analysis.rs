use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, named, number};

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
        json!([{"name": "random", "expected": null, "best_response": 0.0}])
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
    lab.rps("analyze rock paper scissors")
        .says("rock beats scissors beats paper beats rock")
        .says("None is best");
}

#[test]
fn the_words_say_what_the_opening_decides() {
    let lab = Lab::new();
    lab.rps("analyze cycle stick-or-win").says("never changes who wins, only by how much: by up to 2");
    lab.rps("analyze cycle cycle")
        .says("changes who wins in cycle v cycle#2, moving the score by up to 2000");
}

#[test]
fn a_counter_is_ready_to_play() {
    let lab = Lab::new();
    for target in ["stick-or-win", "sequence:RRPSSP"] {
        lab.rps(&format!("analyze {target} --counter counter.toml")).succeeded();
        assert_eq!(lab.json(&format!("analyze counter.toml {target}"))["pairs"][0]["long_run"], 1.0);
        assert!(number(&lab.json(&format!("match counter.toml {target}"))["score"]) >= 998.0);
    }
    lab.rps("analyze --counter x.toml").refused("exactly one player");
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
    assert_eq!(best["best_response"], 1000.0);
    // Against one opponent with a random opening, the first round is even and every other can be won.
    assert_eq!(lab.json("improve rock --against stick-or-win")["best"]["expected"], 999.0);
}

#[test]
fn what_cannot_be_solved_is_refused_with_a_pointer() {
    let lab = Lab::new();
    lab.agent("bot.py", "return 0");
    let (long, longer) = (format!("sequence:P{}", "R".repeat(99)), format!("sequence:S{}", "R".repeat(100)));
    for call in [
        "analyze markov rock",
        "analyze bot.py",
        "improve rock --against iocaine",
        "improve sequence:RRPS",
        &format!("analyze {long} {longer}"),
    ] {
        lab.rps(call).refused("`rps tournament`").refused("`rps evaluate`");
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
