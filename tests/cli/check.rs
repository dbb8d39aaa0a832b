use serde_json::json;

use crate::lab::Lab;

#[test]
fn a_sound_bot_is_ok_and_its_report_holds_no_timing() {
    let lab = Lab::new();
    lab.agent("bot.py", "return random.randrange(3)");
    let found = lab.json("check bot.py cycle");
    assert_eq!(
        [&found[0]["ok"], &found[0]["problems"], &found[0]["replays"], &found[0]["format"]],
        [&json!(true), &json!([]), &json!(true), &json!("Kaggle")]
    );
    assert_eq!(found, lab.json("check bot.py cycle"));
    lab.rps("check bot.py").says("time a move").says("Python 3");
}

#[test]
fn each_problem_comes_with_its_remedy() {
    let lab = Lab::new();
    lab.write("sibling.py", "");
    for (source, words) in [
        ("import os\ndef agent(o, c): return os.urandom(1)[0] % 3", "Take randomness only from"),
        ("def agent(obs, c): return 1\ndef helper(a, b): return 0", "Move `agent` to the end"),
        ("def agent(obs, c): return 1\nfrom random import choice", "which is `choice`, not `agent`"),
        ("import time\ndef agent(o, c): time.sleep(1.1 * (o.step == 2))", "over 1 second"),
        ("def player(prev): return 'R' if prev != 'S' else 's'", "returned 's'"),
        ("import absent\ndef player(prev): pass", "'absent'; install it"),
        ("x = 1", "kaggle:bot.py"),
        ("\u{feff}def agent(o, c): return 1", "Kaggle would reject it: it reads only UTF-8"),
        ("def agent(o, c):\n  import sibling", "Kaggle would reject it: it imports `sibling`"),
    ] {
        let run = lab.write("bot.py", source).rps("check bot.py --rounds 50 --format json");
        assert!(
            run.status == 1
                && run.json()[0]["ok"] == false
                && run.json()[0]["problems"].to_string().contains(words),
            "{run:?}"
        );
    }
}

#[test]
fn a_slow_start_is_a_warning_and_a_pace_too_slow_for_a_match_is_a_problem() {
    let lab = Lab::new();
    lab.write("start.py", "import time\ntime.sleep(0.3)\ndef agent(o, c): return 1");
    lab.rps("check start.py --rounds 2").succeeded().says("paid in every match");
    lab.agent("pace.py", "time.sleep(0.7)");
    lab.rps("check pace.py").says("has problems").says("forfeit on using up its 120s");
}

#[test]
fn a_solution_in_any_language_is_recognised_without_running_it() {
    let lab = Lab::new();
    lab.write("p.js", "function strategy1(a, b, c, d) {}\nfunction scoreRound(a, b) {}");
    lab.rps("check p.js").prints_snapshot();
}

#[test]
fn utf_16_with_no_byte_order_mark_is_named_in_every_kind_of_file() {
    let lab = Lab::new();
    for (file, call) in [
        ("a.toml", "match a.toml rock"),
        ("a.py", "match a.py rock"),
        ("a.c", "match a.c:f rock"),
        ("a.ipynb", "match a.ipynb rock"),
        ("a.csv", "fit a.csv"),
    ] {
        lab.write(file, &crate::lab::utf16("move = 1\n")[2..]).rps(call).refused();
    }
}

#[test]
fn a_trial_that_was_cut_short_says_so_and_a_flag_plays_on() {
    let lab = Lab::new();
    lab.agent("slow.py", "time.sleep(0.7 * (obs.step < 4))\nreturn [0][obs.step // 5]");
    lab.rps("check slow.py --rounds 8").succeeded().says("of 8 rounds were tried").says("--whole-match");
    lab.rps("check slow.py --rounds 8 --whole-match").says("Forfeit by crash in round 6");
}
