use serde_json::json;

use crate::lab::{Lab, assert_near, items, number};

#[test]
fn a_players_pattern_is_named_priced_and_exported_as_the_player_itself() {
    let lab = Lab::new();
    lab.agent("bot.py", "return (obs.get('lastOpponentAction', 0) + 1) % 3");
    let found =
        lab.json("explain bot.py --against random biased --rounds 200 --matches 3 --export found.toml");
    assert_eq!((&found["pattern"], &found["predictable"]), (&json!("reply"), &json!(true)));
    // Of 1,200 moves, it cannot call six openings and the first reply.
    assert_near(&found["worth"], 100.0 * 1193.0 / 1200.0, 1e-9);
    let score = |player| lab.json(&format!("analyze {player} wary=react"))["pairs"][0]["expected"].clone();
    assert_eq!(score("found.toml"), score("beat-last"));
    lab.rps("improve found.toml").succeeded();
    lab.rps("explain bot.py --against rock --export bot.py").refused();
    lab.rps("match rock paper --rounds 3 --format csv --output both.csv").succeeded();
    lab.rps("explain --games both.csv --export both.toml").refused();
}

#[test]
fn the_phases_add_up_to_the_score_forfeits_included() {
    let lab = Lab::new();
    lab.agent("bot.py", "assert obs.step < 15\nreturn 1");
    let found = lab.json("explain bot.py --against rock --rounds 20 --matches 2");
    let means = Vec::from_iter(items(&found["phases"]).iter().map(|phase| number(&phase["mean"])));
    // A forfeit always loses, by 1 at least, and the last phase bears that.
    assert_eq!(means, [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 0.0, -2.0, -13.0]);
    assert_eq!(
        [&found["phases"][9]["from"], &found["phases"][9]["to"], &found["forfeits"][0]["matches"]],
        [19, 20, 2]
    );
    assert_eq!(found["score"]["mean"], -1.0);
    assert_eq!(found["in_play_forfeits"], 2);
}

#[test]
fn a_learner_is_read_a_random_player_is_not_and_threads_change_nothing() {
    let lab = Lab::new();
    let explain = |player, jobs| {
        lab.json(&format!(
            "explain {player} --against cycle biased iocaine --rounds 300 --matches 3 --seed 1 -j {jobs}"
        ))
    };
    assert_eq!(explain("markov", 1), explain("markov", 3));
    assert_eq!(explain("markov", 2)["predictable"], true);
    let random = explain("random", 2);
    assert_eq!(
        [&random["pattern"], &random["worth"], &random["predictable"]],
        [&json!("none"), &json!(0.0), &json!(false)]
    );
    lab.rps("explain markov --against cycle --rounds 100").says("It does better as the match goes on");
}

#[test]
fn each_form_of_record_gives_the_same_account() {
    let lab = Lab::new();
    let moves = Vec::from_iter((0..60).map(|round| [round % 3, round * round / 7 % 3]));
    let line = |side: usize| String::from_iter(moves.iter().map(|pair| ["R ", "P ", "S "][pair[side]]));
    let steps = Vec::from_iter(
        [[0, 0]].iter().chain(&moves).map(|pair| pair.map(|action| json!({"action": action}))),
    );
    let rows = String::from_iter(
        moves
            .iter()
            .zip(1..)
            .map(|([a, b], round)| format!("{round};player 2;{}\n{round};player 1;{}\n", b + 1, a + 1)),
    );
    lab.write("g.txt", format!("{}\n{}\n", line(0), line(1)))
        .write("g.json", json!({"steps": steps}).to_string());
    lab.write("g.csv", format!("trial;who;move\n{rows}"));
    let found = lab.json("explain --games g.txt");
    assert_eq!([&found[0]["game"], &found[0]["player"], &found[0]["pattern"]], ["g", "player 1", "step"]);
    assert_eq!(lab.json("explain --games g.json"), found);
    assert_eq!(lab.json("explain --games g.csv --columns round=trial,player=who --codes 1,2,3"), found);
    lab.rps("explain --games g.csv").refused();
    lab.rps("explain --games g.csv --columns round=trail").refused();
    assert_eq!(items(&lab.json("explain --games g.txt g.json")).len(), 4);
    assert!(lab.rps("judge g.csv").stderr.contains("rps explain --games"));
}

#[test]
fn names_in_records_stay_text() {
    let lab = Lab::new();
    lab.write("g.csv", format!("game,player,move\n{}", "=1+1,<script>\u{1b},R\n".repeat(30)));
    for call in [
        "explain --games g.csv",
        "explain --games g.csv --format html",
        "explain --games g.csv --format csv",
        "fit g.csv --format csv",
    ] {
        let shown = lab.rps(call).succeeded().stdout;
        let dangers = ["\u{1b}", "\n=1", if call.contains("html") { "<script" } else { "\0" }];
        assert!(dangers.iter().all(|danger| !shown.contains(danger)), "{shown}");
    }
}

#[test]
fn the_made_up_games_are_fitted_to_the_rules_that_made_them() {
    let lab = Lab::new();
    let found = lab.json("fit $ROOT/examples/games.csv");
    for (player, rule) in
        items(&found["players"]).iter().zip(["stick-or-win", "random", "cycle", "stick-or-win"])
    {
        assert_near(&player["posterior"][rule], 1.0, 0.01);
    }
    assert_near(&found["shares"]["stick-or-win"]["share"], 0.5, 0.01);
    lab.rps("fit $ROOT/examples/games.csv --candidates cycle twin=cycle random").prints_snapshot();
    lab.rps("fit $ROOT/examples/games.csv --candidates markov").refused();
}

#[test]
fn a_crash_is_not_told_as_a_trend() {
    let lab = Lab::new();
    lab.agent("bot.py", "return 1 // (5 - obs.step) * 0");
    let run = lab.rps("explain bot.py --against rock --rounds 20 --matches 2").says("It forfeits 2 matches");
    assert!(!run.stdout.contains("as the match goes on"), "{run:?}");
}

#[test]
fn codes_are_read_in_two_lines_of_moves() {
    let lab = Lab::new();
    let letters = lab.write("game.csv", "R,P,S,R\nP,P,R,S\n").json("explain --games game.csv");
    for (text, codes) in
        [("0,1,2,0\n1,1,0,2\n", "0,1,2"), ("1231\n2213\n", "1,2,3"), ("ab c d ab\nc c ab d", "ab,c,d")]
    {
        assert_eq!(
            lab.write("game.csv", text).json(&format!("explain --games game.csv --codes {codes}")),
            letters
        );
    }
    lab.write("game.csv", "0,1\n1,3\n").rps("explain --games game.csv --codes 0,1,2").refused();
}

#[test]
fn a_patterns_worth_is_not_averaged_over_the_lucky_alone() {
    // Each steps up half of the time, and sticks or steps down a quarter each. Knowing that earns 25 in 100 rounds.
    let (mut rng, mut table) = (rps_lab::Stream::new(1), String::from("game,move\n"));
    for person in 0..200 {
        let mut thrown = 0;
        for _ in 0..50 {
            thrown = (thrown + [0, 1, 1, 2][rng.next_u32() as usize % 4]) % 3;
            table += &format!("{person},{}\n", ["R", "P", "S"][thrown]);
        }
    }
    let shown = Lab::new().write("games.csv", table).rps("explain --games games.csv").succeeded().stdout;
    let row = shown.lines().find(|line| line.starts_with("step ")).unwrap();
    let worth: f64 = row.split_whitespace().nth(2).unwrap().parse().unwrap();
    assert!((10.0..25.0).contains(&worth), "{row}");
}

#[test]
fn a_name_in_several_games_needs_per_wherever_people_are_counted() {
    let lab = Lab::new();
    for (first, again) in [("ann", "ann"), ("Ann", "ann"), ("1", "1.0"), ("player 1", "player 1")] {
        lab.write("g.csv", format!("game,player,move,their\n1,{first},R,R\n2,{again},R,R\n3,cy,S,R\n"));
        for call in ["fit g.csv", "explain --games g.csv --pattern bias", "explain --games g.csv --by game"] {
            lab.rps(call).refused();
            let people = |per| items(&lab.json(&format!("{call} --per {per}"))["players"]).len();
            assert_eq!([people("game"), people("person")], [3, 2]);
        }
        lab.rps("explain --games g.csv").succeeded();
    }
    let unnamed = lab.write("g.csv", "game,move,their\n1,R,R\n2,R,R\n").rps("fit g.csv").succeeded();
    assert_eq!(unnamed.stderr, "");
}

#[test]
fn what_can_be_won_from_a_player_comes_from_real_matches() {
    let lab = Lab::new();
    let options = "--against rock --rounds 200 --matches 4 --seed 1";
    // The learner guesses in the first two rounds, and wins the other 198.
    let cycle = lab.json(&format!("explain cycle {options}"));
    assert_near(&cycle["in_play"]["mean"], 99.0, 1.0);
    // It throws paper for as long as it meets only rock. After that, it beats the reply to its commonest move.
    let trap = "global seen\nif obs.step == 0: seen = [0, 1, 0]; return 1\n\
                if obs.step > 5 and seen[1] == obs.step and obs.lastOpponentAction == 0: move = 1\n\
                elif obs.step <= 5: move = 1\n\
                else: move = (max(range(3), key=lambda r: seen[(r + 2) % 3] - seen[(r + 1) % 3]) + 1) % 3\n\
                seen[move] += 1\nreturn move";
    lab.agent("trap.py", trap);
    let found = lab.json(&format!("explain trap.py {options}"));
    assert!(number(&found["worth"]) > 99.0 && number(&found["in_play"]["mean"]) < -20.0, "{found}");
    for format in ["table", "html"] {
        lab.rps(&format!("explain trap.py {options} --format {format}"))
            .says("did not prove to be a weakness")
            .says("In 4 real matches");
    }
}

#[test]
fn recorded_moves_get_a_forecast_and_no_promise() {
    let lab = Lab::new();
    lab.write("g.csv", format!("move,their\n{}", "R,R\nP,R\nS,R\n".repeat(20)));
    // Of 60 moves, the first two cannot be forecast.
    lab.rps("explain --games g.csv").prints_snapshot();
    assert!(lab.json("explain --games g.csv")[0].get("in_play").is_none());
}
