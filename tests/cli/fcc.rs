//! freeCodeCamp's project, with small opponents of our own under its four names.

use serde_json::{Value, json};

use crate::lab::{Lab, items, named, names, number, text, utf16};

/// All four throw rock, but `kris` looks at the last move, and so trips over an invalid one.
const GAME: &str = "def play(one, other, rounds):
    return one('') == other('')
def quincy(prev): return 'R'
def mrugesh(prev): return 'R'
def kris(prev): return {'': 'R', 'R': 'R', 'P': 'R', 'S': 'R'}[prev]
def abbey(prev): return 'R'
";

/// `body` has `prev`, and `n`, the number of moves that it has made.
fn bot(body: &str) -> String {
    format!(
        "import os, random, sys\ndef player(prev, calls=[]):\n    n = len(calls)\n    calls.append(prev)\n    {}\n",
        body.replace('\n', "\n    ")
    )
}

fn project(body: &str) -> Lab {
    let lab = Lab::new();
    lab.write("RPS_game.py", GAME).write("RPS.py", bot(body));
    lab
}

fn graded(lab: &Lab, flags: &str) -> Value {
    let run = lab.rps(&format!("grade fcc RPS.py --format json {flags}"));
    let grade = run.json()[0].clone();
    assert_eq!(run.status, i32::from(grade["passed"] != 4), "{run:?}");
    grade
}

fn each(grade: &Value, key: &str) -> Value {
    items(&grade["fcc"]["opponents"]).iter().map(|opponent| opponent[key].clone()).collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox, which needs Linux")]
fn the_opponents_come_in_the_order_of_the_alphabet_and_nothing_is_reset() {
    // It wins 599, 600, 0 and 3 rounds, and loses 401, 400, 0 and 2.
    let lab = project(
        "assert (prev == '') == (n % 1000 == 0)\n\
         return ('P' * 599 + 'S' * 401 + 'P' * 600 + 'S' * 400 + 'R' * 1995 + 'PPPSS')[n]",
    );
    let grade = graded(&lab, "--runs 2");
    assert_eq!(names(&grade["functions"]), ["abbey", "kris", "mrugesh", "quincy"]);
    assert_eq!(each(&grade, "win_rate"), json!([59.9, 60.0, 0.0, 60.0]));
    assert_eq!(each(&grade, "passes"), json!([0, 2, 0, 2]));
    assert_eq!((&grade["mark"], &grade["fcc"]["chance"]), (&json!(50.0), &json!(0.0)));
    let run =
        lab.rps("grade fcc . --runs 1").says("abbey: its worst game gave 59.9% (599 won, 401 lost, 0 tied)");
    assert!(run.stdout.starts_with("No: "), "{run:?}");
}

#[test]
fn the_opponents_keep_their_state_and_share_it_with_a_bot_that_imports_them() {
    let lab = project("import RPS_game\nassert len(RPS_game.seen) == n\nreturn 'P'");
    let counting = "seen = []\ndef abbey(prev):\n    seen.append(prev)\n    return 'RS'[len(seen) > 1500]\n";
    lab.write("RPS_game.py", format!("{counting}kris = mrugesh = quincy = abbey\n"));
    assert_eq!(each(&graded(&lab, "--runs 1"), "win_rate"), json!([100.0, 50.0, 0.0, 0.0]));
}

#[test]
fn an_invalid_move_counts_for_nobody_and_an_exception_fails_one_game() {
    let grade = graded(&project("return 'P' if n % 2 else None"), "--runs 1");
    assert_eq!(each(&grade, "win_rate"), json!([100.0, null, 100.0, 100.0]));
    assert_eq!(grade["fcc"]["opponents"][0]["invalid"], 500);
    assert_eq!(
        grade["failures"][0]["problem"],
        "in round 2, kris raised KeyError: None (RPS_game.py, line 5)"
    );
    assert!(text(&grade["fcc"]["notes"][0]).contains("in round 1, your player returned None"));

    let grade = graded(&project("if n == 2: sys.exit(3)\nreturn 'P'"), "--runs 1");
    assert_eq!(each(&grade, "passes"), json!([0, 1, 1, 1]));
    assert_eq!(
        grade["failures"][0]["problem"],
        "in round 3, your player raised SystemExit: 3 (RPS.py, line 5)"
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_bot_that_hangs_or_dies_keeps_only_the_games_before() {
    let lab = project("while n == 1004:\n    try: sum(range(99))\n    except: pass\nreturn 'P'");
    let grade = graded(&lab, "--move-time 1");
    assert_eq!((each(&grade, "passes"), &grade["fcc"]["runs"]), (json!([1, 0, 0, 0]), &json!(1)));
    assert!(
        text(&grade["failures"][0]["problem"]).starts_with("in round 5, your player made no move within 1s")
    );
    assert_eq!((lab.survivors().len(), lab.temporary_files()), (0, 0));

    let grade = graded(&project("if n == 3500: os._exit(0)\nreturn 'P'"), "--runs 1");
    assert_eq!(each(&grade, "passes"), json!([1, 1, 1, 0]));
}

#[test]
fn dice_and_the_order_of_sets_vary_with_the_run_and_replay_with_the_seed() {
    for coin in ["random.choice('PS')", "list({'P', 'S'})[0]"] {
        let lab = project("return MOVE");
        lab.write("RPS.py", format!("{}MOVE = {coin}\n", lab.read("RPS.py")));
        let grade = graded(&lab, "--seed 1 --runs 12 --jobs 1");
        assert_eq!(grade, graded(&lab, "--seed 1 --runs 12 --jobs 3"));
        let (test, chance) = (&grade["fcc"], number(&grade["fcc"]["chance"]));
        assert!(0.0 < chance && chance < 1.0 && grade["passed"] == 0, "{coin}: {test}");
        assert!(number(&test["ci95"][0]) < 0.5 && 0.5 < number(&test["ci95"][1]), "{test}");
    }
}

#[test]
fn a_bot_may_print_import_its_neighbours_and_keep_files_that_no_other_run_sees() {
    let lab = project(
        "from helper import MOVE\nprint('{\"problem\": \"x\"}' * 20)\nprint(n, file=sys.stderr)\n\
         if n == 0: open('data/log', 'a').write('x')\nassert open('data/log').read() == '-x'\nreturn MOVE",
    );
    lab.write("helper.py", "MOVE = 'P'").write("data/log", "-").write("json.py", "raise SystemExit");
    let run = lab.rps("grade fcc RPS.py --runs 2").succeeded().says("differs from freeCodeCamp's");
    assert!(run.stdout.starts_with("Yes: ") && run.stderr.is_empty(), "{run:?}");
    assert_eq!(lab.read("data/log"), "-");
    lab.rps("grade fcc RPS.py -o RPS_game.py").refused();
}

#[test]
fn what_cannot_be_run_says_why() {
    let lab = project("return 'P'");
    let problem = || text(&graded(&lab, "")["problem"]).to_owned();
    lab.rps("grade fcc RPS.py --runs 0").refused();
    lab.rps("grade fcc absent.py").refused();
    lab.rps("grade judge 'rps judge' --runs 2").refused();
    lab.write("RPS.py", utf16(&bot("return 'P'")))
        .rps("grade fcc RPS.py --runs 1")
        .says("Save RPS.py as UTF-8");
    lab.write("RPS.py", "\ndef player(prev)\n");
    assert!(problem().contains("SyntaxError") && problem().contains("(RPS.py, line 2)"));
    lab.write("RPS.py", "def mine(prev): pass");
    assert!(problem().starts_with("RPS.py has no function `player` (it has mine)"));
    lab.write("RPS_game.py", GAME.replace("kris", "chris"));
    assert!(
        problem()
            .starts_with("RPS_game.py has no function `kris` (it has play, quincy, mrugesh, chris, abbey)")
    );
    lab.shell("rm RPS_game.py; rps grade fcc RPS.py").refused();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "a class runs in the sandbox, which needs Linux")]
fn a_class_gets_a_row_and_feedback_for_each_student() {
    let lab = Lab::new();
    lab.write("class/ann/RPS.py", bot("return 'P'")).write("class/ann/main.py", "from RPS import player");
    lab.write("class/bo/work/mine.py", bot("return 'PS'[n >= 3000]")).write("class/cy/notes.py", "");
    lab.write("class/ann/RPS_game.py", GAME).write("game.py", GAME);
    let own = lab.rps("grade fcc class --runs 1 --format json").json();
    assert!(own[0]["passed"] == 4 && text(&own[1]["problem"]).contains("--game"), "{own}");
    assert_eq!(
        lab.rps("grade fcc class --game game.py --runs 2 --feedback notes --format csv").stdout,
        "program,passed,total,abbey,kris,mrugesh,quincy,student,mark,problem,file,notes\n\
         class/ann,4,4,1,1,1,1,ann,100,,RPS.py,\n\
         class/bo,3,4,1,1,1,0,bo,75,,work/mine.py,\nclass/cy,0,4,0,0,0,0,cy,0,no RPS.py was handed in,,\n"
    );
    assert!(lab.read("notes/bo.txt").contains("quincy: passed in 0 of 2 runs, with a win rate of 0.0%"));
    let results =
        lab.rps("grade fcc class/bo --submission --game game.py --runs 1 --format gradescope").json();
    assert_eq!((&results["score"], &named(&results["tests"], "kris")["score"]), (&json!(75.0), &json!(25.0)));
}

#[test]
fn an_opponent_is_a_player_under_its_own_name() {
    let lab = project("return 'P'");
    let results =
        lab.json("tournament RPS.py fcc:RPS_game.py:abbey RPS_game.py:kris --rounds 10 --matches 2");
    assert_eq!(names(&results["standings"]), ["RPS", "abbey", "kris"]);
    assert_eq!(results["standings"][0]["mean"], 10.0);
    for form in ["fcc:RPS_game.py:abby", "RPS_game.py:abby"] {
        lab.rps(&format!("match {form} rock")).refused();
    }
    lab.rps("match fcc:RPS_game.py:play rock").refused();
    lab.rps("match fcc:RPS_gam.py:abbey rock").refused();
    // It looks like a Kaggle agent.
    lab.write("odd.py", "def f(obs): return 'P'");
    assert_eq!(lab.json("match fcc:odd.py:f rock --rounds 3")["score"], 3);
}
