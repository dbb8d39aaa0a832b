"""A game by hand, in a notebook or at Python's prompt."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from . import _native, results
from ._errors import InputError
from ._moves import Move
from ._players import Path, Player, one

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import Limits

WORDS = {word: move for move in Move for word in (move.name, move.name[0])}


def play(
    player: Player = "champion",
    *,
    rounds: int = 1000,
    best_of: int | None = None,
    record: Path | None = None,
    seed: int | None = None,
    noise: float = 0.0,
    **limits: Unpack[Limits],
) -> results.PlayedGame:
    """Plays you against `player`, one move at each prompt, until you type q. Returns an analysis of your habits.

    With `best_of=5`, the game ends once either side has won 3 rounds. `record` is a file to write the moves to, in the
    format that `judge` reads.
    """
    if best_of is not None and best_of < 1:
        raise InputError("`best_of` must be 1 or more")
    opponent, tally = one(player), Counter[int]()
    played: list[list[int]] = []
    # Check that the record can be written now, rather than after the game has been played.
    _native.explain_played(played, opponent, record)
    game = _native.Environment([opponent], 1, dict(limits, rounds=rounds, seed=seed, noise=noise))
    try:
        is_over = False
        while not is_over and (own := _ask()) is not None:
            seen, reward, is_over, forfeits = game.step_one(own)
            if forfeits:
                print(f"Your opponent forfeits: {forfeits[0][-1]}")
                break
            own = Move(seen[0])
            played.append([own, seen[1]])
            tally[int(reward)] += 1
            print(f"{len(played):3}  {own.name.lower():>8} v {Move(seen[1]).name.lower():<8}  {tally[1]}-{tally[-1]}")
            is_over = is_over or (best_of is not None and 2 * max(tally[1], tally[-1]) > best_of)
    finally:
        game.close()
        account = _native.explain_played(played, opponent, record)
    return results.PlayedGame(account)


def _ask() -> Move | None:
    while True:
        try:
            word = input("r, p, s or q: ").strip().upper()
        except EOFError:
            return None
        if word in WORDS or word in ("Q", "QUIT"):
            return WORDS.get(word)
        print(f"{word.lower()!r} is not a move")
