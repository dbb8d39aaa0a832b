use serde_json::{Value, json};

use crate::lab::{Lab, assert_near, names, number};

#[test]
fn the_three_figures_follow_from_the_rows() {
    let found = Lab::new().json("evaluate rock --against scissors rock sequence:PPR --rounds 9");
    assert_eq!(names(&found["opponents"]), ["sequence:PPR", "rock", "scissors"]);
    assert_eq!(
        [&found["population_return"]["mean"], &found["exploitability"]["max_of_means"], &found["aggregate"]],
        [1.0, 6.0, -5.0]
    );
    assert_eq!((&found["exploitability"]["held_out"], &found["published"]), (&json!(6.0), &json!([])));
}

#[test]
fn held_out_removes_the_bias_that_max_of_means_has_for_a_random_player() {
    let lab = Lab::new();
    let runs: Vec<Value> = (0..40)
        .map(|seed| {
            lab.json(&format!("evaluate random --against $(yes biased | head -40) --matches 4 --seed {seed}"))
        })
        .collect();
    let mean =
        |key: &str| json!(runs.iter().map(|run| number(&run["exploitability"][key])).sum::<f64>() / 40.0);
    // The largest of 40 normal means is 2.16 standard errors of 25.8 / √4.
    assert_near(&mean("max_of_means"), 27.9, 4.0);
    assert_near(&mean("held_out"), 0.0, 9.0);
}

#[test]
fn too_few_matches_are_called_so() {
    let lab = Lab::new();
    lab.rps("evaluate random --against @classic --matches 3 --all").says("Too few matches");
    assert_eq!(lab.json("evaluate random --against @classic")["too_few_matches"], false);
    assert_eq!(
        lab.json("evaluate random --against rock --matches 1")["exploitability"]["held_out"],
        Value::Null
    );
}

#[test]
fn a_comparison_reaches_each_verdict() {
    let lab = Lab::new();
    for (call, verdict) in [
        ("random frequency --against biased rock", "better"),
        ("frequency random --against biased rock", "worse"),
        ("random biased --against random", "equivalent"),
        ("random biased --against random --margin 0.1 --max-matches 60", "undecided"),
        ("rock paper --against rock --max-matches 5", "undecided"),
        ("rock:  sequence:RRRRRRRRRP --against rock --rounds 10", "better"),
    ] {
        assert_eq!(lab.json(&format!("compare {call} --seed 1"))["verdict"], verdict, "{call}");
    }
}

#[test]
fn twins_meet_the_same_dice_so_their_difference_is_exactly_zero() {
    let lab = Lab::new();
    lab.agent("old.py", "return random.randrange(3)").agent("new.py", "return random.choice([0, 1, 2])");
    let found = lab.json("compare old.py new.py --against biased markov --rounds 20");
    assert_eq!(
        [&found["verdict"], &found["difference"], &found["matches"]],
        [&json!("equivalent"), &json!({"mean": 0.0, "ci95": [0.0, 0.0]}), &json!(30)]
    );
}

#[test]
fn a_comparison_lists_the_largest_differences_first_at_any_number_of_jobs() {
    let lab = Lab::new();
    let run = |jobs| {
        lab.json(&format!("compare markov:order=1 markov:order=3 --against random sequence:RRRP --seed 4 --rounds 200 -j {jobs}"))
    };
    assert_eq!(run(1), run(5));
    assert_eq!(names(&run(1)["opponents"]), ["sequence:RRRP", "random"]);
}

#[test]
fn the_csv_has_the_headline_figures_after_the_columns_of_each_row() {
    let csv = Lab::new()
        .rps("evaluate rock --against scissors sequence:PPR --rounds 9 --seed 1 --format csv")
        .stdout;
    assert!(
        csv.starts_with("name,mean,ci95_low,ci95_high,forfeits,opponent_forfeits,seed,population_return,")
    );
    assert!(csv.contains("\nscissors,9,9,9,0,0,1,1.5,1.5,1.5,6,-4.5,-4.5,-4.5\n"), "{csv}");
}

#[test]
fn the_aggregates_interval_covers_the_truth() {
    // Nobody gains or loses against `random`, and `biased` is its own mirror image, so both aggregates are 0.
    let lab = Lab::new();
    for call in ["random --against @classic rock paper biased copy random", "biased --against biased random"]
    {
        let covered = (0..100).filter(|seed| {
            let ends = &lab.json(&format!("evaluate {call} --matches 10 --seed {seed}"))["aggregate_ci95"];
            number(&ends[0]) <= 0.0 && 0.0 <= number(&ends[1])
        });
        assert!(covered.count() >= 91, "{call}");
    }
}

#[test]
fn a_saved_evaluation_resumes_and_grows_to_the_unbroken_result() {
    let lab = Lab::new();
    let call = "evaluate markov --against biased markov cycle --rounds 50 --matches 7";
    let expected = lab.json(&format!("{call} --seed 1"));
    lab.rps("evaluate markov --against cycle biased --rounds 50 --matches 2 --seed 1 --save a.run")
        .succeeded();
    assert_eq!(lab.json(&format!("{call} --save a.run")), expected);
    let whole = lab.read("a.run");
    for cut in (0..whole.len()).step_by(83) {
        lab.write("cut.run", &whole[..cut]);
        assert_ne!(lab.rps("report cut.run").status, 101);
        assert_eq!(lab.json(&format!("{call} --seed 1 --save cut.run")), expected, "cut at {cut}");
        assert_eq!(lab.json("report cut.run"), expected, "cut at {cut}");
    }
    lab.rps("tournament markov biased cycle --rounds 50 --save a.run").refused();
    lab.rps(&format!("{} --save a.run", call.replacen("markov", "copy", 1))).refused();
    assert_eq!(lab.read("a.run"), whole);
}

#[test]
fn an_unfinished_evaluation_is_shown_as_far_as_it_goes() {
    let lab = Lab::new();
    lab.rps("evaluate paper --against rock scissors --save a.run -j 1").succeeded();
    lab.shell("head -n 3 a.run > cut.run; rps report cut.run")
        .says("missing 50 matches, in paper v scissors (50)");
    assert_eq!(lab.json("report cut.run")["population_return"]["mean"], 1000.0);
}

#[test]
fn the_headline_claims_no_more_than_the_matches_show() {
    let lab = Lab::new();
    lab.agent("crash.py", "return [0][obs.step]");
    lab.rps("evaluate rock --against crash.py --matches 3")
        .says("These figures include forfeits: opponents forfeited 3 of 3 matches");
    let run = lab.rps("evaluate rock --against random --seed 1").prints_snapshot();
    assert!(!run.stdout.contains("to which it loses") && !run.stdout.contains("It beats even"), "{run:?}");
}

#[test]
fn the_benchmarks_figures_are_behind_all_for_any_other_pool() {
    let (lab, call) = (Lab::new(), "evaluate markov --against @learners --rounds 20 --matches 2 --seed 1");
    assert!(!lab.rps(call).succeeded().stdout.contains("population return"));
    lab.rps(&format!("{call} --all")).says("aggregate").says("only against @rrps");
    let found = lab.json(call);
    let mut learners = crate::lab::names(&found["opponents"]);
    learners.sort_unstable();
    assert_eq!(learners, ["champion", "frequency", "history-match", "iocaine", "markov", "regret-matching"]);
}
