"""Repeated rock-paper-scissors for Gymnasium, against a pool of opponents.

An episode is one match, against an opponent drawn at random from the pool. The observation is the agent's move and the
opponent's move in each of the last `recall` rounds, newest first. The value 3 stands for a round before the start of
the match. The reward is 1, 0 or -1. The last round terminates the episode. If the opponent fails, the episode is
truncated, and `info["forfeit"]` says why. After a reset, `info["opponent"]` names the opponent.
"""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from . import _native
from ._errors import InputError
from ._listener import warn
from ._players import Given, Players, many

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import Settings

Observation = NDArray[np.int64]
Info = dict[str, Any]


class NativeGames:
    """The base of the single and the vector environment. It holds the Rust environment, and copies and pickles it."""

    render_mode: str | None

    def _start(self, opponents: list[Given], lanes: int, flags: dict[str, object], render_mode: str | None) -> None:
        self.render_mode, self._arguments = checked_render_mode(render_mode), (opponents, lanes, flags)
        self._connect()
        if left_out := self._games.left_out():
            warn("left out of the pool: " + "; ".join(f"{name} ({reason})" for name, reason in left_out))

    def _connect(self) -> None:
        self._games = _native.Environment(*self._arguments)
        # Python may exit without destroying this object, and then the bots' temporary folders would be left behind.
        weakref.finalize(self, self._games.close)

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self), _games=self._games.snapshot())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update((name, value) for name, value in state.items() if name != "_games")
        self._connect()
        self._games.restore(state["_games"])


def checked_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise InputError(f'`render_mode` must be "ansi" or None, not {render_mode!r}')
    return render_mode


def checked_seed(seed: int | None) -> int | None:
    if seed is not None and not 0 <= operator.index(seed) < 2**64:
        raise InputError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return seed


def describe_forfeit(forfeit: tuple[int, str, int, str, str]) -> str:
    _, player, round_number, cause, detail = forfeit
    return f"{player}, round {round_number}: {cause}: {detail}"


class RepeatedRPS(NativeGames, gymnasium.Env[Observation, Any]):
    """One environment. `gymnasium.make("rps_lab/RepeatedRPS-v0", ...)` makes it.

    `weights` say how often each opponent is drawn. A group such as "@classic" shares its weight evenly.
    """

    metadata: Info = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self,
        opponents: Players = "@builtin",
        rounds: int = 1000,
        recall: int = 1,
        *,
        weights: Iterable[float] | None = None,
        render_mode: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        flags = dict(settings, rounds=rounds, recall=recall, weights=None if weights is None else list(weights))
        self._start(many(opponents), 1, flags, render_mode)
        self._is_running = False
        self.observation_space = MultiDiscrete([4] * 2 * recall)
        self.action_space = Discrete(3)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Starts the first episode of `seed`, or the next episode if no seed is given.

        `options["opponent"]` chooses the episode's opponent by name.
        """
        super().reset(seed=checked_seed(seed))
        if set(options or {}) - {"opponent"}:
            warn('the only option that reset takes is "opponent"')
        observation = self._games.reset([(0, seed, (options or {}).get("opponent"))])[0]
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

    def render(self) -> Any:
        """With `render_mode="ansi"`, a line of text with the last round and the score."""
        return self._games.render()[0] if self.render_mode else None

    def close(self) -> None:
        """Ends the opponents' processes."""
        self._games.close()
