"""Times rps and its peers. Each figure is the best of a few tries, since other work only ever slows one down."""

import contextlib
import io
import itertools
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RPS = str(Path(sys.argv[1]).resolve())
ROUNDS = 1000
TRIES = 3
TRIVIAL_AGENT = "def agent(observation, configuration):\n    return observation.step % 3\n"


@dataclass
class Cost:
    seconds: float
    megabytes: float


def show(what: str, figure: str) -> None:
    print(f"{what:<62}{figure}", flush=True)


def run_once(arguments: str, program: str = RPS) -> Cost:
    started = time.perf_counter()
    child = subprocess.Popen([program, *shlex.split(arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"rps {arguments} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def rps(arguments: str, tries: int = TRIES) -> Cost:
    """A whole command, start-up included. Its memory cannot read lower than this script's own."""
    return min((run_once(arguments) for _ in range(tries)), key=lambda cost: cost.seconds)


def cost(what: str, arguments: str, tries: int = 1) -> None:
    measured = rps(arguments, tries)
    show(what, f"{measured.seconds:.3f} s, {measured.megabytes:.0f} MB")


def result(arguments: str) -> Any:
    return json.loads(subprocess.check_output([RPS, *shlex.split(arguments), "--format", "json"]))


def side_by_side(arguments: str, peer: Callable[[], float]) -> tuple[float, float]:
    """Seconds for rps and for the peer, in turn and for about as long, so that both meet the same conditions."""
    ours, theirs = zip(*((run_once(arguments).seconds, peer()) for _ in range(TRIES)), strict=True)
    return min(ours), min(theirs)


def openspiel_match(first: str, second: str, matches: int) -> float:
    import pyspiel

    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS})")
    started = time.perf_counter()
    for seed in range(matches):
        bots = [pyspiel.make_roshambo_bot(seat, name, ROUNDS) for seat, name in enumerate([first, second])]
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return (time.perf_counter() - started) / matches


def rrps_benchmark(matches: int) -> float:
    """Seconds for `randbot` to play so many matches against each of the 43."""
    import pyspiel

    return sum(matches * openspiel_match("randbot", name, matches) for name in pyspiel.roshambo_bot_names())


def nashpy_moran(population: int, steps: int) -> float:
    """Seconds for a step of rock, paper and scissors. Nashpy's process takes no payoff below 0."""
    import nashpy
    import numpy

    game = nashpy.Game(numpy.array([[1, 0, 2], [2, 1, 0], [0, 2, 1]]))
    started = time.perf_counter()
    process = game.moran_process(initial_population=numpy.arange(population) % 3, mutation_probability=0.01)
    taken = sum(1 for _ in itertools.islice(process, steps))
    return (time.perf_counter() - started) / taken


def kaggle_match(agent: str, matches: int) -> float:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        import kaggle_environments

    settings = {"episodeSteps": ROUNDS + 1}
    environments = [kaggle_environments.make("rps", configuration=settings) for _ in range(matches)]
    started = time.perf_counter()
    while environments:
        environments.pop().run([agent, agent])
    return (time.perf_counter() - started) / matches
