"""Times this release beside an earlier one. The two take turns, and each figure is the best of a few tries.

Usage: against_release.py RPS EARLIER_RPS [PYTHON EARLIER_PYTHON]

RPS_PYTHON must name a Python that has OpenSpiel. The environment is not in the command, so it is timed only if
two interpreters are named, each with one release's package.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from classes import write_class
from measure import RPS, TRIES, TRIVIAL_AGENT, run_once, show

BOTS = "agents/first.py agents/second.py"
COMMANDS = {
    "two trivial Python bots, 100 matches, one job": f"tournament {BOTS} --matches 100 --jobs 1",
    "the same with the default jobs": f"tournament {BOTS} --matches 100",
    "the same in one match of 100,000 rounds": f"match {BOTS} --rounds 1e5",
    "the same in 200 matches of 100 rounds": f"tournament {BOTS} --matches 200 --rounds 100",
    "random against @rrps, 40 matches, one job": "evaluate random --against @rrps --matches 40 --jobs 1",
    "the same with the default matches and jobs": "evaluate random --against @rrps",
    "the kernel": "tournament never-repeat biased --matches 5e5 --jobs 1",
    "the learners": "tournament frequency markov history-match regret-matching iocaine --matches 100 --jobs 1",
    "the champion": "tournament champion random --matches 40 --jobs 1",
    "building and grading 150 C++ solutions": "grade assignment class",
}
STEP_ENVIRONMENTS = """
import time, gymnasium, numpy, rps_lab
envs = gymnasium.make_vec("rps_lab/RepeatedRPS-v0", 1024, opponents=["@classic", "random", "biased", "copy"])
actions = numpy.random.default_rng(1).integers(3, size=(1000, 1024))
started = time.perf_counter()
for _ in range(50):
    envs.reset()
    for row in actions:
        envs.step(row)
print(time.perf_counter() - started)
"""


def command_seconds(arguments: str, program: str) -> float:
    return run_once(f"{arguments} --seed 1", program).seconds


def environment_seconds(python: str) -> float:
    return float(subprocess.check_output([python, "-c", STEP_ENVIRONMENTS]))


def compare(what: str, seconds: Callable[[str], float], releases: list[str]) -> None:
    own, earlier = map(min, zip(*(map(seconds, releases) for _ in range(TRIES)), strict=True))
    show(what, f"{own / earlier:.2f} times as long: {own:.2f} / {earlier:.2f} s")


def main() -> None:
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    earlier, *pythons = map(os.path.abspath, sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("agents").mkdir()
        for bot in BOTS.split():
            Path(bot).write_text(TRIVIAL_AGENT)
        write_class(Path("class"), 150)
        for what, arguments in COMMANDS.items():
            compare(what, partial(command_seconds, arguments), [RPS, earlier])
        if pythons:
            compare("1,024 environments", environment_seconds, pythons)


if __name__ == "__main__":
    main()
