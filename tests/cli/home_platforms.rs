//! Bots that work at home work here.

use serde_json::json;

use crate::bots::moves;
use crate::lab::{Lab, items, names, text};

const PAPER: &str = "def agent(obs, conf):\n    return 1\n";

fn notebook(cells: &[&str]) -> String {
    let cell =
        |code: &&str| json!({"cell_type": "code", "source": Vec::from_iter(code.split_inclusive('\n'))});
    json!({"cells": Vec::from_iter(cells.iter().map(cell))}).to_string()
}

/// Each of three matches, one after another, is won with paper.
#[track_caller]
fn always_beats_rock(lab: &Lab, form: &str) {
    let results = lab.json(&format!("tournament a={form} rock --rounds 2 --matches 3 --jobs 1"));
    assert_eq!((&results["forfeits"], &results["pairs"][0]["mean"]), (&json!([]), &json!(2.0)), "{form}");
}

/// The bot's moves are the same for one seed and match, and differ from match to match.
#[track_caller]
pub fn assert_seeded(lab: &Lab, source: &str) {
    lab.write("bot.py", source);
    let play = |index| {
        let line = format!("match bot.py rock --rounds 30 --seed 1 --moves --index {index} --format json");
        let played = lab.shell(&format!("PYTHONPATH=site rps {line}")).succeeded().json();
        assert_eq!(played["forfeits"], json!([]), "{source}");
        played["moves"].clone()
    };
    let first = play(0);
    assert!(first == play(0) && first != play(1), "{source}");
}

#[test]
fn every_source_of_chance_is_seeded_for_each_match() {
    let lab = Lab::new();
    lab.write("site/dice.py", "import random\nshared = random.Random()").write(
        "site/torch.py",
        "import os, random\nown = random.Random(os.urandom(8))\nmanual_seed = own.seed\nrandint = own.randrange",
    );
    for setup in [
        "import random\ndraw = random.Random().randrange",
        "from random import seed, randrange as draw\nseed()",
        "import random\ndraw = random.SystemRandom().randrange",
        "from secrets import randbelow as draw",
        "import dice\ndraw = dice.shared.randrange",
        "from torch import randint as draw",
        "draw = __import__('tor' + 'ch').randint",
    ] {
        assert_seeded(&lab, &format!("{setup}\ndef agent(obs, conf): return draw(3)"));
    }
}

#[test]
fn telling_the_format_runs_none_of_the_file_and_needs_a_python() {
    let lab = Lab::new();
    lab.write("bot.py", format!("open({:?}, 'w').write('x')", lab.path("ran")));
    lab.rps("match bot.py rock").refused();
    assert_eq!(lab.read("ran"), "");
    lab.shell("RPS_PYTHON= RPS_PYTHON2= PATH=none $(which rps) match bot.py rock")
        .refused_for("no working Python 3");
    lab.write("bot.py", "from open_spiel.python import rl_agent\nclass Mine(rl_agent.AbstractAgent): pass");
    lab.rps("match bot.py rock").refused();
}

#[test]
fn a_copy_of_an_observation_is_an_observation() {
    let lab = Lab::new();
    for copy in ["copy.deepcopy(obs)", "copy.copy(obs)", "pickle.loads(pickle.dumps(obs))"] {
        lab.agent("bot.py", &format!("import copy, pickle\nreturn {copy}.step % 3"));
        assert_eq!(moves(&lab, "bot.py"), "RPSRPS");
    }
}

#[test]
fn a_bot_in_a_package_imports_from_it() {
    let lab = Lab::new();
    lab.write("kit/__init__.py", "").write("kit/shared.py", "MOVE = 1").write("top.py", "MOVE = 1");
    for import in ["kit.shared", "..shared", "top"] {
        lab.write("kit/agents/one.py", format!("from {import} import MOVE\ndef agent(o, c): return MOVE"));
        assert_eq!(moves(&lab, "kit/agents/one.py"), "PPPPPP");
    }
}

#[test]
fn a_package_may_have_a_module_of_its_own_name() {
    for marker in ["owl/__init__.py", "unmarked"] {
        let lab = Lab::new();
        lab.write(marker, "").write("owl/owl.py", "MOVE = 1");
        for import in [
            "from owl.owl import MOVE",
            "from .owl import MOVE",
            "from owl import owl\nMOVE = owl.MOVE",
            "import owl.owl\nMOVE = owl.owl.MOVE",
            // As a script, it means the module.
            "from owl import MOVE",
        ] {
            for function in ["agent(obs, conf): return MOVE", "player(prev): return 'RPS'[MOVE]"] {
                lab.write("owl/agent.py", format!("{import}\ndef {function}"));
                assert_eq!(moves(&lab, "owl/agent.py"), "PPPPPP", "{import}");
            }
        }
    }
}

#[test]
fn a_library_is_imported_once_even_if_the_bot_has_its_name() {
    let lab = Lab::new();
    lab.write("site/heavy.py", format!("with open({:?}, 'a') as log: log.write('x')", lab.path("imports")));
    lab.write("bots/heavy.py", format!("import heavy\n{PAPER}"));
    lab.shell("PYTHONPATH=site rps tournament bots rock --rounds 2").succeeded();
    assert_eq!(lab.read("imports"), "x");
}

#[test]
fn cells_and_notebooks_play() {
    let (lab, cell) = (Lab::new(), format!("%%writefile submission.py\n{PAPER}"));
    let with_helper = [
        "%%writefile pick.py\nMOVE = int(open('move.txt').read())",
        "%%writefile mine.py\nimport pick",
        "%%writefile -a mine.py\ndef agent(o, c): return pick.MOVE",
    ];
    lab.write("move.txt", "1")
        .write("cell.py", format!("\r\n{cell}"))
        .write("a.ipynb", notebook(&["import absent", &cell, "%%writefile rival.py\nx = 1"]))
        .write("b.ipynb", notebook(&["!pip install absent\n%matplotlib inline", "%%bash\nls", PAPER]))
        .write("c.ipynb", notebook(&with_helper));
    for form in ["cell.py", "a.ipynb", "b.ipynb", "kaggle:c.ipynb"] {
        assert_eq!(moves(&lab, form), "PPPPPP");
    }
    lab.write("two.ipynb", notebook(&["%%writefile a.py\n", "%%writefile b.py\n"])).write("cut.ipynb", "{");
    lab.rps("match two.ipynb rock").refused();
    lab.rps("match cut.ipynb rock").refused();
}

#[test]
fn the_agents_cell_is_read_however_it_is_typed() {
    let (lab, rival) =
        (Lab::new(), "%%writefile /kaggle/working/old/submission.py\ndef rock(obs, conf): return 0");
    for start in [
        "%%writefile submission.py\r\n",
        "# my agent\n\n%%writefile submission.py\n",
        "%%capture\n%%writefile /kaggle/working/submission.py\n",
        "%writefile submission\n",
    ] {
        lab.write("a.ipynb", notebook(&[&format!("{start}{PAPER}"), rival]));
        let checkup = &lab.json("check a.ipynb --rounds 3")[0];
        assert_eq!((text(&checkup["file"]), &checkup["warnings"]), ("submission.py", &json!([])), "{start}");
        assert_eq!(moves(&lab, "a.ipynb"), "PPPPPP");
    }
}

#[test]
fn a_notebook_is_refused_if_another_agent_may_be_meant() {
    let lab = Lab::new();
    let writes = |file: &str| format!("%%writefile {file}\n{PAPER}");
    for (cells, words) in [
        ([PAPER.into(), writes("rock.py")], "either rock.py or the agent in an ordinary cell"),
        ([writes("agents/mine.py"), writes("rock.py")], "either rock.py or agents/mine.py"),
        ([writes("submission.py"), writes("main.py")], "either main.py or submission.py"),
        ([writes("main.py"), "!sed -i s/1/2/ main.py".into()], "only Jupyter can run `!sed"),
        (["%run setup.py".into(), PAPER.into()], "may depend on `%run setup.py`"),
        (["files = !ls\nN = len(files)".into(), PAPER.into()], "may depend on `files = !ls`"),
        ([writes("{NAME}"), writes("rock.py")], "a.ipynb:rock.py and a.ipynb:{NAME}.py"),
    ] {
        lab.write("a.ipynb", notebook(&cells.each_ref().map(String::as_str)));
        lab.rps("match a.ipynb rock --rounds 1").refused_for(words);
    }
    lab.write(
        "a.ipynb",
        notebook(&[&writes("submission.py"), "%%writefile main.py\ndef agent(o, c): return 0"]),
    );
    assert_eq!(moves(&lab, "a.ipynb:submission.py"), "PPPPPP");
}

#[test]
fn a_notebook_says_how_it_was_read() {
    let (lab, cell) = (Lab::new(), format!("%%writefile main.py\n{PAPER}"));
    for (cells, words) in [
        ([cell.as_str(), &cell], "the last version plays"),
        (["make = print\nmake('rps')", PAPER], "even those that play test matches"),
    ] {
        let run = lab.write("a.ipynb", notebook(&cells)).rps("match a.ipynb rock --rounds 1").succeeded();
        assert!(run.stderr.contains(words), "{run:?}");
    }
}

#[test]
fn an_archive_finds_its_data_where_kaggle_unpacks_it() {
    let lab = Lab::new();
    lab.write("entry/data/move.txt", "1").write("entry/lib/pick.py", "").write(
        "entry/main.py",
        "import os, sys\nsys.path.append('/kaggle_simulations/agent/lib')\nimport pick\n\
         path = os.path.join('/kaggle_simulations', 'agent', 'data', 'move.txt')\nassert os.path.exists(path)\n\
         move = int(open(path).read())\nopen(path, 'w').close()\ndef agent(obs, conf): return [move, 1][obs.step]",
    );
    lab.shell(
        "tar -czf flat.tar.gz -C entry . && tar -czf outer.tgz entry && head -c 150 flat.tar.gz > cut.tar.gz",
    )
    .succeeded();
    lab.shell(
        "cp flat.tar.gz flat.tar-2.gz && tar -cf plain.tar -C entry . && python3 -m zipfile -c flat.zip entry/*",
    )
    .succeeded();
    for archive in ["flat.tar.gz", "outer.tgz", "flat.tar-2.gz", "plain.tar", "flat.zip"] {
        always_beats_rock(&lab, archive);
    }
    lab.rps("check outer.tgz --rounds 2").says("Kaggle wants a main.py at the top");
    lab.write("lazy/helper.py", "").write(
        "lazy/main.py",
        "import sys\nsys.path.append('/kaggle_simulations/agent')\ndef agent(obs, conf):\n    import helper",
    );
    lab.shell("tar -czf lazy.tgz -C lazy . && rps check lazy.tgz --rounds 2").succeeded();
    let forfeit = &lab.json("match flat.tar.gz rock")["forfeits"][0];
    assert!(
        forfeit["player"] == "flat"
            && text(&forfeit["detail"]).contains("\"/kaggle_simulations/agent/main.py\"")
    );
    lab.rps("match cut.tar.gz rock").refused();
    assert_eq!(lab.temporary_files(), 0);
}

#[test]
fn the_working_directory_acts_as_a_plain_one_and_is_fresh_in_each_match() {
    let lab = Lab::new();
    lab.write("up/home/data/deep/move.txt", "1").write("up/above.txt", "1");
    lab.shell("ln -s .. up/home/data/loop").succeeded();
    for habit in [
        "assert [folder for folder, _, files in os.walk('.') if 'move.txt' in files] == ['./data/deep']",
        "assert len(list(pathlib.Path().rglob('move.txt'))) == 1",
        "assert os.listdir('data/deep') == ['move.txt']\nshutil.rmtree('data')\nassert os.listdir() == ['bot.py']",
        "os.chdir('data')\nopen('new.txt', 'x')",
        "open('../n.txt', 'x'), open('../../n.txt', 'x'), open('data/../n.txt', 'x')",
        "assert open('../above.txt').read() == '1'\nopen('../above.txt', 'w')",
    ] {
        lab.write("up/home/bot.py", format!("import os, pathlib, shutil\n{habit}\n{PAPER}"));
        always_beats_rock(&lab, "up/home/bot.py");
    }
    let kept = lab.shell("find . -type f -size +0 | sort; find . -empty -type f").stdout;
    assert_eq!(kept, "./up/above.txt\n./up/home/bot.py\n./up/home/data/deep/move.txt\n");
    // The run's scratch folder lies inside this bot's.
    always_beats_rock(lab.write("bot.py", format!("import os\nlist(os.walk('.'))\n{PAPER}")), "bot.py");
}

#[test]
fn a_python_program_needs_no_interpreter_line() {
    let lab = Lab::new();
    for first in ["", "#!/usr/bin/env python3\r\n"] {
        let talker = "import sys\nprint('P', flush=True)\nfor _ in sys.stdin: print('P', flush=True)";
        lab.script("talker.py", "").write("talker.py", format!("{first}{talker}"));
        assert_eq!(moves(&lab, "./talker.py"), "PPPPPP");
    }
}

#[test]
fn a_folder_names_each_file_that_it_does_not_use() {
    let lab = Lab::new();
    let unused = [
        ("ana.c", "", "name it too"),
        ("bo", "#!/bin/sh\n", "chmod +x"),
        ("main.py", "from RPS_game import play\nfrom RPS import player\nplay(player, 1)", "only runs a bot"),
        ("nb.ipynb", "", "name it too"),
        ("pia.toml.txt", "", "rename it to pia.toml"),
        ("runner.py", "def pair(a, b): return a, b\ndef main(argv): print(argv[0])", "in no format"),
        ("test_module.py", "import unittest\nfrom RPS import player", "only runs a bot"),
    ];
    for (name, contents, _) in unused {
        lab.write(&format!("f/{name}"), contents);
    }
    lab.write("f/RPS.py", "def player(prev): return open('move.txt').read()").write("f/move.txt", "P");
    lab.write("f/RPS_game.py", "def play(a, b): return 1").write("f/README.md", "");
    let results = lab.json("tournament f rock --rounds 2 --matches 1");
    assert_eq!(names(&results["standings"]), ["RPS", "rock"]);
    let checkups = lab.json("check f --rounds 2");
    let warnings = items(&checkups[0]["warnings"]);
    assert_eq!(warnings.len(), unused.len(), "{warnings:?}");
    for (warning, (name, _, remedy)) in warnings.iter().map(text).zip(unused) {
        assert!(warning.starts_with(&format!("f/{name}")) && warning.contains(remedy), "{warning}");
    }
}

#[test]
fn the_example_bots_suit_an_older_python() {
    let lab = Lab::new();
    // Python 3.8 cannot evaluate `list[int]`.
    let without_generics = "import glob, os\nfor file in glob.glob(os.environ['ROOT'] + '/examples/bots/*.py'):\n  \
        exec(open(file).read(), {'list': None, 'dict': None, 'tuple': None, 'input': ''})";
    lab.write("old.py", without_generics).shell("RPS_SEED=1 python3 old.py </dev/null").succeeded();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_system_that_refuses_the_memory_limit_still_plays() {
    let lab = Lab::new();
    let as_on_macos =
        "import resource\ndef refuse(*_): raise ValueError('not allowed')\nresource.setrlimit = refuse";
    lab.write("site/sitecustomize.py", as_on_macos).write("bot.py", PAPER);
    lab.shell("PYTHONPATH=site rps match bot.py rock --rounds 3 --memory 500").says("bot wins by 3");
}

#[test]
fn a_notebooks_cells_do_what_they_do_in_jupyter() {
    let lab = Lab::new();
    let agent = |thrown: &str| format!("def agent(obs, conf):\n    return {thrown}");
    // Each throws paper.
    for cells in [
        ["M = 2", "%time M = 1", &agent("M")],
        ["M = %time (0 +\n  1)", "%matplotlib inline", &agent("M")],
        ["N = 3", "", &agent("(4\n        %N)")],
        ["files = !ls", "pip install numpy", &agent("1")],
        ["import math\nmath.floor?\n??math", "display(1)", &agent("1")],
        ["text = \"\"\"\n!\n%a\"\"\"", "", &agent("len(text) - 4")],
        ["!echo one \\\n   two (", "if True:\n    !ls", &agent("1")],
        ["import os\n%env MOVE=1", "from __future__ import annotations", &agent("int(os.environ['MOVE'])")],
        ["%%time\nM = 1", "%%bash\nM=2 (", &agent("M")],
        ["M = 1\nOK = (M\n  != 2)", "  M = M * OK", &agent("M")],
        [&agent("1"), "def show(a, b):\n    print(a, b)", "from os import getcwd"],
        [&agent("0"), "def other(a, b):\n    return 2", &agent("1")],
    ] {
        let notebook = json!({"cells": cells.map(|cell| json!({"cell_type": "code", "source": cell}))});
        lab.write("bot.ipynb", notebook.to_string());
        assert_eq!(lab.json("match bot.ipynb rock --rounds 3")["score"], 3, "{cells:?}");
    }
}
