import copy
import pickle
import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pandas
import pytest
import stable_baselines3
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import rps_lab as rps

NAME = "rps_lab/RepeatedRPS-v0"


def test_pettingzoos_own_tests_pass():
    parallel_api_test(rps.parallel_env(rounds=30, recall=2), num_cycles=100)
    parallel_seed_test(lambda: rps.parallel_env(rounds=30))


def test_two_agents_by_hand():
    env = rps.parallel_env(rounds=2, recall=2, render_mode="ansi")
    env.reset()
    with pytest.raises(rps.InputError, match="0, 1 or 2"):
        env.step({"player_0": 3, "player_1": 0})
    env.step({"player_0": np.int64(0), "player_1": rps.Move.SCISSORS})
    twin = pickle.loads(pickle.dumps(env))
    seen, rewards, terminated, _, _ = twin.step({"player_0": 1, "player_1": 2})
    assert (list(seen["player_0"]), list(seen["player_1"])) == ([1, 2, 0, 2], [2, 1, 2, 0])
    assert rewards == {"player_0": -1, "player_1": 1} and all(terminated.values()) and twin.agents == []
    assert env.render() == "Round 1 of 2: player_0's rock met player_1's scissors. player_0's score is +1."


def test_opponents_are_drawn_by_weight_and_a_reset_can_choose_one():
    envs = gymnasium.make_vec(NAME, 4000, opponents=["markov", "@classic", "rock"], weights=[1, 3, 0])
    counts = Counter(envs.reset(seed=1)[1]["opponent"])
    # Four standard deviations of a binomial count.
    assert len(counts) == 4 and all(abs(count - 1000) < 110 for count in counts.values())
    assert set(envs.reset(options={"opponent": "rock"})[1]["opponent"]) == {"rock"}
    env = gymnasium.make(NAME, opponents=["paper", "scissors"], rounds=3, render_mode="ansi")
    assert env.reset(seed=1, options={"opponent": "scissors"})[1] == {"opponent": "scissors"}
    env.step(0)
    assert env.render() == "Round 1 of 3 against scissors: your rock met scissors. Your score is +1."
    check_env(env.unwrapped)
    with pytest.raises(rps.InputError, match="paper and scissors"):
        env.reset(options={"opponent": "rock"})
    for wrong in [[1], [1, -1], [0, 0]]:
        with pytest.raises(rps.InputError, match="weights"):
            gymnasium.make(NAME, opponents=["paper", "scissors"], weights=wrong)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_plays_on_as_the_original_does(duplicate):
    pool = ["champion", "biased", rps.Machine.of("never-repeat")]
    single, vector = gymnasium.make(NAME, opponents="champion"), gymnasium.make_vec(NAME, 6, opponents=pool, rounds=25)
    for env in (single, vector):
        env.reset(seed=1)
        for _ in range(20):
            env.step(env.action_space.sample())
        twin = duplicate(env)
        for action in [env.action_space.sample() for _ in range(20)]:
            assert data_equivalence(env.step(action), twin.step(action))


def test_an_environment_with_outside_code_says_why_it_cannot_be_copied(agent):
    for opponent in [agent("bot.py", "return 0"), rps.Policy(lambda rows: rows[:, 0] * 0, name="bot")]:
        with pytest.raises(rps.Error, match="its opponent bot is outside code"):
            copy.deepcopy(gymnasium.make(NAME, opponents=opponent))


def test_stable_baselines_learns_on_the_native_environment():
    envs = rps.sb3_vec_env(2, "scissors", rounds=2)
    envs.reset()
    envs.step(np.array([0, 1]))
    seen, rewards, ended, infos = envs.step(np.array([0, 1]))
    assert seen.tolist() == [[3, 3]] * 2 and rewards.tolist() == [1, -1] and ended.all()
    assert list(infos[1]["terminal_observation"]) == [1, 2] and infos[1]["episode"] == {"r": -2, "l": 2}
    model = stable_baselines3.PPO("MlpPolicy", rps.sb3_vec_env(64, "copy", rounds=20), n_steps=20, seed=1).learn(8000)
    policy = rps.Policy(lambda rows: model.predict(rows, deterministic=True)[0])
    assert rps.match(policy, "copy", rounds=100, seed=1).score >= 98


def test_a_machine_is_a_value_that_comes_from_results_and_goes_back_in():
    machine = rps.Machine.from_toml('open = "rock"\nafter.else = "up"')
    assert machine == rps.Machine.of("sequence:RPS") == pickle.loads(pickle.dumps(machine)) != rps.Machine.of("rock")
    assert len({machine, rps.Machine.of("cycle:open=R")}) == 1
    assert rps.match(machine, "sequence:SRP").score == 1000
    assert [row.name for row in rps.analyze({"a": machine, "b": "sequence:SRP"}).standings] == ["a", "b"]
    found = rps.improve(machine, "sequence:RRPS", states=4)
    assert rps.match(rps.Machine.from_result(found), "sequence:RRPS").score == found.machine.expected == 1000
    assert rps.match(rps.Machine.from_result(found.best), "sequence:RRPS").score == found.best.expected
    assert rps.Machine.from_result(rps.explain("cycle", "random", rounds=50, seed=1)) == rps.Machine.of("cycle")
    with pytest.raises(rps.InputError, match="upp"):
        rps.Machine.from_toml('after.else = "upp"')


def test_a_matchs_result_can_be_explained():
    played = rps.match("cycle", "biased", rounds=100, seed=1, moves=True)
    assert {one.player: one.pattern for one in rps.explain(played)}["cycle"] == "step"
    assert rps.fit([played, played], per="person").shares["cycle"].share == pytest.approx(0.5)
    with pytest.raises(rps.InputError, match="`per` person"):
        rps.fit([played, played])
    with pytest.raises(rps.InputError, match="moves=True"):
        rps.explain(rps.match("rock", "paper"))


def test_groups_agree_with_pandas():
    generator = np.random.default_rng(1)
    rows = [(game % 3, game, *generator.integers(3, size=2)) for game in range(12) for _ in range(30 + game)]
    table = pandas.DataFrame(rows, columns=["condition", "game", "move", "their"])
    found = rps.explain(games=table, codes=[0, 1, 2], pattern="outcome", by="condition", where={"condition": [0, 2]})
    before = table.groupby("game")[["move", "their"]].shift()
    table["sticks"] = table["move"] == before["move"]
    own = table[(before["move"] - before["their"]) % 3 == 1].groupby(["condition", "game"])["sticks"].mean()
    for group in found.groups:
        share, theirs = group.table[0].shares[0], own[int(group.group)]
        # Student's t for four people is 3.182, and four people miss a share of 52.7% one time in twenty.
        reach = max(3.182 * theirs.sem(), 0.5271 * (1 - theirs.mean()))
        assert (share.mean, share.ci95[1]) == pytest.approx((theirs.mean(), theirs.mean() + reach), 1e-3)
    fit = rps.fit(table.drop(columns="sticks"), codes=[0, 1, 2], by="condition")
    assert list(fit.to_pandas()["group"]) == ["0", "1", "2"] and [one.group for one in found.groups] == ["0", "2"]


def test_the_psro_example_finds_responses_that_win():
    shown = subprocess.check_output([sys.executable, "examples/psro.py"], text=True)
    assert shown.startswith("response-1 scores +30.0") and "response-6" in shown
