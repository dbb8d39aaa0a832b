//! No command writes over a file that it has read, or one that it could not have written.

use crate::lab::Lab;

const GAME: &str = "move,their\nR,P\nP,S\n";

#[track_caller]
fn assert_spared(lab: &Lab, file: &str, calls: &[&str]) {
    let before = lab.read(file);
    assert!(!before.is_empty(), "there is no {file}");
    for call in calls {
        lab.rps(&format!("{call} {file}")).refused_for("would overwrite");
        assert_eq!(lab.read(file), before, "{call}");
    }
}

#[test]
fn games_that_were_found_in_a_folder_are_spared() {
    let lab = Lab::new();
    lab.write("data/a.csv", GAME).shell("ln data/a.csv hard.csv; ln -s data/a.csv symbolic.csv").succeeded();
    for file in ["data/a.csv", "hard.csv", "symbolic.csv"] {
        assert_spared(
            &lab,
            file,
            &["fit data -o", "explain --games data -o", "explain --games data --export"],
        );
    }
}

#[test]
fn an_exercise_file_and_the_files_that_it_names_are_spared() {
    let lab = Lab::new();
    lab.write("ex.toml", "title = 'T'\n[[parts]]\nfunction = 'f'\nlike = 'rule.toml'\nmarks = 1\n")
        .write("rule.toml", "after.else = 'copy'")
        .write("p.py", "def f(p, r, own, their):\n    return their\n");
    for file in ["ex.toml", "rule.toml"] {
        let calls =
            ["check p.py --exercise ex.toml -o", "grade ex.toml p.py -o", "starter ex.toml --handout -o"];
        assert_spared(&lab, file, &calls);
    }
}

#[test]
fn a_strategy_file_is_spared_by_every_output_of_every_command() {
    let lab = Lab::new();
    lab.write("mine/a.toml", "after.else = 'copy'");
    let calls = [
        "match mine/a.toml rock -o",
        "tournament mine rock -o",
        "tournament mine rock --per-match",
        "tournament mine rock --save",
        "evaluate rock --against mine -o",
        "compare rock paper --against mine -o",
        "tune markov --set order=1,2 --against mine -o",
        "analyze mine --counter",
        "improve rock --against mine --best",
        "evolve mine rock -o",
        "explain rock --against mine --export",
        "check mine --rounds 3 -o",
        "play mine/a.toml --record",
    ];
    assert_spared(&lab, "mine/a.toml", &calls);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux tells us which files a bot opens")]
fn a_file_whose_name_a_bot_works_out_as_it_runs_is_spared() {
    let lab = Lab::new();
    lab.write("table1.csv", "1").agent("bot.py", "return int(open('tab' + 'le%d.c' % 1 + 'sv').read())");
    assert_spared(
        &lab,
        "table1.csv",
        &["match bot.py rock --rounds 2 -o", "tournament bot.py rock --per-match"],
    );
}

#[test]
fn two_outputs_cannot_share_a_file() {
    Lab::new().rps("improve rock --best a.toml -o ./a.toml").refused();
}

#[test]
fn an_earlier_result_among_the_players_is_replaced() {
    let lab = Lab::new();
    lab.write("mine/a.toml", "after.else = 'copy'");
    for rounds in [7, 8] {
        lab.rps(&format!("tournament mine rock --rounds {rounds} -o mine/result.txt")).succeeded();
        assert!(lab.read("mine/result.txt").contains(&format!("{rounds} rounds")));
    }
}

#[test]
fn no_output_replaces_what_rps_would_not_have_written() {
    let lab = Lab::new();
    lab.write("p.c", "int up(int);\nint f(int p, int r, int o, int t) { return up(t); }")
        .write("help.c", "int up(int x) { return x % 3 + 1; }");
    lab.agent("class/ann/bot.py", "return 1")
        .write("class/ann/report.pdf", "%PDF")
        .write("class/ann/notes.txt", "mine");
    lab.agent("class/bo/bot.py", "return 0").shell("ln -s a.run link").succeeded();
    for call in [
        "tournament p.c:f rock -o help.c",
        "tournament class -o class/ann/report.pdf",
        "tournament class -o class/ann/notes.txt",
        "tournament rock paper --save a.run -o link",
    ] {
        lab.rps(call).refused();
    }
    // Its own earlier result may be replaced, even at the top of a class.
    for _ in 0..2 {
        lab.rps("tournament class --sandbox off --rounds 2 --format csv -o class/marks.csv").succeeded();
    }
}
