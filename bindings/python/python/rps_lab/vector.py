"""The vector version of `rps_lab.environment`. Unlike that module, this one needs Gymnasium 1.1 or later."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._errors import InputError
from ._players import Players, many
from .environment import Info, NativeGames, Observation, checked_seed, describe_forfeit

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import Settings


class RepeatedRPSVector(NativeGames, VectorEnv[Observation, Any, NDArray[Any]]):
    """Many environments, stepped together in Rust. Make it with `gymnasium.make_vec("rps_lab/RepeatedRPS-v0", ...)`.

    With the seed s, environment i plays the same episodes as a single environment with the seed s + i. When an episode
    has ended, the next step resets that environment and ignores its action.
    """

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Players = "@builtin",
        rounds: int = 1000,
        recall: int = 1,
        *,
        weights: Iterable[float] | None = None,
        render_mode: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        flags = dict(settings, rounds=rounds, recall=recall, weights=None if weights is None else list(weights))
        self._start(many(opponents), max(num_envs, 0), flags, render_mode)
        self._is_running = False
        self.num_envs = num_envs
        self.single_observation_space = MultiDiscrete([4] * 2 * recall)
        self.single_action_space = Discrete(3)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Starts new episodes, in all environments or in those of `options["reset_mask"]`.

        `options["opponent"]` chooses their opponent: one name for all, or a list with a name or None for each.
        """
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=checked_seed(seed))
            seeds = [None if seed is None else seed + lane for lane in range(self.num_envs)]
        mask = np.array((options or {}).get("reset_mask", [True] * self.num_envs), dtype=bool)
        chosen = (options or {}).get("opponent")
        chosen = [chosen] * self.num_envs if chosen is None or isinstance(chosen, str) else list(chosen)
        if not len(seeds) == len(chosen) == self.num_envs or mask.shape != (self.num_envs,):
            raise InputError(f"a list of seeds or opponents and a reset_mask must each have {self.num_envs} entries")
        observations = self._games.reset(
            [(int(lane), checked_seed(seeds[lane]), chosen[lane]) for lane in np.flatnonzero(mask)]
        )
        self._is_running = True
        names = self._games.new_opponents()
        return observations, self._info("opponent", [names[lane] if mask[lane] else None for lane in range(len(mask))])

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Plays a round in each environment."""
        if not self._is_running:
            raise ResetNeeded("no episode is running; call reset() first")
        observations, rewards, terminated, truncated, forfeits, has_restarted = self._games.step(actions)
        info = self._info("opponent", self._games.new_opponents()) if has_restarted else {}
        if forfeits:
            reasons = {forfeit[0]: describe_forfeit(forfeit) for forfeit in forfeits}
            info |= self._info("forfeit", [reasons.get(lane) for lane in range(self.num_envs)])
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        """With `render_mode="ansi"`, a line of text for each environment."""
        return tuple(self._games.render()) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the opponents' processes."""
        if hasattr(self, "_games"):
            self._games.close()

    @staticmethod
    def _info(key: str, values: list[str | None]) -> Info:
        return {key: np.array(values, dtype=object), f"_{key}": np.array([value is not None for value in values])}
