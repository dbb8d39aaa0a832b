use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, items, number};

fn product(shares: &Value) -> f64 {
    items(shares).iter().map(number).product()
}

#[test]
fn the_three_moves_circle_or_spiral_as_the_payoffs_say() {
    let lab = Lab::new();
    let evolve = |payoff| lab.json(&format!("evolve rock paper scissors --shares 6,3,1 --payoff {payoff}"));
    let level = evolve("1,0,-1");
    assert_eq!(level["payoffs"], json!([[0.0, -1.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 1.0, 0.0]]));
    assert_eq!((&level["exact"], &level["seed"]), (&json!(true), &Value::Null));
    assert!(items(&level["trajectory"]).iter().all(|shares| (product(shares) / 0.018 - 1.0).abs() < 1e-5));
    let (inward, outward) = (evolve("2,0,-1"), evolve("1,0,-2"));
    assert!(product(&inward["trajectory"][200]) > 0.037 && product(&outward["trajectory"][200]) < 1e-9);
    for found in [level, inward, outward] {
        assert_near(&found["equilibrium"]["rock"], 1.0 / 3.0, 1e-9);
    }
}

#[test]
fn payoffs_count_wins_ties_and_losses_whether_solved_or_played() {
    // Against rock, RRP ties twice and wins once. Against itself it always ties.
    let lab = Lab::new();
    lab.agent("bot.py", "return int(obs.step % 3 == 2)");
    for (player, is_exact) in [("sequence:RRP", true), ("bot.py", false)] {
        let found = lab.json(&format!("evolve {player} rock --payoff 6,3,-3 --rounds 30 --matches 2"));
        for ([i, j], expected) in [([0, 0], 3.0), ([0, 1], 4.0), ([1, 0], 1.0), ([1, 1], 3.0)] {
            assert_near(&found["payoffs"][i][j], expected, 1e-12);
        }
        assert_eq!((&found["exact"], &found["equilibrium"]["rock"]), (&json!(is_exact), &json!(0.0)));
    }
}

#[test]
fn sampled_payoffs_are_a_tournaments_at_any_number_of_jobs() {
    let lab = Lab::new();
    let call = "markov biased cycle --rounds 100 --seed 3 --noise 0.1";
    let found = lab.json(&format!("evolve {call} --process moran -j 1"));
    assert_eq!(found, lab.json(&format!("evolve {call} --process moran -j 5")));
    assert_near(
        &found["payoffs"][0][1],
        number(&lab.json(&format!("tournament {call}"))["pairs"][0]["mean"]) / 100.0,
        1e-12,
    );
    let solved = lab.json("analyze biased cycle --rounds 100 --noise 0.1");
    assert_near(&found["payoffs"][1][2], number(&solved["pairs"][0]["expected"]) / 100.0, 1e-12);
    lab.rps(&format!("evolve {call}")).prints_snapshot();
}

#[test]
fn chances_of_taking_over_hold_from_no_selection_to_very_strong() {
    let lab = Lab::new();
    let fixation = |flags| {
        lab.json(&format!("evolve rock paper --process moran {flags} --generations 1"))["fixation"].clone()
    };
    assert_eq!(fixation("--population 50 --selection 0"), json!([[0.02, 0.02], [0.02, 0.02]]));
    assert_eq!(fixation("--population 1e6 --selection 1000"), json!([[1e-6, 0.0], [1.0, 1e-6]]));
    // With two individuals the lead is 2, and the first to copy decides.
    assert_near(&fixation("--population 2 --selection 1")[1][0], 1.0 / (1.0 + (-2.0f64).exp()), 1e-12);
}

#[test]
fn every_format_keeps_names_as_text_and_the_page_has_the_triangle_for_three() {
    let lab = Lab::new();
    let call = "evolve '+<b>=rock' paper scissors --shares 1/2,25%,0.25";
    lab.rps(&format!("{call} --format csv")).says("generation,'+<b>,paper,scissors 0,0.5,0.25,0.25 1,");
    let page = lab.rps(&format!("{call} --format html")).says("The triangle").stdout;
    assert!(
        !page.contains("<b>") && !lab.rps("evolve rock paper --format html").stdout.contains("The triangle")
    );
    lab.rps("evolve rock paper --seed 1").prints_snapshot();
    lab.rps("evolve rock --process moran --seed 1").prints_snapshot();
}

#[test]
fn a_wrong_call_names_its_cause() {
    let lab = Lab::new();
    for (flags, words) in [
        ("--shares 1,2", "each of the 3 players"),
        ("--shares 0,0,0", "more than 0"),
        ("--shares -1,1,1", "--shares takes numbers from 0"),
        ("--payoff 1,0", "three numbers"),
        ("--payoff nan,0,1", "--payoff takes numbers"),
        ("--payoff 1e9,0,0", "the most work allowed"),
        ("--population 1", "from 2 to 1,000,000"),
        ("--selection -1", "--selection takes numbers from 0"),
        ("--mutation 2", "--mutation is a chance"),
        ("--process replicator --population 9", "--population is for --process moran"),
        ("--population 1e6 --generations 1e6", "the most work allowed"),
        ("--generations 0", "--generations must be"),
    ] {
        lab.rps(&format!("evolve @classic {flags}")).refused_for(words);
    }
}

const NASHPY: &str = "
import json, nashpy, numpy
ours = json.load(open('ours.json'))
payoffs, mix = numpy.array(ours['payoffs']), [ours['equilibrium'][name] for name in ours['players']]
game = nashpy.Game(payoffs, payoffs.T)
path = game.replicator_dynamics(y0=numpy.array(ours['trajectory'][0]), timepoints=numpy.arange(31.0))
gain = (payoffs @ mix).max() - game[mix, mix][0]
print(json.dumps([abs(path - ours['trajectory']).max(), gain]))
";

#[test]
#[ignore = "needs nashpy: run scripts/test-peers"]
fn trajectories_and_equilibria_are_those_of_nashpy() {
    let lab = Lab::new();
    for flags in ["", "--payoff 2,0,-1", "--payoff 1,0.5,-2 --noise 0.05"] {
        let call =
            format!("evolve @classic rock copy beat-last --shares 1,2,3,4,5,6 --generations 30 {flags}");
        lab.write("peer.py", NASHPY).rps(&format!("{call} --format json -o ours.json")).succeeded();
        let gaps = lab.shell("\"$RPS_PYTHON\" peer.py").succeeded().json();
        assert!(number(&gaps[0]) < 1e-4 && number(&gaps[1]) < 1e-9, "{flags}: {gaps}");
    }
}

#[test]
fn nothing_is_called_settled_while_a_share_is_growing() {
    let lab = Lab::new();
    // These three circle for ever, however small the stakes, and spiral outward if a loss outweighs a win.
    lab.rps("evolve rock paper scissors --shares 6,3,1 --payoff 0.0001,0,-0.0001").prints_snapshot();
    lab.rps("evolve rock paper scissors --shares 6,3,1 --payoff 1,0,-2").prints_snapshot();
    lab.rps("evolve rock paper scissors --shares 6,3,1 --payoff 2,0,-1").prints_snapshot();
    lab.rps("evolve rock paper scissors --shares 1,1,0").prints_snapshot();
}

#[test]
fn no_learner_gains_on_random_play() {
    let found = Lab::new().json("evolve random markov");
    assert_eq!((&found["exact"], &found["trajectory"][200]), (&json!(true), &json!([0.5, 0.5])));
}

#[test]
fn sampling_error_is_not_reported_as_an_outcome() {
    let lab = Lab::new();
    // The two are one strategy, so neither truly gains on the other.
    let twins = "evolve a=markov b=markov --rounds 100 --seed 1";
    lab.rps(twins).prints_snapshot();
    let moran = lab.rps(&format!("{twins} --process moran")).prints_snapshot().stdout;
    assert!(!moran.contains("lone invader"), "{moran}");
    lab.rps("evolve markov rock --rounds 100 --seed 1").prints_snapshot();
}
