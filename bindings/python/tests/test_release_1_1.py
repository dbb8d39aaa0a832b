"""A program written against the whole package of release 1.1. It must pass, unedited, for good.

The fixtures are what release 1.1 gave for `CALLS`, and its signatures and result classes.
Later releases may add to them.
"""

import inspect
import json
import pickle
import shutil
import typing
from pathlib import Path

import gymnasium
import numpy as np
import pandas
import pytest

import rps_lab as rps
from rps_lab import environment, results, vector

FROZEN = Path(__file__).parents[3] / "tests/fixtures/release-1.1"
# Prose, and figures that depend on the champion or on the machine. They must still be there, but may change.
MAY_CHANGE = {"advice", "detail", "reason", "problem", "problems", "warnings", "notes", "summary", "situation", "when"}
MAY_CHANGE |= {"interpreter", "Forecaster", "FunctionGrade.pattern", "Failure"}

LIMITS = dict(move_time=30, start_time=90, match_time=300, memory=4096, sandbox=False)
GAME = dict(LIMITS, rules="standard", noise=0.05, rounds=20)
SETTINGS = dict(GAME, jobs=2, skip_broken=True)
SEEDED = dict(SETTINGS, seed=1)
LAYOUT = dict(columns=dict(game="session", round="period", player="who", move="choice"), codes=(1, 2, 3))
MORAN = dict(process="moran", population=20, selection=0.5, mutation=0.1, generations=3, shares=[1, 2, 3])

CALLS = {
    "match": lambda: rps.match(
        first="cycle", second=Path("wary.toml"), index=1, open=(0, 1), moves=True, seed=1, **GAME
    ),
    "match-bot": lambda: rps.match("illegal.py", "rock", rules="kaggle", seed=1, bot_output=True, keep_files="kept"),
    "tournament": lambda: rps.tournament(
        players={"mine": "markov", "b": "biased", "c": "illegal.py", "d": "broken.py"},
        matches=2,
        save="t.run",
        per_match="t.csv",
        **SEEDED,
    ),
    "tournament-shard": lambda: rps.tournament("@classic", shard="1/2", rules="kaggle", seed=1),
    "report": lambda: rps.report(files=["shard-1.run", "shard-2.run"]),
    "report-evaluation": lambda: rps.report("evaluation-unfinished.run"),
    "list": rps.list_builtins,
    "analyze": lambda: rps.analyze(),
    "analyze-function": lambda: rps.analyze("submission", function="strategy4"),
    "analyze-counter": lambda: rps.analyze(players="wary.toml", counter="counter.toml", **SETTINGS),
    "improve": lambda: rps.improve(player="cycle", against=["markov", "rock"], matches=4, best="best.toml", **SEEDED),
    "evolve": lambda: rps.evolve(players=["rock", "copy", "markov"], payoff=(3, 1, 0), matches=2, **MORAN, **SEEDED),
    "evolve-exact": lambda: rps.evolve("@classic", generations=2),
    "explain": lambda: rps.explain(player="cycle", against="random", matches=2, export="found.toml", **SEEDED),
    "explain-games": lambda: rps.explain(games="one.csv", export="one.toml", jobs=1),
    "explain-frame": lambda: rps.explain(games=pandas.read_csv("coded.csv", sep=";").query("who == 'Ada'"), **LAYOUT),
    "fit": lambda: rps.fit(games="coded.csv", candidates=["cycle", "random"], seed=1, jobs=1, **LAYOUT),
    "check": lambda: rps.check(players=["notebook.ipynb", "wary.toml"], **SEEDED),
    "evaluate": lambda: rps.evaluate(
        player="markov", against=["biased", "rock"], matches=4, save="e.run", per_match="e.csv", **SEEDED
    ),
    "evaluate-kaggle": lambda: rps.evaluate("wary.toml", "biased", rules="kaggle", seed=1),
    "compare": lambda: rps.compare(old="rock", new="markov", against="biased", margin=1, max_matches=10, **SEEDED),
    "tune": lambda: rps.tune(
        player="markov", set={"order": [1, 2]}, against="@classic", matches=4, margin=1, max_matches=10, **SEEDED
    ),
    "grade": lambda: rps.grade(
        exercise="assignment", programs="submission", submission=True, ignore_prompts=True, feedback="notes", **LIMITS
    ),
    "grade-fcc": lambda: rps.grade("fcc", ["fcc.py"], runs=1, game="project/RPS_game.py", seed=1, jobs=1),
    "play": lambda: rps.play(player="rock", rounds=30, best_of=59, record="game.txt", seed=1, noise=0.0, **LIMITS),
}
WRITTEN = {"tournament": "t.run t.csv", "analyze-counter": "counter.toml", "improve": "best.toml", "grade": "notes"}
WRITTEN |= {"explain": "found.toml", "explain-games": "one.toml", "evaluate": "e.run e.csv", "play": "game.txt"}

pytestmark = pytest.mark.filterwarnings("ignore::rps_lab.RunWarning")


@pytest.fixture(autouse=True)
def players(folder, monkeypatch):
    shutil.copytree(FROZEN / "players", ".", dirs_exist_ok=True)
    for run in FROZEN.glob("*.run"):
        shutil.copy(run, ".")
    monkeypatch.setattr("builtins.input", lambda prompt: "p")


def frozen(name):
    return json.loads((FROZEN / "python" / name).read_text(encoding="utf-8"))


def assert_holds(old, new, skipped=frozenset(), where=""):
    """`old` is JSON in which an object of the package has its `(class)`, and then its attributes."""
    if isinstance(old, dict) and "(class)" in old:
        kind = old["(class)"]
        assert isinstance(new, getattr(results, kind)), where
        for name in old.keys() - {"(class)"}:
            value = new if name == "(rows)" else getattr(new, name)
            if name == "(rows)" and kind == "Builtins":
                value = [row for row in new if row.name in [known["name"] for known in old[name]]]
            if not skipped & {name, kind, f"{kind}.{name}"}:
                assert_holds(old[name], value, skipped, f"{where}.{name}")
    elif isinstance(old, dict):
        assert type(new) is dict and new.keys() == old.keys(), where
        for key in old:
            assert_holds(old[key], new[key], skipped, f"{where}[{key}]")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for place, item in enumerate(old):
            assert_holds(item, new[place], skipped, f"{where}[{place}]")
    else:
        assert type(new) is type(old) and new == old, where


@pytest.mark.parametrize("name", CALLS)
def test_a_call_gives_the_same_result(name):
    old, result = frozen("results.json")[name], CALLS[name]()
    assert_holds(old["attributes"], result, MAY_CHANGE | {"Builtin.aliases", "Builtin.parameters"})
    assert all(Path(file).exists() for file in WRITTEN.get(name, "").split())
    assert all(getattr(result, f"to_{format}")() for format in old["formats"])
    assert result.to_dict() == json.loads(result.to_json()) and repr(result)
    assert set(old["columns"]) <= set(result.to_pandas().columns)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("name", CALLS)
def test_a_pickled_result_opens_whole(name):
    old = frozen("results.json")[name]
    result, parts = pickle.loads((FROZEN / "python" / f"{name}.pickle").read_bytes())
    assert_holds(old["attributes"], result)
    assert all(getattr(result, f"to_{format}")() for format in old["formats"])
    assert repr(result) and set(old["columns"]) <= set(result.to_pandas().columns)
    # A part, such as one standing, pickles in another way than a whole result.
    assert_holds(old["parts"], parts)


def test_the_result_classes_keep_their_attributes_and_bases():
    for name, old in frozen("classes.json").items():
        kind = getattr(results, name)
        assert set(old["attributes"]) <= set(typing.get_type_hints(kind)), name
        assert all(issubclass(kind, getattr(results, base)) for base in old["bases"]), name
        assert {key: getattr(kind, key) for key in old["defaults"]} == old["defaults"], name
    assert results.Interval == list[float] | None


def test_every_parameter_keeps_its_name_and_place():
    """A default may move into the library, so the calls above check those that matter."""
    owners = {"rps": rps, "environment": environment, "vector": vector}
    for path, old in frozen("signatures.json").items():
        module, *names = path.split(".")
        function = owners[module]
        for name in names:
            function = getattr(function, name)
        signature = inspect.signature(function)
        assert list(signature.parameters)[: len(old["positional"])] == old["positional"], path
        signature.bind(*old["positional"], **dict.fromkeys(old["keywords"]))
        signature.bind(*old["positional"][: old["required"]])


def test_the_defaults_stay():
    quick = dict(rounds=5, seed=1)
    assert rps.match("rock", "paper").rounds == 1000
    assert rps.evaluate("rock", "paper", **quick).matches == 50
    assert rps.improve("rock", "markov", **quick).sampling.matches == 20
    assert rps.improve("rock").opponents == ["cycle", "stick-or-switch", "stick-or-win"]
    assert rps.evolve(["rock", "markov"], **quick).matches == 20
    assert rps.explain("rock", "paper", **quick).matches == 10
    assert rps.compare("rock", "paper", "rock", **quick).margin == 5
    assert rps.tune("biased", {"rock": [1, 2]}, "rock", **quick).matches == 100
    assert set(rps.fit("one.csv").shares) == {"cycle", "stick-or-switch", "stick-or-win", "random"}
    assert {"rock", "champion"} <= {row.name for row in rps.tournament(matches=1, **quick).standings}


def test_the_names_and_the_exercises():
    assert set(frozen("names.json")) <= set(rps.__all__) and rps.list is rps.list_builtins
    assert isinstance(rps.__version__, str)
    assert rps.judge(moves="R P\nS P") == "Player 1 won!"
    assert rps.judge("R P\nS P", strict=True) == "Moves invalid!"
    assert (rps.assignment(4, 1, 2), rps.assignment("3 1 2 1 2")) == (2, 3)


def test_a_result_is_a_sequence_a_table_and_a_page():
    rows = rps.check(["rock", "paper"])
    assert (len(rows), rows[-1].name, [row.name for row in rows[:1]]) == (2, "paper", ["rock"])
    result = rps.tournament(["rock", "paper"], seed=1)
    assert list(result.to_pandas(table="pairs")["mean"]) == [-1000]
    assert "<iframe" in result._repr_html_() and "paper" in repr(result.standings[0])
    assert result.standings[0] == rps.tournament(["rock", "paper"], seed=2).standings[0]


class BeatLast(rps.Strategy):
    name = "mine"
    last = rps.Move.ROCK

    def choose(self, dice):
        return self.last.up()

    def observe(self, own, theirs):
        self.last = theirs


class Chancy(rps.Strategy):
    def choose(self, dice):
        assert isinstance(dice, rps.Dice) and 0 <= dice.unit() < 1
        return dice.uniform_move() if dice.unit() < 0.5 else dice.weighted_move(weights=[1, 0, 3])


def test_players_written_in_python():
    rock, paper, scissors = rps.Move.ROCK, rps.Move.PAPER, rps.Move.SCISSORS
    assert [rock, paper, scissors] == [0, 1, 2] and (rock.up(), rock.down(), rock.against(2)) == (paper, scissors, 1)
    policy = rps.Policy(act=lambda seen: np.where(seen[:, 1] == 3, 1, (seen[:, 1] + 1) % 3), recall=2, name="mine")
    for player in [BeatLast, BeatLast(), policy]:
        result = rps.match(player, "scissors", rounds=10)
        assert (result.players[0], result.score) == ("mine", 8)
    assert rps.match(lambda: BeatLast(), "rock", rounds=10).score == 10
    assert rps.match(Chancy, "rock", rounds=30, seed=1, moves=True).moves[0] == "SSRSRSPRRSRSSRRSSPRSSSSRRPRRPR"
    assert rps.Dice(seed=1).next_u32() == 91247392


def test_an_openspiel_bot_plays():
    import pyspiel

    entry = rps.OpenSpielAgent(agent=pyspiel.make_roshambo_bot(0, "rockbot", 10), recall=1, player_id=0)
    assert entry.is_evaluation and rps.match(entry, "scissors", rounds=10).score == 10


def test_the_exception_types():
    assert issubclass(rps.InputError, rps.Error) and issubclass(rps.InputError, ValueError)
    assert issubclass(rps.Error, Exception) and issubclass(rps.RunWarning, UserWarning)
    for kind, call in [
        (rps.InputError, lambda: rps.match("cylce", "rock")),
        (rps.InputError, lambda: rps.match("rock", "rock", rounds=0)),
        (rps.InputError, lambda: rps.match("rock", "rock", rounds=-1)),
        (rps.InputError, lambda: rps.match("rock", "rock", noise=2)),
        (rps.InputError, lambda: rps.match("rock", "rock", rules="chess")),
        (rps.InputError, lambda: rps.evolve("@classic", process="drift")),
        (rps.InputError, lambda: rps.judge("R\nX")),
        (rps.InputError, lambda: rps.tournament([BeatLast, "rock"], save="mine.run")),
        (rps.InputError, lambda: rps.analyze().to_pandas("nothing")),
        (rps.Error, lambda: rps.report("absent.run")),
        (rps.InputError, lambda: rps.match("rock", "rock", rounds="ten")),
        (TypeError, lambda: rps.match("rock", "rock", colour=1)),
        (TypeError, lambda: rps.match(7, "rock")),
        (ZeroDivisionError, lambda: rps.match(rps.Policy(lambda seen: 1 / 0), "rock")),
    ]:
        with pytest.raises(kind):
            call()
    with pytest.warns(rps.RunWarning):
        rps.tournament(["rock", "paper", "broken.py"], skip_broken=True)


def test_the_environments():
    env = gymnasium.make("rps_lab/RepeatedRPS-v0", opponents="rock", rounds=2, recall=2, noise=0, jobs=1)
    assert isinstance(env.unwrapped, environment.RepeatedRPS)
    assert (env.action_space.n, list(env.observation_space.nvec)) == (3, [4] * 4)
    seen, info = env.reset(seed=1)
    assert (list(seen), info["opponent"]) == ([3] * 4, "rock")
    assert env.step(rps.Move.PAPER)[1:4] == (1, False, False)
    seen, *rest, _ = env.step(2)
    assert (list(seen), rest) == ([2, 0, 1, 0], [-1, True, False])
    env.close()

    envs = gymnasium.make_vec("rps_lab/RepeatedRPS-v0", num_envs=4, opponents=["random", "markov"], rounds=1)
    assert isinstance(envs.unwrapped, vector.RepeatedRPSVector)
    assert list(envs.reset(seed=1)[1]["opponent"]) == ["markov", "markov", "random", "random"]
    seen, rewards, terminated, truncated, _ = envs.step(np.array([0, 1, 2, 0]))
    assert seen.tolist() == [[0, 1], [1, 0], [2, 1], [0, 2]]
    assert list(rewards) == [rps.Move(own).against(theirs) for own, theirs in seen]
    assert terminated.all() and not truncated.any()
    assert envs.reset(options={"reset_mask": np.array([True, False, False, False])})[0][0].tolist() == [3, 3]
    envs.close()


def test_a_pickled_published_result_opens():
    """It has a pickle of its own, since only an evaluation against all 43 RoShamBo bots holds one."""
    row = pickle.loads((FROZEN / "python/published.pickle").read_bytes())
    assert isinstance(row, results.PublishedResult) and (row.name, row.aggregate) == ("greenberg", 284.5)
