//! `improve --states`.

use serde_json::json;

use crate::lab::{Lab, assert_near, number};

#[test]
fn four_states_win_every_round_against_rrps_and_the_file_does_too() {
    let lab = Lab::new();
    let found = &lab.json("improve rock --against sequence:RRPS --states 4 --best best.toml")["machine"];
    let figures = ["states", "expected", "upper_bound", "proven"].map(|key| found[key].clone());
    assert_eq!(figures, [json!(4), json!(1000.0), json!(1000.0), json!(true)]);
    assert_eq!(lab.json("match best.toml sequence:RRPS")["score"], 1000);
    // That machine remembers more than a round, and can still be the player.
    lab.rps("improve best.toml --against rock --states 8").says("has 1 state").says("It is proven best");
    lab.rps("improve best.toml").refused();
}

#[test]
fn a_result_is_proven_by_the_bound_or_by_trying_every_machine() {
    let lab = Lab::new();
    // Nobody can do better than even in the first round, and then all is known.
    let known = &lab.json("improve rock --against rock paper scissors --states 4 --rounds 10")["machine"];
    assert_eq!(
        (&known["expected"], &known["upper_bound"], &known["proven"]),
        (&json!(9.0), &json!(9.0), &json!(true))
    );
    // Paper wins twice in four rounds, and loses once.
    let call = "improve rock --against sequence:RRPS --states 1";
    assert_eq!(lab.json(call)["machine"]["expected"], 250.0);
    lab.rps(call).says("Every machine of up to 1 state that never throws at random was tried");
    let call = "improve rock --against sequence:RRRRRRRRP --states 4 --rounds 90 --seed 1";
    let found = lab.json(&format!("{call} --jobs 1"));
    assert_eq!(found["machine"]["proven"], false);
    assert_eq!(found, lab.json(&format!("{call} --jobs 3")));
}

#[test]
fn the_best_machine_is_not_behind_one_that_throws_at_random() {
    let lab = Lab::new();
    // Any one move, thrown for ever, loses every round after the first. Random moves score 0.
    for player in ["rock", "random"] {
        let call = format!("improve {player} --against beat-last --states 1 --rounds 10");
        assert!(number(&lab.json(&call)["machine"]["expected"]) >= 0.0);
        assert!(!lab.rps(&call).stdout.contains("proven best"));
    }
}

#[test]
fn under_noise_the_saved_machine_scores_what_was_said() {
    let lab = Lab::new();
    let rest = "--noise 0.1 --rounds 20";
    let found =
        lab.json(&format!("improve rock --against sequence:RP --states 3 --best best.toml --seed 1 {rest}"));
    // Each hand that slips keeps 1 − 1.5 × 0.1 of a round's score.
    assert_near(&found["machine"]["expected"], 20.0 * 0.85 * 0.85, 1e-9);
    let pair = &lab.json(&format!("analyze best.toml sequence:RP {rest}"))["pairs"][0];
    assert_near(&pair["expected"], number(&found["machine"]["expected"]), 1e-9);
}

#[test]
fn against_a_learner_the_winner_is_measured_on_fresh_matches() {
    let lab = Lab::new();
    let rest = "--rounds 60 --matches 6 --seed 2";
    let found =
        &lab.json(&format!("improve rock --against frequency --states 3 --best best.toml {rest}"))["machine"];
    assert!(
        found["proven"] == false && found["upper_bound"] == 60.0 && number(&found["ci95"][0]) > 0.0,
        "{found}"
    );
    // Those matches have the random numbers of any other run under the player's name.
    let played = lab.json(&format!("evaluate rock=best.toml --against frequency {rest}"));
    assert_eq!(played["opponents"][0]["mean"], found["expected"]);
}

#[test]
fn sizes_beyond_the_limits_are_refused() {
    let lab = Lab::new();
    lab.rps("improve rock --states 17").refused();
    let long = format!("sequence:{}P", "R".repeat(99));
    lab.rps(&format!("improve rock --against {long} --noise 1% --states 16")).refused();
}
