"""Repeated rock-paper-scissors for Gymnasium, against a pool of opponents.

An episode is one match, against an opponent drawn for it. The observation is own and their move in each of the
last `recall` rounds, newest first, with 3 before the start. The reward is 1, 0 or -1. The last round terminates an
episode. An opponent's fault truncates it, and `info["forfeit"]` says why. `info["opponent"]` comes with a reset.
"""

from __future__ import annotations

import operator
import weakref
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._listener import warn
from ._players import Players, many

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import Settings

Observation = NDArray[np.int64]
Info = dict[str, Any]


def start_games(owner: object, opponents: Players, lanes: int, flags: dict[str, object]) -> _native.Environment:
    games = _native.Environment(many(opponents), lanes, flags)
    # Python need not destroy an object at exit, and bots would leave their folders behind.
    weakref.finalize(owner, games.close)
    if left_out := games.left_out():
        warn("left out of the pool: " + "; ".join(f"{name} ({reason})" for name, reason in left_out))
    return games


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise InputError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return seed


def describe_forfeit(forfeit: tuple[int, str, int, str, str]) -> str:
    _, player, round_number, cause, detail = forfeit
    return f"{player}, round {round_number}: {cause}: {detail}"


class RepeatedRPS(gymnasium.Env[Observation, Any]):
    """One environment. `gymnasium.make("rps_lab/RepeatedRPS-v0", ...)` makes it."""

    def __init__(
        self, opponents: Players = "@builtin", rounds: int = 1000, recall: int = 1, **settings: Unpack[Settings]
    ) -> None:
        self._games = start_games(self, opponents, 1, dict(settings, rounds=rounds, recall=recall))
        self._is_running = False
        self.observation_space = MultiDiscrete([4] * 2 * recall)
        self.action_space = Discrete(3)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Starts the first episode of `seed`, or with no seed the next episode."""
        super().reset(seed=checked_seed(seed))
        if options:
            warn("reset takes no options; to choose the opponent, make the environment with `opponents`")
        observation = self._games.reset([(0, seed)])[0]
        self._is_running = True
        return observation, {"opponent": self._games.new_opponents()[0]}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Plays a round: 0 is rock, 1 paper and 2 scissors."""
        if not self._is_running:
            raise ResetNeeded("no episode is running; call reset() first")
        observation, reward, is_finished, forfeits = self._games.step_one(action)
        self._is_running = not (is_finished or forfeits)
        if forfeits:
            return observation, reward, False, True, {"forfeit": describe_forfeit(forfeits[0])}
        return observation, reward, is_finished, False, {}

    def close(self) -> None:
        """Ends the opponents' processes."""
        self._games.close()
