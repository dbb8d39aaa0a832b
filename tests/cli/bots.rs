//! Each bot format, with the habits of real files.

use serde_json::json;

use crate::lab::{Lab, text, utf16};

/// The bot's moves in six rounds against RPSRPS.
pub fn moves(lab: &Lab, form: &str) -> String {
    let played = lab.json(&format!("match {form} sequence:RPS --rounds 6 --moves --seed 1"));
    assert_eq!(played["forfeits"], json!([]), "{form}");
    text(&played["moves"][0]).into()
}

#[test]
fn every_example_bot_plays_as_it_says() {
    let lab = Lab::new();
    lab.shell(
        "cp $ROOT/examples/bots/* . && cc -Wall -Werror beat_last.c -o in_c && rustc beat_last.rs -o in_rust",
    )
    .succeeded();
    for (form, expected) in [
        ("./in_c", "RPSRPS"),
        ("cmd:./in_rust", "RPSRPS"),
        ("kaggle_agent.py", "RPPPSR"),
        ("contest_bot.py", "PPPPPP"),
        ("fcc_player.py", "RRRPSR"),
    ] {
        assert_eq!(moves(&lab, form), expected, "{form}");
    }
    assert_eq!(
        &text(&lab.json("match 'cmd:python3 line_bot.py' rock --rounds 5 --moves")["moves"][0])[1..],
        "PPPP"
    );
}

#[test]
fn a_command_gets_its_settings_every_move_and_the_users_directory() {
    let lab = Lab::new();
    lab.script("bot", "echo $RPS_ROUNDS $RPS_SEED \"$1\" > env; echo Rock; while read move; do echo $move >> seen; echo $move; done");
    assert_eq!(moves(&lab, "\"cmd:./bot 'a \\$b;'\""), "RRPSRP");
    assert_eq!(lab.read("seen"), "R\nP\nS\nR\nP\nS\n");
    let env = lab.read("env");
    let words: Vec<&str> = env.trim().splitn(3, ' ').collect();
    assert!(words[0] == "6" && words[1].parse::<u32>().unwrap() < 1 << 31 && words[2] == "a $b;", "{env}");
}

#[test]
fn a_program_that_never_reads_can_play_a_long_match() {
    assert_eq!(Lab::new().json("match 'cmd:yes P' rock --rounds 100000")["score"], 100_000);
}

#[test]
fn a_kaggle_agent_sees_what_kaggle_would_show_it() {
    let lab = Lab::new();
    lab.agent(
        "bot.py",
        "assert (conf.episodeSteps, conf['signs'], conf.tieRewardThreshold, conf.actTimeout) == (7, 3, 20, 1)\n\
         assert conf.__raw_path__.endswith('bot.py') and obs.remainingOverageTime == 60 and __name__ != '__main__'\n\
         assert ('lastOpponentAction' in obs) == hasattr(obs, 'lastOpponentAction') == (obs['step'] > 0)\n\
         assert obs.reward == [0, 1, 1, 0, 1, 1][obs.step] and obs.get('lastOpponentAction', 2) == (obs.step - 1) % 3\n\
         conf.signs = 5\nreturn 1",
    );
    assert_eq!(moves(&lab, "bot.py"), "PPPPPP");
}

#[test]
fn kaggle_habits_work_unchanged() {
    let lab = Lab::new();
    lab.write("pick.py", "MOVE = 2");
    for (source, expected) in [
        ("def agent(o, c): return 0\ndef last(obs): return 1", "PPPPPP"),
        ("def my_agent(): return None", "RRRRRR"),
        ("import pick\nclass A:\n  def __call__(self, o, c): return pick.MOVE\nagent = A()", "SSSSSS"),
        (
            "from kaggle_environments.envs.rps.utils import get_score\ndef agent(o, c): return int(get_score(o.step % 3, 1)) % 3",
            "SRPSRP",
        ),
        ("def agent(o, c): return 1\nif __name__ == '__main__':\n  import absent", "PPPPPP"),
    ] {
        assert_eq!(moves(lab.write("bot.py", source), "bot.py"), expected, "{source}");
    }
}

#[test]
fn an_rpscontest_file_runs_again_every_round_in_one_namespace() {
    let lab = Lab::new();
    lab.write(
        "bot.py",
        "if input == '':\n  output = 'S'\nelif input == 'P':\n  output = {'S': 'R', 'R': 'P'}[output]\n",
    );
    assert_eq!(moves(&lab, "bot.py"), "SSRRRP");
}

#[test]
fn a_shim_for_python_2_is_not_trusted_and_its_absence_is_no_matter_to_a_simple_bot() {
    let lab = Lab::new();
    lab.write("bot.py", "output = input or 'P'").script("shims/python2", "exit 127");
    let python = "RPS_PYTHON=$(python3 -c 'import sys; print(sys.executable)')";
    let run = lab
        .shell(&format!("{python} RPS_PYTHON2= PATH=shims $(which rps) match bot.py rock"))
        .succeeded()
        .says("bot wins by 1.");
    assert_eq!(run.stderr, "");
    lab.shell("RPS_PYTHON2=shims/python2 rps match bot.py rock").refused_for("RPS_PYTHON2");
}

#[test]
fn a_doubtful_file_is_an_error_that_says_how_to_choose() {
    let lab = Lab::new();
    lab.write("bot.py", "def player(prev): return 'P'\ndef agent(obs, conf): return 2");
    lab.rps("match bot.py rock").refused();
    assert_eq!((moves(&lab, "fcc:bot.py"), moves(&lab, "kaggle:bot.py")), ("PPPPPP".into(), "SSSSSS".into()));
}

#[test]
fn a_python_file_is_read_however_it_was_saved() {
    let (lab, source) = (Lab::new(), "# café\r\ndef player(prev):\r\n    return 'S'");
    let latin: Vec<u8> = source.chars().map(|c| c as u8).collect();
    for saved in [format!("\u{feff}{source}").into_bytes(), utf16(source), latin] {
        assert_eq!(moves(lab.write("my bot.py", saved), "'my bot.py'"), "SSSSSS");
    }
    // Byte 0xd7 is U+0427 in cp1251, which no guess would find from one letter.
    let declared = b"# coding: cp1251\ndef player(prev): return 'RS'['\xd7' == '\\u0427']";
    assert_eq!(moves(lab.write("declared.py", declared), "declared.py"), "SSSSSS");
    let wrongly = [&b"# coding: utf-8\n# caf\xe9\n"[..], "# coding: ascii\n# café\n".as_bytes()];
    for start in wrongly {
        lab.write("wrong.py", [start, b"def player(prev): return 'S'"].concat());
        assert_eq!(moves(&lab, "wrong.py"), "SSSSSS");
    }
}

fn without_python_2(lab: &Lab, arguments: &str) -> crate::lab::Run {
    let python = "RPS_PYTHON=$(python3 -c 'import sys; print(sys.executable)')";
    lab.shell(&format!("{python} RPS_PYTHON2= PATH=none $(which rps) {arguments}"))
}

#[test]
fn without_python_2_an_rpscontest_bot_that_could_play_differently_is_refused() {
    let lab = Lab::new();
    for source in [
        "output = 'RPS'[int(3 / 2 * 2) % 3]",
        "output = 'RPS'[int(round(0.5))]",
        "import random\noutput = random.choice('RPS')",
        "for output in {'S': 0, 'R': 0, 'P': 0}: pass",
        "counts = {'S': 0, 'R': 0, 'P': 0}\noutput = max(counts, key=counts.get)",
        "output, b, c = {'S': 0, 'R': 0, 'P': 0}",
        "keys = []\nkeys += {'S': 0, 'R': 0, 'P': 0}\noutput = keys[0]",
        "output = 'R'\n[0 for output in 'RP']",
        "output = 'RP'[range(2) == [0, 1]]",
        "output = 'RP'[len('\\u0052') == 1]",
        "print 'hello'\noutput = 'R'",
        // This one shows only in the second round.
        "output = 'P' if input and None < 1 else 'R'",
    ] {
        lab.write("bot.py", source);
        without_python_2(&lab, "match bot.py rock")
            .refused_for("needs Python 2.7")
            .refused_for("RPS_PYTHON2");
    }
    lab.write("bot.py", "output = 'RPS'[int(3 / 2)]");
    without_python_2(&lab, "tournament bot.py rock paper").refused_for("needs Python 2.7");
    without_python_2(&lab, "tournament bot.py rock paper --skip-broken").succeeded();
    without_python_2(&lab, "match $ROOT/examples/bots/contest_bot.py rock --rounds 9").says("wins by 9");
}
