//! Against the real platforms. `scripts/test-peers` installs them and runs these.

use serde_json::json;

use crate::bots::moves;
use crate::home_platforms::assert_seeded;
use crate::lab::{Lab, assert_near, items, text};

const REAL_KAGGLE: &str = "
import json, sys, kaggle_environments
steps = kaggle_environments.make('rps', configuration={'episodeSteps': 201}).run(sys.argv[1:])[1:]
json.dump([''.join('RPS'[step[side].action] for step in steps) for side in (0, 1)], open('real.json', 'w'))
";

#[test]
#[ignore = "needs kaggle-environments: run scripts/test-peers"]
fn agents_play_move_for_move_as_in_the_real_kaggle_environment() {
    let lab = Lab::new();
    lab.write("real.py", REAL_KAGGLE).shell("cp $ROOT/examples/bots/kaggle_agent.py .").succeeded();
    lab.agent("state.py", "return (obs.reward + obs.step ** 2 // 7 + conf.episodeSteps + obs.get('lastOpponentAction', 1)) % conf.signs");
    lab.agent("lazy.py", "if obs.step % 5:\n  return (obs['lastOpponentAction'] + obs.step // 9) % 3");
    lab.write(
        "scorer.py",
        "from kaggle_environments.envs.rps.utils import get_score\ndef agent(o, c): return 0\n\
         def last(obs): return int(get_score(obs.step % 3, obs.get('lastOpponentAction', 0))) % 3",
    );
    for pair in
        ["kaggle_agent.py state.py", "state.py lazy.py", "scorer.py kaggle_agent.py", "lazy.py scorer.py"]
    {
        let real = lab
            .shell(&format!("\"$RPS_PYTHON\" real.py {pair} >/dev/null && cat real.json"))
            .succeeded()
            .json();
        assert_eq!(lab.json(&format!("match {pair} --rounds 200 --moves"))["moves"], real, "{pair}");
    }
}

#[test]
#[ignore = "needs Python 2.7: run scripts/test-peers"]
fn a_python_2_bot_divides_prints_writes_and_fails_as_python_2() {
    let lab = Lab::new();
    lab.write("log.txt", "kept").write("bot.py", "# café\nn = n + 1 if input else 0\nprint 'round', n\nopen('log.txt', 'w').write('x')\noutput = 'RPS'[n / 2]");
    assert_eq!((moves(&lab, "bot.py").as_str(), lab.read("log.txt").as_str()), ("RRPPSS", "kept"));
    let forfeit = &lab.json("match bot.py rock")["forfeits"][0];
    assert!(
        forfeit["round"] == 7
            && text(&forfeit["detail"]).contains("line 5")
            && text(&forfeit["detail"]).contains("IndexError"),
        "{forfeit}"
    );
    lab.write(
        "dice.py",
        "import os, random\nif not input: os.system('(setsid sleep 600 &)')\noutput = random.choice('RPS')",
    );
    assert_eq!((&lab.json("check dice.py")[0]["replays"], lab.survivors()), (&json!(true), vec![]));
}

#[test]
#[ignore = "needs numpy: run scripts/test-peers"]
fn numpy_is_seeded_however_it_is_imported_and_its_integers_get_a_warning() {
    let lab = Lab::new();
    for import in ["import numpy as np", "np = __import__('num' + 'py')"] {
        lab.write("bot.py", format!("{import}\ndef agent(o, c): return np.random.randint(3, size=1)[0]"));
        let play = |index| {
            lab.json(&format!("match bot.py rock --rounds 40 --seed 1 --moves --index {index}"))["moves"]
                .clone()
        };
        assert!(play(0) == play(0) && play(0) != play(1));
        lab.rps("check bot.py").says("Return int(move)");
    }
}

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn all_43_openspiel_bots_finish_matches_of_any_length_and_replay() {
    let lab = Lab::new();
    let real = lab.shell("\"$RPS_PYTHON\" -c 'import json, pyspiel; print(json.dumps(sorted(pyspiel.roshambo_bot_names())))'").json();
    for rounds in [1, 400, 2_000] {
        let run = |seed, jobs| {
            lab.json(&format!(
                "evaluate biased --against @rrps --rounds {rounds} --matches 2 --seed {seed} -j {jobs}"
            ))
        };
        let found = run(1, 1);
        let mut names = crate::lab::names(&found["opponents"]);
        names.sort();
        assert_eq!((json!(names), &found["forfeits"]), (real.clone(), &json!([])));
        assert_eq!(found, run(1, 3));
    }
    let randbot = |index| {
        lab.json(&format!("match openspiel:randbot rock --seed 1 --index {index} --moves"))["moves"].clone()
    };
    assert_ne!(randbot(0), randbot(1));
}

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn openspiel_bots_play_together_as_they_do_alone() {
    let lab = Lab::new();
    // With as many jobs as matches, each match has a process of its own.
    for name in
        crate::lab::names(&lab.json("evaluate rock --against @rrps --rounds 1 --matches 1")["opponents"])
    {
        let run = |jobs| {
            lab.json(&format!(
                "tournament openspiel:{name} iocaine --matches 14 --rounds 300 --seed 3 -j {jobs}"
            ))
        };
        assert_eq!(run(1), run(14), "{name}");
    }
}

/// Prints a bot's moves against rock, paper and scissors in turn, in the game that OpenSpiel itself gives it.
const IN_THE_REPEATED_GAME: &str = "
import ctypes, json, pyspiel, sys
ctypes.CDLL(None).srandom(int(open('seed').read()))
bot = pyspiel.make_roshambo_bot(0, sys.argv[1], 1000)
state = pyspiel.load_game('repeated_game(stage_game=matrix_rps(),num_repetitions=1000)').new_initial_state()
for turn in range(1000):
    state.apply_actions([bot.step(state), turn % 3])
print(json.dumps(''.join('RPS'[action] for action in state.history()[::2])))
";

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn openspiel_bots_play_as_they_do_in_the_repeated_game() {
    let lab = Lab::new();
    lab.write("real.py", IN_THE_REPEATED_GAME);
    for name in ["greenberg", "iocainebot", "copybot", "randbot"] {
        // A program with the same name is given the same seed.
        lab.script(name, "echo $RPS_SEED > $TMPDIR/../seed; yes R");
        let moves =
            |player| lab.json(&format!("match {player} sequence:RPS --seed 1 --moves"))["moves"][0].clone();
        moves(format!("./{name}"));
        let real = lab.shell(&format!("\"$RPS_PYTHON\" real.py {name}")).succeeded().json();
        assert_eq!(moves(format!("openspiel:{name}")), real, "{name}");
    }
}

/// Stands in for the real package. Its bots play paper, and one match in five crashes its process.
const CRASHING_PYSPIEL: &str = "
import ctypes, os
class Stub:
    def __init__(self, *_): self.is_doomed = ctypes.CDLL(None).random() % 5 == 0
    def step(self, state): return os.abort() if self.is_doomed and state.length == 6 else 1
class State:
    length = 0
    def apply_action(self, _): self.length += 1
    def new_initial_state(self): return State()
make_roshambo_bot, load_game = Stub, lambda _: State()
";

#[test]
fn a_crash_in_a_shared_process_costs_only_its_own_match() {
    let lab = Lab::new();
    lab.write("site/pyspiel.py", CRASHING_PYSPIEL);
    let run = |jobs| {
        let call = format!("tournament openspiel:rockbot rock --rounds 10 --seed 1 -j {jobs} --format json");
        lab.shell(&format!("PYTHONPATH=site rps {call}")).succeeded().json()
    };
    let (together, alone) = (run(1), run(20));
    let forfeits = crate::lab::number(&together["forfeits"][0]["matches"]);
    assert!(
        (1.0..10.0).contains(&forfeits) && together["pairs"][0]["won"] == 20 - forfeits as u64,
        "{together}"
    );
    assert_eq!(together, alone);
}

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn the_papers_population_returns_are_reproduced() {
    for (bot, published) in [("greenberg", 288.15), ("iocainebot", 255.00), ("biopic", 196.36)] {
        let found =
            Lab::new().json(&format!("evaluate openspiel:{bot} --against @rrps --matches 10 --seed 1"));
        assert_near(&found["population_return"]["mean"], published, 9.0);
        assert_eq!(items(&found["published"]).len(), 3);
    }
}

#[test]
#[ignore = "needs open_spiel: run scripts/test-peers"]
fn the_champion_is_far_ahead_of_greenberg() {
    let found = Lab::new().json("evaluate champion --against @rrps --matches 20 --seed 1");
    assert!(crate::lab::number(&found["population_return"]["mean"]) > 1.3 * 288.15, "{found}");
}

#[test]
fn a_missing_open_spiel_says_how_to_install_it() {
    let lab = Lab::new();
    lab.write("site/pyspiel.py", "raise ImportError('no pyspiel')")
        .shell("PYTHONPATH=site rps match openspiel:rockbot rock")
        .refused_for("pip install open_spiel");
}

#[test]
#[ignore = "needs numpy: run scripts/test-peers"]
fn numpy_generators_made_without_a_seed_are_seeded_for_each_match() {
    let lab = Lab::new();
    lab.write("site/dice.py", "import numpy\nshared = numpy.random.default_rng()");
    for setup in [
        "draw = r.default_rng().integers",
        "draw = r.default_rng(r.SeedSequence()).integers",
        "draw = r.Generator(r.Philox()).integers",
        "draw = r.RandomState().randint",
        "r.seed()\ndraw = r.randint",
        "import dice\ndraw = dice.shared.integers",
    ] {
        assert_seeded(
            &lab,
            &format!("import numpy.random as r\n{setup}\ndef agent(o, c): return int(draw(3))"),
        );
    }
}

#[test]
#[ignore = "needs kaggle-environments: run scripts/test-peers"]
fn an_agent_that_uses_more_of_kaggles_package_gets_the_real_one() {
    let lab = Lab::new();
    lab.write(
        "bot.py",
        "import kaggle_environments as k\ndef agent(o, c): return k.utils.structify({'m': 1}).m",
    );
    assert_eq!(moves(&lab, "bot.py"), "PPPPPP");
}
