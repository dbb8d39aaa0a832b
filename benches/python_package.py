"""The Python package beside its peers, in steps a second on one core. against_peers.py shows these."""

import contextlib
import io
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pyspiel
from measure import ROUNDS, TRIES
from open_spiel.python import rl_environment
from open_spiel.python.examples import roshambo_population_example as example
from pettingzoo.classic import rps_v2

import rps_lab as rps

NAME = "rps_lab/RepeatedRPS-v0"
FINITE_STATE = "@classic random biased copy beat-last never-repeat".split()
# It does some work, and gives the number of steps in it.
Job = Callable[[], int]


def vector(count: int, opponents: list[str], episodes: int) -> Job:
    envs = gymnasium.make_vec(NAME, count, opponents=opponents)
    actions = np.random.default_rng(1).integers(3, size=(ROUNDS, count))

    def job() -> int:
        for _ in range(episodes):
            envs.reset()
            for row in actions:
                envs.step(row)
        return episodes * ROUNDS * count

    return job


def single(episodes: int) -> Job:
    env = gymnasium.make(NAME, opponents=FINITE_STATE)

    def job() -> int:
        for _ in range(episodes):
            env.reset()
            for step in range(ROUNDS):
                env.step(step % 3)
        return episodes * ROUNDS

    return job


def pettingzoo() -> int:
    return two_agents(rps_v2.parallel_env(max_cycles=ROUNDS), 8)


def two_agents(env: Any, episodes: int) -> int:
    """A step is a whole round."""
    for _ in range(episodes):
        env.reset()
        for step in range(ROUNDS):
            env.step({"player_0": step % 3, "player_1": 0})
    return episodes * ROUNDS


class Rock:
    """An agent that takes no time, so that only the opponent and the loop are measured."""

    def step(self, time_step: object, is_evaluation: bool) -> Any:
        return example.rl_agent.StepOutput(action=0, probs=None)


def openspiel_example() -> int:
    """One episode against every seventh bot."""
    game = f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS},recall=1)"
    env = rl_environment.Environment(game, include_full_state=True)
    names = sorted(pyspiel.roshambo_bot_names())[::7]
    with contextlib.redirect_stdout(io.StringIO()):
        for number in range(len(names)):
            example.eval_agents(env, [Rock(), example.create_roshambo_bot_agent(1, 3, names, number)], 2, 1)
    return len(names) * ROUNDS


class Copy(rps.Strategy):
    last = rps.Move.ROCK

    def choose(self, dice: rps.Dice) -> rps.Move:
        return self.last

    def observe(self, own: rps.Move, theirs: rps.Move) -> None:
        self.last = theirs


def tournament(player: Any, matches: int) -> Job:
    return lambda: ROUNDS * rps.tournament([player, "biased"], matches=matches, jobs=1).matches


def rate(job: Job) -> float:
    started = time.perf_counter()
    return job() / (time.perf_counter() - started)


def figures() -> Iterator[tuple[str, str]]:
    Path("copier.py").write_text("def agent(obs, conf):\n    return obs.lastOpponentAction if obs.step else 0\n")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    for label, ours, theirs in [
        ("1,024 environments, finite-state / PettingZoo", vector(1024, FINITE_STATE, 50), pettingzoo),
        ("one environment / PettingZoo", single(400), pettingzoo),
        ("two agents / PettingZoo", lambda: two_agents(rps.parallel_env(ROUNDS), 300), pettingzoo),
        ("256 environments, @rrps / OpenSpiel's example", vector(256, ["@rrps"], 1), openspiel_example),
        ("a Strategy / the same bot as a file", tournament(Copy, 1000), tournament("copier.py", 100)),
    ]:
        own, peer = map(max, zip(*((rate(ours), rate(theirs)) for _ in range(TRIES)), strict=True))
        yield label, f"{own / peer:,.1f} times: {own:,.0f} / {peer:,.0f} steps a second"
    os.sched_setaffinity(0, cores)
