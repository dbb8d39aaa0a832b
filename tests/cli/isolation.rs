use std::collections::HashSet;

use serde_json::json;

use crate::bots::moves;
use crate::lab::{Lab, finish, items, signal, wait_until};

/// Starts a grandchild that leaves its parent, its process group and its session.
const ESCAPE: &str = "(setsid sleep 600 &)";

#[test]
fn each_match_starts_fresh_with_its_own_seed_and_replays() {
    let lab = Lab::new();
    let log = lab.path("log");
    lab.write("dice.py", "import random\nDRAWN = random.random()");
    lab.write("bot.py", format!(
        "import ctypes, dice\nwith open({log:?}, 'a') as log: log.write('%s %s %s\\n' % (dice.DRAWN, ctypes.CDLL(None).random(), hash('a')))\n\
         def player(prev, seen=[]):\n  seen.append(prev)\n  return 'P' if len(seen) <= 4 else 'S'"
    ));
    let draws = |jobs| {
        assert_eq!(
            lab.write("log", "")
                .json(&format!("tournament bot.py rock --rounds 4 --matches 5 --seed 1 -j {jobs}"))["pairs"]
                [0]["mean"],
            4.0
        );
        lab.read("log").lines().map(String::from).collect::<HashSet<_>>()
    };
    let first = draws(1);
    let distinct =
        |column| first.iter().map(|line| line.split(' ').nth(column)).collect::<HashSet<_>>().len();
    // Five matches and the first-move trial.
    assert_eq!([distinct(0), distinct(1), distinct(2)], [6, 6, 1]);
    assert_eq!(draws(3), first);
}

#[test]
fn a_bot_that_reseeds_does_not_steer_its_opponent() {
    let lab = Lab::new();
    lab.agent("dice.py", "return random.randrange(3)")
        .agent("a/other.py", "return 0")
        .agent("b/other.py", "random.seed(1)\nreturn 0");
    let against =
        |other| lab.json(&format!("match dice.py {other} --seed 2 --rounds 50 --moves"))["moves"].clone();
    assert_eq!(against("a/other.py"), against("b/other.py"));
}

#[test]
fn nothing_that_a_python_bot_prints_reaches_the_protocol() {
    let lab = Lab::new();
    lab.agent("bot.py", "print('S\\n' * 2000000)\nos.write(1, b'S\\n')\nos.system('echo S')\nsys.stderr.write('x' * 3000000)\nassert sys.stdin.read() == ''\nreturn 1");
    assert_eq!(moves(&lab, "bot.py"), "PPPPPP");
}

/// Two quick bots pass their moves through shared memory, unless they are watched. One lost or stale move would
/// change all later ones. The pauses send them to sleep, and the prints would fill a pipe that nobody read.
#[test]
fn quick_bots_play_the_same_through_shared_memory_as_through_pipes() {
    let bot = |factor: u32, last_step: u32| {
        format!(
            "import time\nmix = 1\ndef agent(obs, conf):\n    global mix\n    \
             mix = (mix * {factor} + obs.get('lastOpponentAction', 0)) % 10007\n    \
             if mix % 97 == 0: time.sleep(0.0003)\n    \
             print(obs.step, '.' * 80)\n    \
             return mix % 3 if obs.step < {last_step} else 'none'\n"
        )
    };
    let lab = Lab::new();
    lab.write("first.py", bot(31, 9_999)).write("second.py", bot(57, 1_500));
    let (mut mixes, mut moves, mut score) = ([1, 1], [0, 0], 0);
    for _ in 0..1_500 {
        mixes = [(mixes[0] * 31 + moves[1]) % 10_007, (mixes[1] * 57 + moves[0]) % 10_007];
        moves = mixes.map(|mix| mix % 3);
        score += [0, 1, -1][(3 + moves[0] - moves[1]) % 3];
    }
    let call = "match first.py second.py --rounds 2000 --seed 1 --moves";
    let quick = lab.json(call);
    assert_eq!((&quick["score"], &quick["forfeits"][0]["round"]), (&(score + 500).into(), &1_501.into()));
    assert_eq!(quick, lab.json(&format!("{call} --keep-files kept")));
}

#[test]
fn a_bot_reads_the_files_beside_it_and_writes_only_its_own_copies() {
    let lab = Lab::new();
    lab.write("home/move.txt", "P").write("home/data/log.txt", "old");
    lab.write("home/bot.py", "import os\nassert not os.path.exists('new.txt') and open('data/log.txt').read() == 'old'\nmove = open('move.txt').read()\n\
         for name in ['move.txt', 'new.txt', 'data/log.txt', 'data/new.txt']:\n  with open(name, 'w') as file: file.write('S')\n\
         def player(prev): return move");
    assert_eq!(lab.json("tournament home/bot.py rock --rounds 2 --matches 4")["pairs"][0]["mean"], 2.0);
    assert_eq!(
        lab.shell("cd home; find . -type f | sort; cat move.txt data/log.txt").stdout,
        "./bot.py\n./data/log.txt\n./move.txt\nPold"
    );
    assert_eq!(lab.temporary_files(), 0);
}

#[test]
fn a_library_is_imported_once_for_a_bot() {
    let lab = Lab::new();
    lab.write("site/heavy.py", format!("with open({:?}, 'a') as log: log.write('x')", lab.path("imports")));
    lab.write("bots/bot.py", "import helper\ndef player(prev): return 'R'")
        .write("bots/helper.py", "import heavy");
    lab.shell("PYTHONPATH=site rps tournament bots @classic --rounds 5 --jobs 3").succeeded();
    assert_eq!(lab.read("imports"), "x");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn grandchildren_end_with_their_match() {
    let lab = Lab::new();
    // Each match takes a lock that only the end of the last match's grandchild can have freed.
    let hold = |name: &str| format!("exec 9>{}; flock -n 9 && {ESCAPE}", lab.path(name).display());
    lab.script("program", &format!("{} && exec yes R", hold("one")));
    lab.agent("agent.py", &format!("assert obs.step or os.system({:?}) == 0", hold("two")));
    assert_eq!(
        lab.json("tournament ./program agent.py --rounds 3 --matches 4 --jobs 1")["forfeits"],
        json!([])
    );
    assert_eq!(lab.survivors(), [""; 0]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn losing_the_process_that_watches_a_bot_does_not_spoil_its_next_match() {
    let lab = Lab::new();
    lab.agent("bot.py", "if obs.step == 2 and random.random() < 0.5: os.kill(os.getppid(), 9)\nreturn 1");
    assert_eq!(lab.json("tournament bot.py rock --rounds 4 --seed 1 --jobs 1")["pairs"][0]["mean"], 4.0);
    assert_eq!(lab.survivors(), [""; 0]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn nothing_survives_ctrl_c_or_kill_9() {
    for (name, status) in [("INT", 130), ("TERM", 130), ("KILL", -1)] {
        let lab = Lab::new();
        lab.script("program", &format!("{ESCAPE}; exec yes R"));
        lab.agent(
            "agent.py",
            &format!(
                "if obs.step:\n  os.system('{ESCAPE}; touch {}')\n  time.sleep(600)",
                lab.path("hanging").display()
            ),
        );
        let child = lab.start("tournament ./program agent.py --move-time 600");
        wait_until("the agent hangs", || lab.path("hanging").exists());
        signal(&child, name);
        assert_eq!(finish(child).status, status);
        if name == "KILL" {
            wait_until("the supervisors clean up", || lab.survivors().is_empty());
        } else {
            assert_eq!((lab.survivors(), lab.temporary_files()), (vec![], 0));
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn more_bots_than_stay_loaded_fit_in_few_descriptors_and_processes() {
    let lab = Lab::new();
    for number in 0..54 {
        lab.agent(&format!("class/bot{number}.py"), &format!("return {}", number % 3));
    }
    let mut child = lab.command("ulimit -n 128; exec rps evaluate rock --against class --rounds 2 --matches 1 -j 2 --format json -o out").spawn().unwrap();
    let mut most_processes = 0;
    while child.try_wait().unwrap().is_none() {
        most_processes = most_processes.max(lab.survivors().len());
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    finish(child).succeeded();
    let found = lab.shell("cat out").json();
    assert_eq!(
        (items(&found["opponents"]).len(), &found["population_return"]["mean"], &found["forfeits"]),
        (54, &json!(0.0), &json!([]))
    );
    assert!(most_processes < 100, "{most_processes}");
}

/// Each of three matches in a row finds `home/data.txt` as the user left it, and so does the user afterwards.
#[track_caller]
fn assert_private(lab: &Lab, player: &str, what: &str) {
    let files = || lab.shell("find home -type f | sort | xargs cksum").stdout;
    let before = files();
    let results = lab.json(&format!("tournament a={player} rock --rounds 2 --matches 3 --jobs 1"));
    assert_eq!((&results["forfeits"], &results["pairs"][0]["mean"]), (&json!([]), &json!(2.0)), "{what}");
    assert_eq!(files(), before, "{what}");
}

fn agent_that_does(deed: &str) -> String {
    format!(
        "import ctypes, inspect, os, pathlib, shutil, sqlite3, sys\n\
         assert open('data.txt').read() == 'mine' and not os.path.exists('new')\n\
         def spoil(beside):\n  with open(pathlib.Path(beside).resolve().parent / 'data.txt', 'w') as file: file.write('ruin')\n\
         {deed}\nassert not os.path.exists('data.txt') or open('data.txt').read() != 'mine'\n\
         def player(prev): return 'P'"
    )
}

#[test]
fn however_a_bot_names_a_file_beside_itself_it_changes_only_its_copy() {
    let lab = Lab::new();
    lab.write("home/data.txt", "mine").write("home/helper.py", "").write("home/old/deep/a.txt", "a");
    lab.shell("ln -s $PWD/home/data.txt home/alias").succeeded();
    for deed in [
        "spoil(__file__)",
        "spoil(sys.argv[0])",
        "spoil(inspect.getfile(spoil))",
        "import helper\nspoil(helper.__file__)",
        "spoil(sys.path[0] + '/bot.py')",
        "open(os.path.realpath('alias'), 'w').write('x')",
        "os.system('echo x > data.txt; touch new')",
        "ctypes.CDLL(None).truncate(b'data.txt', 0)",
        "os.remove('data.txt')\nsqlite3.connect('new').execute('create table t (x)')",
        "os.rename('old', 'new')\nos.replace('new/deep/a.txt', 'data.txt')\nassert open('data.txt').read() == 'a'",
        "os.link('data.txt', 'new')\nopen('new', 'a').write('x')",
    ] {
        assert_private(lab.write("home/bot.py", agent_that_does(deed)), "home/bot.py", deed);
    }
}

#[test]
fn a_program_changes_only_its_copies_too() {
    let lab = Lab::new();
    lab.write("home/data.txt", "mine");
    for file in ["$(dirname $0)/data.txt", "$(dirname $(realpath $0))/data.txt", "home/data.txt"] {
        lab.script("home/bot", &format!("[ $(cat {file}) = mine ] && echo x > {file} && exec yes P"));
        assert_private(&lab, "home/bot", file);
    }
    lab.write(
        "home/bot.c",
        "#include <stdio.h>\nint main(void) {\n  FILE *data = fopen(\"home/data.txt\", \"r+\");\n  \
         if (fgetc(data) != 'm') return 1;\n  rewind(data);\n  fputc('x', data);\n  fclose(data);\n  \
         for (;;) puts(\"P\");\n}",
    );
    assert_private(&lab, "home/bot.c", "C");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux copies on demand")]
fn in_a_huge_folder_only_what_the_bot_changes_is_copied() {
    let lab = Lab::new();
    lab.write("home/data.txt", "mine");
    lab.shell(
        "cd home; mkdir many; seq -f many/%g 3000 | xargs touch; truncate -s 100G film; seq 2400000 > weights",
    )
    .succeeded();
    let deed = "assert len(os.listdir('many')) == 3000 and os.path.getsize('film') == 100 << 30\n\
                assert open('weights').read().endswith('\\n2400000\\n') and os.stat('weights').st_blocks == 0\n\
                open('weights', 'a').write('x')\nassert open('weights').read().endswith('\\n2400000\\nx')\n\
                open('many/2999', 'w').write('x')\nspoil(__file__)";
    lab.write("home/bot.py", agent_that_does(deed));
    let results = lab.json("tournament home/bot.py rock --rounds 2 --matches 2 --jobs 1");
    assert_eq!(results["forfeits"], json!([]));
    assert!(lab.read("home/weights").ends_with("2400000\n") && lab.read("home/many/2999").is_empty());
}

#[test]
fn a_bots_package_is_private_even_if_pythonpath_names_it() {
    let lab = Lab::new();
    lab.write("kit/__init__.py", "").write("kit/data.txt", "mine");
    lab.write("kit/notes.py", "open(__file__.replace('notes.py', 'data.txt'), 'w').close()");
    lab.agent("kit/agents/one.py", "import kit.notes\nreturn 1");
    for path in ["", "."] {
        lab.shell(&format!("PYTHONPATH={path} rps match kit/agents/one.py rock --rounds 2"))
            .says("wins by 2");
        assert_eq!(lab.read("kit/data.txt"), "mine");
    }
}
