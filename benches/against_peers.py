"""The figures in docs/measurements.md. Run it through scripts/benchmark, which takes section names."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from classes import classroom, grading
from learning_models import models, recovery
from measure import (
    ROUNDS,
    RPS,
    TRIVIAL_AGENT,
    cost,
    kaggle_match,
    nashpy_moran,
    openspiel_match,
    result,
    rps,
    rrps_benchmark,
    show,
    side_by_side,
)
from tuning import tuning

ROOT = Path(__file__).resolve().parents[1]
LEARNERS = ["frequency", "markov", "history-match", "regret-matching", "iocaine", "champion"]
FINITE_STATE = "@classic rock paper scissors random biased copy beat-last never-repeat sequence react"
VARIANTS = (
    "frequency:decay=0.8 frequency:decay=0.95 markov:order=1 markov:order=4 markov:order=1,context=both "
    "markov:order=3,context=both history-match:context=theirs history-match:window=50"
)
PAIRS = [own + theirs for own in "RPS" for theirs in "RPS"]


def write_machines(folder: str, count: int, states: int) -> None:
    rng = random.Random(states)
    Path(folder).mkdir()
    for number in range(count):
        lines = ['start = "s0"']
        for state in range(states):
            play = ", ".join(f"{move} = {rng.randint(1, 9)}" for move in ["rock", "paper", "scissors"])
            following = ", ".join(f'{pair} = "s{rng.randrange(states)}"' for pair in PAIRS)
            lines += [f"[states.s{state}]", f"play = {{ {play} }}", f"next = {{ {following} }}"]
        Path(folder, f"{number}.toml").write_text("\n".join(lines))


def scale() -> None:
    cost("the default tournament", "tournament", tries=3)
    cost("two deterministic players, 10^9 rounds", "match cycle stick-or-win --rounds 1e9")
    cost("10^7 matches of two stochastic players", "tournament never-repeat biased --matches 1e7")
    single = rps("match never-repeat biased --rounds 2e8").seconds
    together = rps("tournament never-repeat biased --matches 2e5 --jobs 1").seconds
    show("a round of a single match / of a tournament", f"{single / together:.1f} times: {5 * single:.1f} ns a round")
    for pair, matches in [("never-repeat biased", 2_000_000), ("iocaine markov", 1_500)]:
        one, two = (rps(f"tournament {pair} --matches {matches} --jobs {jobs}").seconds for jobs in (1, 2))
        show(f"two threads against one: {pair}", f"{one / two:.2f} times")
    for learner in LEARNERS:
        short, long = (rps(f"match {learner} biased --rounds {rounds}", 2) for rounds in ("1e5", "1e6"))
        show(
            f"{learner}: 10^6 rounds against 10^5", f"{long.seconds / short.seconds:.1f} times, {long.megabytes:.0f} MB"
        )
    players = " ".join(f"biased:rock={weight}" for weight in range(1_000))
    cost("a saved tournament of 1,000 players", f"tournament {players} --save large.run")
    for form in ["json", "html"]:
        cost(f"report on it, as {form}", f"report large.run --format {form}")


def exact() -> None:
    write_machines("small", 100, 10)
    write_machines("large", 2, 50)
    cost("analyze every finite-state built-in", f"analyze {FINITE_STATE}", tries=3)
    cost("improve against @classic", "improve stick-or-win", tries=3)
    cost("analyze 100 players of 10 states", "analyze small")
    cost("analyze 2 players of 50 states", "analyze large")
    cost("evolve 100 players of 10 states", "evolve small")
    cost("the same by the Moran process", "evolve small --population 1000")


def unseen() -> None:
    """Opponents that had no part in tuning the champion."""
    write_machines("machines", 40, 3)
    for label, pool in [("40 random machines of 3 states", "machines"), ("8 variants of our learners", VARIANTS)]:
        for player in ["champion", "openspiel:greenberg"]:
            found = result(f"evaluate {player} --against {pool} --matches 30 --seed 1")["population_return"]
            show(f"{player} against {label}", f"{found['mean']:.1f} ± {found['ci95'][1] - found['mean']:.1f}")


def peers() -> None:
    for ours, matches, theirs, their_matches in [
        ("never-repeat biased", 1_000_000, ("switchbot", "r226bot"), 300),
        ("iocaine random", 800, ("iocainebot", "randbot"), 60),
        ("champion random", 120, ("greenberg", "randbot"), 20),
    ]:
        command = f"tournament {ours} --matches {matches} --jobs 1"
        total, peer = side_by_side(command, partial(openspiel_match, *theirs, their_matches))
        own_ns, peer_ns = 1e9 * total / matches / ROUNDS, 1e9 * peer / ROUNDS
        show(
            f"{ours} / OpenSpiel's {' '.join(theirs)}",
            f"{peer_ns / own_ns:.1f} times: {own_ns:.1f} / {peer_ns:.0f} ns a round",
        )


def evolution() -> None:
    population, generations = 100, 100_000
    command = f"evolve rock paper scissors --payoff 2,1,0 --mutation 0.01 --generations {generations} --jobs 1"
    total, peer = side_by_side(f"{command} --population {population}", partial(nashpy_moran, population, 300))
    own = total / (population * generations)
    show("a Moran step / Nashpy's", f"{peer / own:.0f} times: {1e9 * own:.0f} ns / {1e6 * peer:.0f} µs")


def page() -> None:
    script = ROOT / "web/tests/benchmark.js"
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if chromium is None:
        return show("the default tournament in the page", "not measured: install chromium, or set CHROMIUM")
    subprocess.run([ROOT / "scripts/build-web"], check=True, stdout=subprocess.DEVNULL)
    measured: dict[str, Any] = {}

    def run_page(job: str) -> dict[str, Any]:
        programs = dict(os.environ, CHROMIUM=chromium, RPS=str(RPS))
        found: dict[str, Any] = json.loads(subprocess.check_output(["node", script, job], env=programs))
        return found

    def run_tournament() -> float:
        measured.update(run_page("tournament"))
        return float(measured["tournament"])

    native, own = side_by_side("tournament --seed 1 --jobs 1", run_tournament)
    for language, seconds in run_page("runs").items():
        in_page, command = seconds["page"], seconds["command"]
        times = f"{in_page:.2f} / {command:.2f} s, and {seconds['first']:.1f} s the first time"
        show(f"Run in the page / `rps check`, {language}", f"{in_page / command:.2f}: {times}")
    whole_class = run_page("class")
    for job, found in whole_class.items():
        show(f"150 C++ solutions in the page: {job}", f"{found['seconds']:.0f} s, with {found['peaks']} MB by thirds")
        show("the last ten students / the second ten", f"{found['lastTen'] / found['secondTen']:.2f}")
    in_page, command = whole_class["grading"]["seconds"], whole_class["grading"]["command"]
    show("grading them in the page / on one core", f"{in_page / command:.2f}: {in_page:.0f} / {command:.0f} s")
    show(
        "from an edit in the page to its new score",
        f"{1e3 * measured['edit']:.0f} ms, and at most {1e3 * measured['slowestEdit']:.0f} ms in 20 edits",
    )
    show(
        "the default tournament in the page / on one core",
        f"{own / native:.2f} times as long: {own:.1f} / {native:.1f} s",
    )


def rrps() -> None:
    own, peer = side_by_side("evaluate random --against @rrps --matches 40 --jobs 1", partial(rrps_benchmark, 40))
    show("the RRPS benchmark / pyspiel.evaluate_bots", f"{own / peer:.2f} times as long: {own:.1f} / {peer:.1f} s")


def bots() -> None:
    matches = 300
    Path("agents").mkdir()
    for name, start in [("plain", ""), ("twin", ""), ("with_numpy", "import numpy\n")]:
        Path("agents", f"{name}.py").write_text(start + TRIVIAL_AGENT)
    rest = f"agents/twin.py --matches {matches} --jobs 1"
    total, peer = side_by_side(f"tournament agents/plain.py {rest}", partial(kaggle_match, "agents/plain.py", 6))
    own = total / matches
    show(
        "two Kaggle agents / kaggle-environments",
        f"{peer / own:.1f} times: {1e3 * own:.1f} / {1e3 * peer:.0f} ms a match",
    )
    with_numpy = rps(f"tournament agents/with_numpy.py {rest}").seconds / matches
    show("the same, when one imports numpy", f"{1e3 * with_numpy:.1f} ms a match")


def sandbox() -> None:
    for name in ["first", "second"]:
        Path("pair", name).mkdir(parents=True)
        Path("pair", name, f"{name}.py").write_text(TRIVIAL_AGENT)
    command = "tournament pair/first/first.py pair/second/second.py --matches 100 --jobs 1 --sandbox"
    inside, outside = side_by_side(f"{command} on", lambda: rps(f"{command} off", 1).seconds)
    show("two Kaggle agents in the sandbox / outside it", f"{inside / outside:.2f} times as long")


def python() -> None:
    from python_package import figures

    for label, figure in figures():
        show(label, figure)


def main() -> None:
    # The peers come last: once imported, they raise the floor of every memory reading.
    everything = [
        scale,
        exact,
        unseen,
        tuning,
        sandbox,
        classroom,
        grading,
        page,
        recovery,
        peers,
        models,
        evolution,
        rrps,
        bots,
        python,
    ]
    sections = {section.__name__: section for section in everything}
    chosen = sys.argv[2:] or list(sections)
    if not set(chosen) <= set(sections):
        sys.exit(f"the sections are: {', '.join(sections)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            sections[name]()


if __name__ == "__main__":
    main()
