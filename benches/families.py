"""Splits a folder of public bots into those to tune on and those set aside, with each family on one side."""

import hashlib
import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

SHINGLE = 8
# Two bots are kin if they share this part of their runs of tokens.
LIKENESS = 0.5
# A run of tokens in more bots than this is an idiom, and says nothing of kinship.
MOST_USERS = 40


def stem(bot: Path) -> str:
    """`Bayes4fix` and `bayes12` both give `bayes`."""
    return re.split(r"[^a-z]", bot.stem.lower().lstrip("0123456789"))[0][:5] or bot.stem


def shingles(bot: Path) -> set[tuple[str, ...]]:
    code = re.sub(r"#.*", "", bot.read_text(encoding="latin-1"))
    tokens = re.findall(r"[A-Za-z_]\w*|[^\s\d.]", code)
    return {tuple(tokens[start : start + SHINGLE]) for start in range(len(tokens) - SHINGLE)}


def families(bots: list[Path]) -> list[list[Path]]:
    """Bots that are linked by a chain of like names or like code."""
    runs = {bot: shingles(bot) for bot in bots}
    users: dict[object, list[Path]] = defaultdict(list)
    namesakes: dict[str, list[Path]] = defaultdict(list)
    for bot in bots:
        namesakes[stem(bot)].append(bot)
        for run in runs[bot]:
            users[run].append(bot)
    shared = Counter(pair for group in users.values() if len(group) <= MOST_USERS for pair in combinations(group, 2))
    links = [(a, b) for (a, b), count in shared.items() if count >= LIKENESS * len(runs[a] | runs[b])]
    links += [(group[0], other) for group in namesakes.values() for other in group[1:]]
    family = {bot: [bot] for bot in bots}
    for a, b in links:
        if family[a] is not family[b]:
            joined = sorted(family[a] + family[b])
            family.update(dict.fromkeys(joined, joined))
    return [members for bot, members in family.items() if members[0] == bot]


def split(folder: Path) -> tuple[list[Path], list[Path]]:
    """The bots to tune on, and the third that is set aside. Families are dealt out in the order of a hash."""
    bots = sorted(folder.glob("*.py"))
    training: list[Path] = []
    set_aside: list[Path] = []
    for members in sorted(families(bots), key=lambda members: hashlib.sha256(members[0].name.encode()).digest()):
        (set_aside if 2 * len(set_aside) < len(training) else training).extend(members)
    return sorted(training), sorted(set_aside)
