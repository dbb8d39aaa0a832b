"""The champion against public rpscontest bots that it was not tuned on, beside an earlier champion.

Usage: python3 benches/public_bots.py RPS EARLIER_RPS FOLDER
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from families import split

# rpscontest gives a bot 5 seconds for a match.
FLAGS = "--sandbox on --skip-broken --match-time 5 --format json"
SHORTLIST = 100
HARDEST = 20


def evaluate(rps: str, bots: dict[str, Path], matches: int, seed: int) -> Any:
    pool = [f"{name}=rpscontest:{path}" for name, path in bots.items()]
    flags = f"--matches {matches} --seed {seed} {FLAGS}".split()
    return json.loads(subprocess.check_output([rps, "evaluate", "champion", "--against", *pool, *flags]))


def rows(evaluation: Any) -> dict[str, Any]:
    """Worst first. A bot that forfeits says nothing about the champion."""
    return {row["name"]: row for row in evaluation["opponents"] if row["opponent_forfeits"] == 0}


def margin(row: Any) -> float:
    return float(row["ci95"][1] - row["mean"])


def average(chosen: list[Any]) -> float:
    return float(sum(row["mean"] for row in chosen) / len(chosen))


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    now, earlier, folder = sys.argv[1:]
    training, set_aside = split(Path(folder))
    print(f"{len(training)} bots to tune on, {len(set_aside)} set aside", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        # A folder each, since a bot can import the files beside it, and one is called random.py.
        bots = {f"bot-{bot.stem}": Path(scratch, str(number), "bot.py") for number, bot in enumerate(set_aside)}
        for bot, copy in zip(set_aside, bots.values(), strict=True):
            copy.parent.mkdir()
            shutil.copy(bot, copy)

        before, after = (rows(evaluate(rps, bots, matches=4, seed=1)) for rps in (earlier, now))
        working = [name for name in before if name in after]
        old, new = (average([found[name] for name in working]) for found in (before, after))
        print(
            f"return on the {len(working)} that finish every match: {new:.1f}, earlier {old:.1f}: {new / old:.3f} times"
        )

        shortlist = rows(evaluate(earlier, {name: bots[name] for name in working[:SHORTLIST]}, matches=12, seed=2))
        hardest = sorted(shortlist, key=lambda name: 4 * before[name]["mean"] + 12 * shortlist[name]["mean"])[:HARDEST]
        for label, rps in [("now", now), ("earlier", earlier)]:
            found = evaluate(rps, {name: bots[name] for name in hardest}, matches=60, seed=3)
            overall = found["population_return"]
            print(f"the {HARDEST} hardest, {label}: {overall['mean']:+.1f} ± {margin(overall):.1f}")
            for row in found["opponents"]:
                forfeits = f", with {row['opponent_forfeits']} forfeits" if row["opponent_forfeits"] else ""
                print(f"  {row['name']:<40}{row['mean']:+8.1f} ± {margin(row):.1f}{forfeits}", flush=True)


if __name__ == "__main__":
    main()
