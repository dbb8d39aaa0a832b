use crate::lab::{Lab, assert_near, items, named, number, text};

#[test]
fn no_noise_changes_no_byte() {
    let lab = Lab::new();
    for call in
        ["tournament @classic markov --seed 1", "analyze", "match cycle biased --seed 1", "improve copy"]
    {
        let plain = lab.rps(&format!("{call} --format json")).succeeded().stdout;
        assert_eq!(lab.rps(&format!("{call} --format json --noise 0")).stdout, plain, "{call}");
    }
}

#[test]
fn exact_answers_follow_from_the_chance_of_a_slip() {
    // Each hand keeps 1 - 3P/2 of its edge, so paper takes 0.85² a round from rock, and nothing can take more.
    let lab = Lab::new();
    let found = lab.json("analyze paper rock --noise 10%");
    assert_near(&found["pairs"][0]["expected"], 722.5, 1e-9);
    assert_near(&named(&found["standings"], "rock")["best_response"], 722.5, 1e-9);
    assert_near(&named(&found["standings"], "rock")["counter"]["expected"], 722.5, 1e-9);
    let improved = lab.json("improve rock --against paper --noise 0.1");
    assert_near(&improved["current"], -722.5, 1e-9);
    assert_near(&improved["best"]["expected"], 722.5, 1e-9);
    let even = lab.json("analyze @classic biased never-repeat sequence --noise 2/3");
    assert!(items(&even["pairs"]).iter().all(|pair| pair["expected"] == 0.0), "{even}");
}

#[test]
fn the_counter_that_is_written_takes_what_can_be_taken() {
    let lab = Lab::new();
    for player in ["stick-or-win", "sequence:RP", "$ROOT/examples/strategies/wary.toml"] {
        let most =
            lab.json(&format!("analyze {player} --noise 0.2 --counter c.toml"))["standings"][0].clone();
        let taken = lab.json(&format!("analyze c.toml {player} --noise 0.2"))["pairs"][0].clone();
        assert_near(&taken["expected"], number(&most["best_response"]), 2.0);
    }
}

#[test]
fn play_agrees_with_the_exact_answer_for_every_kind_of_player() {
    let lab = Lab::new();
    lab.agent("beat.py", "return (obs.lastOpponentAction + 1) % 3 if obs.step else 0");
    let exact =
        lab.json("analyze beat-last:open=R stick-or-win --noise 0.1 --rounds 300")["pairs"][0].clone();
    for player in ["beat-last:open=R", "beat.py"] {
        let call = format!("tournament {player} stick-or-win --noise 0.1 --rounds 300 --matches 60 --seed 1");
        let pair = &lab.json(&call)["pairs"][0];
        let margin = number(&pair["ci95"][1]) - number(&pair["mean"]);
        assert_near(&pair["mean"], number(&exact["expected"]), 2.0 * margin);
    }
}

#[test]
fn both_sides_see_what_was_thrown() {
    let lab = Lab::new();
    lab.agent("rock.py", "return 0").agent("copy.py", "return obs.lastOpponentAction if obs.step else 0");
    // With certain slips a copier never throws what it saw, and a stepper never steps up from what it threw.
    for call in ["copy.py rock.py", "copy frequency", "copy rock"] {
        let found = lab.json(&format!("match {call} --noise 1 --rounds 200 --moves"));
        let [own, theirs] = [0, 1].map(|side| text(&found["moves"][side]).as_bytes());
        assert!(own[1..].iter().zip(theirs).all(|(own, seen)| own != seen), "{call}");
        assert!(!call.contains("rock") || !theirs.contains(&b'R'), "{call}");
    }
    let found = lab.json("match cycle markov --noise 1 --rounds 200 --moves");
    assert!(!["RP", "PS", "SR"].iter().any(|step| text(&found["moves"][0]).contains(step)));
}

#[test]
fn watching_a_bot_changes_no_slip() {
    let lab = Lab::new();
    lab.write("mine.py", "def mine(player, result, own, their):\n    return their\n")
        .agent("bot.py", "return 1");
    for opponent in ["bot.py", "cycle"] {
        let call = format!("match mine.py:mine {opponent} --noise 0.3 --rounds 50 --seed 1 --moves");
        assert_eq!(lab.json(&call), lab.json(&format!("{call} --bot-output")));
    }
}

#[test]
fn a_saved_run_keeps_its_noise_and_a_wrong_chance_is_refused() {
    let lab = Lab::new();
    let call = "tournament rock markov --seed 1 --save n.run";
    assert_eq!(lab.json(&format!("{call} --noise 2/3 -j 1")), lab.json("report n.run"));
    lab.rps(call).refused();
    for chance in ["1.5", "-0.1", "nan", "1/0", "5"] {
        for command in ["analyze", "match rock rock", "play", "improve rock"] {
            lab.rps(&format!("{command} --noise {chance}")).refused();
        }
    }
    lab.feed("play rock --noise 1 --rounds 1 --seed 1", "r\n").prints_snapshot();
}
