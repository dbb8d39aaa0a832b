use crate::lab::{Lab, items, number, text};

const PLAYERS: &str = "markov biased cycle random --rounds 50 --matches 9 --seed 1";

#[test]
fn rows_come_in_a_fixed_order_and_add_up_to_the_results() {
    let lab = Lab::new();
    let found = lab.json(&format!("tournament {PLAYERS} --per-match one.csv -j 1"));
    lab.rps(&format!("tournament {PLAYERS} --per-match many.csv -j 7")).succeeded();
    let table = lab.read("one.csv");
    assert_eq!(table, lab.read("many.csv"));
    let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!((rows[0].join(","), rows.len()), ("player,opponent,index,score,forfeit".into(), 1 + 6 * 9));
    for (pair, rows) in items(&found["pairs"]).iter().zip(rows[1..].chunks(9)) {
        for (index, row) in rows.iter().enumerate() {
            assert_eq!(row[..3], [text(&pair["players"][0]), text(&pair["players"][1]), &index.to_string()]);
        }
        let total: f64 = rows.iter().map(|row| row[3].parse::<f64>().unwrap()).sum();
        assert_eq!(total / 9.0, number(&pair["mean"]));
    }
    assert_eq!(
        lab.json("match markov biased --rounds 50 --seed 1 --index 4")["score"].to_string(),
        rows[5][3]
    );
}

#[test]
fn a_row_says_who_forfeited_and_a_name_stays_text() {
    let lab = Lab::new();
    lab.agent("hang.py", "time.sleep(60 * (obs.step == 2))\nreturn 1");
    let call =
        "evaluate rock --against '+a,b=hang.py' rock --rounds 5 --matches 2 --move-time 0.2 --save a.run";
    let expected = "player,opponent,index,score,forfeit\nrock,\"'+a,b\",0,1,opponent\nrock,\"'+a,b\",1,5,opponent\n\
                    rock,rock,0,0,\nrock,rock,1,0,\n";
    for file in ["played.csv", "resumed.csv"] {
        lab.rps(&format!("{call} --per-match {file}")).succeeded();
        assert_eq!(lab.read(file), expected);
    }
}

#[test]
fn shards_and_resumed_runs_list_the_matches_of_the_whole() {
    let lab = Lab::new();
    let list = |call: &str| {
        lab.rps(&format!("tournament {call} --per-match rows.csv")).succeeded();
        Vec::from_iter(lab.read("rows.csv").lines().skip(1).map(String::from))
    };
    let mut whole = list(PLAYERS);
    list("cycle markov --rounds 50 --matches 4 --seed 1 --save grows.run");
    assert_eq!(list(&format!("{PLAYERS} --save grows.run")), whole);
    let mut parts = Vec::from_iter((1..=4).flat_map(|part| list(&format!("{PLAYERS} --shard {part}/4"))));
    parts.sort();
    whole.sort();
    assert_eq!(parts, whole);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_list_that_cannot_be_made_is_refused_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.write("rows.csv", "kept").agent("bot.py", "return 0");
    lab.rps(&format!("tournament {PLAYERS} --save sums.run")).succeeded();
    lab.rps(&format!("tournament {PLAYERS} --save sums.run --per-match rows.csv")).refused();
    lab.rps("tournament rock nobody --per-match rows.csv").refused();
    assert_eq!(lab.read("rows.csv"), "kept");
    for others in
        ["--per-match bot.py", "--per-match sums.run", "--per-match x --output x", "--per-match x --save x"]
    {
        lab.rps(&format!("evaluate bot.py --against rock {others}")).refused();
    }
    lab.rps("tournament rock paper --per-match /dev/full").refused_for("No space");
    let piped = lab
        .shell("set -o pipefail; rps tournament rock paper --matches 1e6 --per-match /dev/stdout | head -1");
    assert_eq!(piped.succeeded().stderr, "");
}
