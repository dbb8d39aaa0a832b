use serde_json::json;

use crate::lab::{Lab, names};

const PAPER: &str = "open = 'paper'\n[after]\nelse = 'stick'";

fn sorted_names(lab: &Lab, players: &str) -> Vec<String> {
    let results = lab.json(&format!("tournament --rounds 3 --matches 1 {players}"));
    let mut found: Vec<String> = names(&results["standings"]).into_iter().map(String::from).collect();
    found.sort();
    found
}

#[test]
fn files_are_named_by_stem_then_by_path_and_numbered_only_when_the_same() {
    let lab = Lab::new();
    lab.write("a/bot.toml", PAPER).write("b/bot.toml", PAPER).write("rock.toml", PAPER);
    assert_eq!(sorted_names(&lab, "a/bot.toml ./a/bot.toml"), ["bot", "bot#2"]);
    assert_eq!(sorted_names(&lab, "a b rock rock.toml"), ["a/bot.toml", "b/bot.toml", "rock", "rock.toml"]);
    assert_eq!(sorted_names(&lab, "zoë=a/bot.toml b markov:order=3"), ["bot", "markov:order=3", "zoë"]);
    lab.rps("tournament x=rock x=paper").refused();
}

#[test]
fn a_builtin_wins_over_a_path_and_a_path_over_a_chosen_name() {
    let lab = Lab::new();
    lab.script("rock", "exec yes S").write("x=y.toml", PAPER);
    assert_eq!(lab.json("match rock x=y.toml --rounds 2 --moves")["moves"], json!(["RR", "PP"]));
    assert_eq!(lab.json("match ./rock paper --rounds 2 --moves")["moves"], json!(["SS", "PP"]));
}

#[test]
fn a_folder_gives_its_players_and_not_their_helpers() {
    let lab = Lab::new();
    lab.write("class/a.toml", PAPER)
        .script("class/b", "exec yes R")
        .write("class/notes.txt", "")
        .write("class/.hidden.py", "");
    lab.write("class/c.py", "import helper\ndef player(prev): return helper.pick(1, 2)")
        .write("class/helper.py", "def pick(a, b): return 'S'");
    assert_eq!(sorted_names(&lab, "class"), ["a", "b", "c"]);
}

#[test]
fn every_extension_of_a_language_is_treated_alike() {
    let lab = Lab::new();
    for extension in ["cpp", "cc", "cxx", "c++", "hh", "js", "mjs", "cjs"] {
        let file = format!("{extension}/part.{extension}");
        lab.write(&format!("{extension}/a.toml"), PAPER).write(&file, "// no bot");
        lab.rps(&format!("match rock {extension} --output {file}")).refused();
    }
    // A copy from a Windows drive marks every file as executable.
    lab.shell("cp c*/part.* hh && touch hh/report.docx && chmod +x hh/* && rm hh/*.cjs").succeeded();
    assert_eq!(sorted_names(&lab, "hh rock"), ["a", "rock"]);
}

#[test]
fn a_wrong_name_gets_a_suggestion_or_the_allowed_words() {
    let lab = Lab::new();
    lab.write("wary.toml", "[after]\nelse = 'stik'").write("notes.txt", "").write("empty/.keep", "");
    for (form, words) in [
        ("stick-or-wn", "Did you mean `stick-or-win`?"),
        ("@clasic", "Did you mean `@classic`?"),
        ("greenberg", "Did you mean `openspiel:greenberg`?"),
        ("openspiel:greenburg", "Did you mean `greenberg`?"),
        ("wray.toml", "Did you mean `wary.toml`?"),
        ("wary.toml", "wary.toml:2:8: `stik` is not a move"),
        ("markov:ordr=2", "Did you mean `order`?"),
        ("markov:order=99", "from 0 to 12"),
        ("markov:open=R", "no parameter `open`"),
        ("rock:open=R", "takes no parameters"),
        ("react:win=up", "nothing says what follows RR"),
        ("biased:rock=0,paper=0,scissors=0", "above 0"),
        ("biased:rock=nan", "must be a number"),
        ("sequence:RPX", "`X`"),
        ("@classic", "3 players"),
        ("notes.txt", "not a strategy file"),
        ("empty", "holds no"),
        ("cmd:", "empty"),
        ("cmd:./absent", "no program ./absent"),
        ("kaggle:absent.py", "no file"),
    ] {
        lab.rps(&format!("match rock '{form}'")).refused_for(words);
    }
}

#[test]
fn a_name_may_be_in_any_script_and_hold_spaces_and_punctuation() {
    let lab = Lab::new();
    let typed = r#""Team A=random" "O'Brien=markov:order=3" प्रिया=rock "R&D: 1/2=paper""#;
    assert_eq!(sorted_names(&lab, typed), ["O'Brien", "R&D: 1/2", "Team A", "प्रिया"]);
    lab.rps("match =rock rock").refused();
    lab.rps("match cylce:open=rock rock").refused();
}
