//! A run knows which bot it played.

use crate::lab::{Lab, finish, wait_until};

const AGENT: &str = "\ndef agent(obs, conf): return MOVE\n";
const TALK: &str =
    "\nimport sys\nprint('RPS'[MOVE], flush=True)\nfor _ in sys.stdin: print('RPS'[MOVE], flush=True)\n";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_change_to_anything_that_a_bot_has_read_refuses_resuming_and_joining() {
    let by_path =
        "import os, sys\nsys.path.append(os.path.dirname(sys._getframe().f_code.co_filename) + '/../far')";
    for (form, file, source, changed) in [
        (
            "home/bot.py",
            "home/bot.py",
            format!("from lib.deep.net import MOVE{AGENT}"),
            "home/lib/deep/net.py",
        ),
        (
            "home/bot.py",
            "home/bot.py",
            format!("import importlib\nMOVE = importlib.import_module('lib.de' + 'ep.net').MOVE{AGENT}"),
            "home/lib/deep/net.py",
        ),
        (
            "home/bot.py",
            "home/bot.py",
            format!("import pathlib\nexec((pathlib.Path('data') / 'move').read_text()){AGENT}"),
            "home/data/move",
        ),
        ("home/bot.py", "home/bot.py", format!("{by_path}\nfrom away import MOVE{AGENT}"), "far/away.py"),
        (
            "'cmd:python3 -m pkg.bot'",
            "pkg/bot.py",
            format!("from pkg.table import MOVE{TALK}"),
            "pkg/table.py",
        ),
        ("'cmd:sh bot.sh'", "bot.sh", "grep -q 1 data/move && exec yes P; exec yes S".into(), "data/move"),
    ] {
        let lab = Lab::new();
        let call =
            |rest: &str| lab.rps(&format!("tournament {form} rock --rounds 3 --matches 2 --seed 1 {rest}"));
        lab.write(file, &source).write(changed, "MOVE = 1\n");
        // The second run finds Python's cached bytecode, and no longer opens the source.
        call("").succeeded();
        call("--shard 1/2 --save 1.run").succeeded().prints_snapshot();
        lab.write(changed, "MOVE = 2 \n");
        call("--shard 1/2 --save 1.run").refused().refused_for(changed.rsplit('/').next().unwrap());
        call("--shard 2/2 --save 2.run").succeeded();
        lab.rps("report 1.run 2.run").refused();
        lab.write(changed, "MOVE = 1\n");
        call("--shard 1/2 --save 1.run").succeeded();
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_bot_may_move_with_its_files_and_keep_notes_of_its_own() {
    let lab = Lab::new();
    lab.write("one/data/move", "P").write("notes", "");
    lab.script("one/bot", "cat notes > notes.new; echo x >> notes.new; mv notes.new notes; exec yes $(cat $(dirname $0)/data/move)");
    let call = |bot: &str, part| {
        lab.json(&format!("tournament {bot} rock --rounds 3 --seed 1 --shard {part}/2 --save {part}.run"))
    };
    call("one/bot", 1);
    lab.shell("mv one two").succeeded();
    call("two/bot", 1);
    call("two/bot", 2);
    assert_eq!(lab.json("report 1.run 2.run")["pairs"][0]["won"], 20);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_change_while_the_run_goes_on_stops_it_with_the_cause() {
    for save in ["", "--save a.run"] {
        let lab = Lab::new();
        let (log, go) = (lab.path("log"), lab.path(".go"));
        lab.write("home/data/move", "1").write("home/bot.py", format!(
            "import os, time\nMOVE = int(open('data/move').read())\nwith open({log:?}, 'a') as log: log.write('x')\n\
             while os.path.getsize({log:?}) == 4 and not os.path.exists({go:?}): time.sleep(0.01){AGENT}"
        ));
        let call = format!("tournament home/bot.py rock --rounds 3 --seed 1 -j 1 {save}");
        let child = lab.start(&call);
        wait_until("the third match has begun", || lab.read("log").len() == 4);
        lab.write("home/data/move", "2").write(".go", "");
        finish(child).refused_for("data/move");
        assert_eq!(lab.write("home/data/move", "1").json(&call)["pairs"][0]["won"], 20);
    }
}

#[test]
#[ignore = "needs Python 2.7: run scripts/test-peers"]
fn shards_on_different_interpreters_do_not_join() {
    let lab = Lab::new();
    lab.write("bot.py", "output = 'P'");
    let python3 =
        "RPS_PYTHON=$(python3 -c 'import sys; print(sys.executable)') RPS_PYTHON2= PATH=none $(which rps)";
    let call = "tournament bot.py rock --rounds 3 --seed 1";
    lab.rps(&format!("{call} --shard 1/2 --save 1.run")).succeeded();
    lab.shell(&format!("{python3} {call} --shard 2/2 --save 2.run")).succeeded();
    lab.rps("report 1.run 2.run").refused_for("interpreter, from Python 2.7 to Python 3");
    lab.shell(&format!("{python3} {call} --shard 1/2 --save 1.run")).refused_for("interpreter");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn shards_joined_with_cat_read_as_the_separate_files_do() {
    let lab = Lab::new();
    let call = "tournament @classic biased --rounds 9 --seed 1";
    lab.shell(&format!("for i in 1 2 3; do rps {call} --shard $i/3 --save $i.run; done; cat ?.run > all"))
        .succeeded();
    assert_eq!(lab.json("report all"), lab.json(call));
    lab.shell("head -c -20 1.run > torn; cat torn 2.run > both").succeeded();
    assert_eq!(lab.json("report both"), lab.json("report torn 2.run"));
    lab.rps(&format!("{call} --shard 1/3 --save all")).refused();
}
