//! Recorded games, in the shapes that laboratories keep them in.

use serde_json::{Value, json};

use crate::lab::{Lab, items, text};

/// Session, group, round, and the two players' moves.
fn rounds() -> Vec<(usize, usize, usize, char, char)> {
    let throw = |number: usize| char::from(b"RPS"[number % 3]);
    let games = [(1, 1), (1, 2), (2, 1)].into_iter();
    games
        .flat_map(|(a, b)| (1..=12).map(move |round| (a, b, round, throw(round * a), throw(round / 2 + b))))
        .collect()
}

fn table(header: &str, rows: impl Fn(&(usize, usize, usize, char, char)) -> String) -> String {
    format!("{header}{}", String::from_iter(rounds().iter().map(rows)))
}

fn clean() -> String {
    table("game,round,player,move\n", |(a, b, round, x, y)| {
        format!("{a}+{b},{round},A,{x}\n{a}+{b},{round},B,{y}\n")
    })
}

fn explained(lab: &Lab, arguments: &str) -> Value {
    lab.json(&format!("explain --games {arguments}"))
}

#[test]
fn every_shape_gives_the_result_of_the_clean_table() {
    let lab = Lab::new();
    let objects = |(a, b, round, x, y): &_| {
        let row = |player, thrown: &char| json!({"game": format!("{a}+{b}"), "round": round, "player": player, "move": thrown});
        format!("{}\r\n\n{}\n", row("A", x), row("B", y))
    };
    let lines = table("\u{feff}", objects);
    let array = format!("[{}]", Vec::from_iter(lines[3..].split_whitespace()).join(","));
    let wide =
        table("s,g,round,p1,p2,m1,m2\n", |(a, b, round, x, y)| format!("{a},{b},{round},A,B,{x},{y}\n"));
    let other_game = |(a, b, round, x, y): &_| {
        format!(
            "rps,{a}+{b},{round},A,{x}\ndilemma,{a}+{b},{round},A,C\nRPS,{a}+{b},{round},B,{y}\nsurvey,,,,\n"
        )
    };
    lab.write("clean.csv", clean())
        .write("rows.jsonl", lines)
        .write("rows.json", array)
        .write("wide.csv", wide);
    lab.write("shared.csv", table("task,game,round,player,move\n", other_game));
    for game in ["1+1", "1+2", "2+1"] {
        let rows = String::from_iter(
            clean().split_inclusive('\n').filter_map(|row| row.strip_prefix(game)?.strip_prefix(',')),
        );
        lab.write(&format!("data/raw/{game}.csv"), format!("round,player,move\n{rows}"));
    }
    lab.write("data/codebook.pdf", "%PDF")
        .write("data/ages.csv", "name,age\nA,20\nB,21\n\nC,22\n")
        .write("data/.DS_Store", "\0");
    lab.shell("python3 -m zipfile -c data.zip data").succeeded();
    let expected = explained(&lab, "clean.csv");
    let both = "wide.csv --both --columns game=s+g,player=p1,opponent=p2,move=m1,their=m2";
    for arguments in ["rows.jsonl", "rows.json", both, "shared.csv --where task=rps", "data", "data.zip"] {
        assert_eq!(explained(&lab, arguments), expected, "{arguments}");
    }
    let warnings = lab.rps("fit data.zip --per game").succeeded().stderr;
    assert!(
        warnings.contains("codebook.pdf: left out") && warnings.contains("ages.csv: left out"),
        "{warnings}"
    );
}

#[test]
fn a_player_who_is_kept_alone_still_has_the_opponents_moves() {
    let lab = Lab::new();
    lab.write("clean.csv", clean());
    let everyone = explained(&lab, "clean.csv");
    let expected = Vec::from_iter(items(&everyone).iter().filter(|one| one["player"] == "A").cloned());
    assert_eq!(items(&explained(&lab, "clean.csv --where player=A")), expected);
    assert_eq!(items(&explained(&lab, "clean.csv --where game=1+1 --where game=2+1")).len(), 4);
}

#[test]
fn a_games_name_does_not_depend_on_the_order_of_the_files() {
    let lab = Lab::new();
    lab.write("a.csv", "game,move\n1,R\n")
        .write("b.csv", "game,move\n1,P\n")
        .write("c.csv", "game,move\n2,S\n");
    for files in ["a.csv b.csv c.csv", "c.csv b.csv a.csv"] {
        let found = explained(&lab, files);
        let mut games = Vec::from_iter(items(&found).iter().map(|one| text(&one["game"])));
        games.sort_unstable();
        assert_eq!(games, ["2", "a.csv:1", "b.csv:1"]);
    }
}

#[test]
fn a_code_can_stand_for_a_missed_move() {
    let lab = Lab::new();
    lab.write("a.csv", "move\n1\n-1\n-1.0\n3\n");
    let found = explained(&lab, "a.csv --codes 1,2,3 --missed=-1");
    assert_eq!((&found[0]["rounds"], &found[0]["missed"]), (&json!(2), &json!(2)));
    lab.rps("explain --games a.csv --codes 1,2,3").refused();
    lab.rps("explain --games a.csv --codes 1,2,3 --missed 3").refused();
}

#[test]
fn mistakes_name_their_place_and_remedy() {
    let lab = Lab::new();
    lab.write("clean.csv", clean()).write("two.txt", "RP\nSS\n").write("none/notes.md", "x");
    lab.write("bad.jsonl", "{\"move\": \"R\"}\n\n{\"move\": \"X\"}\n")
        .write("cut.jsonl", "{\"move\": \"R\"}\n{\"mo");
    lab.write("replays/cut.json", "{\"steps\": [").write("replays/ok.csv", clean());
    lab.write("bad.json", r#"[{"move": "R"}, 7]"#)
        .write("comment.json", "// Day 1\n[{\"game\": 1, \"move\": \"R\"}]")
        .write("folder/bad.csv", "move\nR\nX\n")
        .write("folder/ok.csv", clean());
    for (arguments, words) in [
        ("bad.jsonl", "line 3: the move `X`"),
        ("cut.jsonl", "at line 2"),
        ("comment.json", "damaged JSON (expected value at line 1"),
        ("bad.json", "row 2: it is not an object"),
        ("folder", "bad.csv: line 3"),
        ("replays", "cut.json: it is damaged JSON"),
        ("none", "none holds no recorded games"),
        ("folder/ok.csv folder", "bad.csv"),
        (
            "clean.csv --where player=C",
            "--where player=C matches no row. Among the values of player are A and B",
        ),
        ("clean.csv --by playr", "Did you mean `player`?"),
        ("clean.csv --both", "no column is headed `their`"),
        ("clean.csv --columns round=game+round", "game=session+block"),
        ("two.txt --by x", "no columns for --by"),
        ("clean.csv --pattern outcom", "Did you mean `outcome`?"),
    ] {
        lab.rps(&format!("explain --games {arguments}")).refused_for(words);
    }
    lab.rps("match markov random --rounds 30 --seed 1 --format csv -o twice.csv").succeeded();
    lab.rps("fit twice.csv --both").refused();
}
