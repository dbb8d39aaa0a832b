import multiprocessing
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import rps_lab as rps

NAME = "rps_lab/RepeatedRPS-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponents", ["@builtin", "@rrps"])
def test_gymnasiums_checker_passes(opponents):
    check_env(gymnasium.make(NAME, opponents=opponents, recall=2))


def test_an_episode_by_hand():
    env = gymnasium.make(NAME, opponents="scissors", rounds=2, recall=2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    assert data_equivalence(env.reset(), (np.array([3, 3, 3, 3]), {"opponent": "scissors"}))
    with pytest.raises(rps.InputError, match="3, which is not a move"):
        env.step(3)
    assert data_equivalence(env.step(np.int64(0)), (np.array([0, 2, 3, 3]), 1.0, False, False, {}))
    with ThreadPoolExecutor() as other_thread:
        last = other_thread.submit(env.step, rps.Move.PAPER).result()
    assert data_equivalence(last, (np.array([1, 2, 0, 2]), -1.0, True, False, {}))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_native_vector_is_gymnasiums_own_of_single_environments(jobs, agent):
    fragile = agent("fragile.py", "assert obs.get('lastOpponentAction') != 2\nreturn 1")
    given = {"opponents": ["biased", "markov", "openspiel:randbot", fragile], "rounds": 5, "recall": 2}
    native = gymnasium.make_vec(NAME, num_envs=6, jobs=jobs, **given)
    plain = gymnasium.make_vec(NAME, num_envs=6, vectorization_mode="sync", **given)
    assert (native.observation_space, native.action_space) == (plain.observation_space, plain.action_space)
    assert data_equivalence(native.reset(seed=7), plain.reset(seed=7))
    dice, reasons = np.random.default_rng(1), []
    for step in range(30):
        if step == 14:
            mask = np.arange(6) % 2 == 0
            assert data_equivalence(*(envs.reset(options={"reset_mask": mask}) for envs in (native, plain)))
        actions = dice.integers(3, size=6)
        ours = native.step(actions)
        assert data_equivalence(ours, plain.step(actions))
        reasons += list(ours[4].get("forfeit", np.zeros(6))[ours[3]])
    assert reasons and all(reason.startswith("fragile, round") and "AssertionError" in reason for reason in reasons)
    native.close(), plain.close()


def test_openspiels_bots_play_in_one_process_as_each_does_alone():
    def episode(envs, seed):
        names = list(envs.reset(seed=seed)[1]["opponent"])
        return names, np.hstack([envs.step([step * step // 7 % 3] * envs.num_envs)[0] for step in range(150)])

    together, alone = (gymnasium.make_vec(NAME, count, opponents="@rrps", jobs=1) for count in (64, 1))
    names, moves = episode(together, 0)
    for lane in range(64):
        assert data_equivalence(episode(alone, lane), ([names[lane]], moves[lane : lane + 1]))
    together.close(), alone.close()


def test_each_opponent_is_drawn_alike_and_wrong_actions_are_refused():
    envs = gymnasium.make_vec(NAME, num_envs=3000, opponents="@classic")
    counts = Counter(envs.reset(seed=1)[1]["opponent"])
    # Four standard deviations of a binomial count.
    assert len(counts) == 3 and all(abs(count - 1000) < 104 for count in counts.values())
    for wrong in [[0], np.zeros(3000), np.full(3000, -1), np.zeros((3000, 1), dtype=int)]:
        with pytest.raises(rps.InputError):
            envs.step(wrong)


def test_an_exception_in_an_opponent_reaches_the_user():
    env = gymnasium.make(NAME, opponents=rps.Policy(lambda rows: [{3: 0}[rows[0, 0]]]))
    for _ in range(2):
        env.reset()
        assert env.step(1)[1] == 1
        with pytest.raises(KeyError):
            env.step(1)


def test_the_example_learns():
    command = [sys.executable, "examples/train.py", "--episodes", "2", "--matches", "2"]
    shown = subprocess.check_output(command, text=True)
    first, second = (float(line.split()[2]) for line in shown.splitlines()[:2])
    assert second > first + 10 and "q-learner" in shown and Path("training.png").exists()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_plays_after_a_reset_and_is_refused_in_mid_episode():
    env = gymnasium.make("rps_lab/RepeatedRPS-v0", opponents="markov", rounds=5)

    def rewards():
        env.reset(seed=1)
        return [env.step(1)[1] for _ in range(3)]

    def in_worker(results):
        with pytest.raises(rps.InputError, match="forked"):
            env.step(0)
        results.put(rewards())

    expected, context = rewards(), multiprocessing.get_context("fork")
    results = context.Queue()
    worker = context.Process(target=in_worker, args=(results,), daemon=True)
    worker.start()
    assert results.get(timeout=60) == expected == rewards()
    worker.join()
