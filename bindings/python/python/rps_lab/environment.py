"""Repeated rock-paper-scissors for Gymnasium, against a population of opponents.

An episode is one match, against an opponent drawn for it. The observation is own and their move in each of the
last `recall` rounds, newest first, with 3 before the start. The reward is 1, 0 or -1. The last round terminates an
episode. An opponent's fault truncates it, and `info["forfeit"]` says why. `info["opponent"]` comes with a reset.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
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


def _start(opponents: Players, lanes: int, flags: dict[str, object]) -> _native.Environment:
    games = _native.Environment(many(opponents), lanes, flags)
    if left_out := games.left_out():
        warn("left out of the population: " + "; ".join(f"{name} ({reason})" for name, reason in left_out))
    return games


def _checked(seed: int | None) -> int | None:
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise InputError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return seed


def _describe(forfeit: tuple[int, str, int, str, str]) -> str:
    _, player, round_number, cause, detail = forfeit
    return f"{player}, round {round_number}: {cause}: {detail}"


class RepeatedRPS(gymnasium.Env[Observation, Any]):
    """One environment. `gymnasium.make("rps_lab/RepeatedRPS-v0", ...)` makes it."""

    def __init__(
        self, opponents: Players = "@builtin", rounds: int = 1000, recall: int = 1, **settings: Unpack[Settings]
    ) -> None:
        self._games = _start(opponents, 1, dict(settings, rounds=rounds, recall=recall))
        self._is_running = False
        self.observation_space = MultiDiscrete([4] * 2 * recall)
        self.action_space = Discrete(3)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Starts the first episode of `seed`, or with no seed the next episode."""
        super().reset(seed=_checked(seed))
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
            return observation, reward, False, True, {"forfeit": _describe(forfeits[0])}
        return observation, reward, is_finished, False, {}

    def close(self) -> None:
        """Ends the opponents' processes."""
        self._games.close()


class RepeatedRPSVector(VectorEnv[Observation, Any, NDArray[Any]]):
    """Many at once, stepped natively. `gymnasium.make_vec("rps_lab/RepeatedRPS-v0", num_envs=...)` makes it.

    With the seed s, environment i plays what a single one would with s + i. An episode that has ended is reset by
    the next step, which ignores its action.
    """

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Players = "@builtin",
        rounds: int = 1000,
        recall: int = 1,
        **settings: Unpack[Settings],
    ) -> None:
        self._games = _start(opponents, max(num_envs, 0), dict(settings, rounds=rounds, recall=recall))
        self._is_running = False
        self.num_envs = num_envs
        self.single_observation_space = MultiDiscrete([4] * 2 * recall)
        self.single_action_space = Discrete(3)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Starts new episodes, in all environments or in those of `options["reset_mask"]`."""
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=_checked(seed))
            seeds = [None if seed is None else seed + lane for lane in range(self.num_envs)]
        mask = np.array((options or {}).get("reset_mask", [True] * self.num_envs), dtype=bool)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise InputError(f"a list of seeds and a reset_mask must each have {self.num_envs} entries")
        observations = self._games.reset([(int(lane), _checked(seeds[lane])) for lane in np.flatnonzero(mask)])
        self._is_running = True
        names = self._games.new_opponents()
        return observations, self._info("opponent", [names[lane] if mask[lane] else None for lane in range(len(mask))])

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Plays a round in each."""
        if not self._is_running:
            raise ResetNeeded("no episode is running; call reset() first")
        observations, rewards, terminated, truncated, forfeits, has_restarted = self._games.step(actions)
        info = self._info("opponent", self._games.new_opponents()) if has_restarted else {}
        if forfeits:
            reasons = {forfeit[0]: _describe(forfeit) for forfeit in forfeits}
            info |= self._info("forfeit", [reasons.get(lane) for lane in range(self.num_envs)])
        return observations, rewards, terminated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the opponents' processes."""
        if hasattr(self, "_games"):
            self._games.close()

    @staticmethod
    def _info(key: str, values: list[str | None]) -> Info:
        return {key: np.array(values, dtype=object), f"_{key}": np.array([value is not None for value in values])}
