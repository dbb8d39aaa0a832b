"""The native vector environment, with Stable-Baselines3's interface. `rps_lab.sb3_vec_env` makes it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from .environment import Info, Observation
from .vector import RepeatedRPSVector


class SB3VecEnv(VecEnv):
    """Unlike Gymnasium's vector environment, this starts the next episode in the same step that ends the last.

    That step's info has `terminal_observation`, and `episode`, from which Stable-Baselines3 logs the mean return.
    """

    def __init__(self, envs: RepeatedRPSVector) -> None:
        self.envs = envs
        self._returns = np.zeros(envs.num_envs)
        self._lengths = np.zeros(envs.num_envs, dtype=np.int64)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Observation:
        options = {"opponent": [given.get("opponent") for given in self._options]}
        observations = self._restart(np.ones(self.num_envs, dtype=bool), list(self._seeds), options)
        self._reset_seeds()
        self._reset_options()
        return observations

    def _restart(self, mask: NDArray[np.bool_], seeds: list[int | None] | None, options: Info) -> Observation:
        observations, info = self.envs.reset(seed=seeds, options=dict(options, reset_mask=mask))
        self._returns[mask], self._lengths[mask] = 0, 0
        for lane in np.flatnonzero(mask):
            self.reset_infos[lane] = {"opponent": info["opponent"][lane]}
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        observations, rewards, terminated, truncated, info = self.envs.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        if ended.any():
            for lane in np.flatnonzero(ended):
                infos[lane]["terminal_observation"] = observations[lane]
                infos[lane]["TimeLimit.truncated"] = bool(truncated[lane])
                infos[lane]["episode"] = {"r": float(self._returns[lane]), "l": int(self._lengths[lane])}
                if truncated[lane]:
                    infos[lane]["forfeit"] = info["forfeit"][lane]
            observations = self._restart(ended, None, {})
        return observations, rewards.astype(np.float32), ended, infos

    def render(self, mode: str | None = None) -> Any:
        """With `render_mode="ansi"`, a line of text for each environment."""
        return self.envs.render()

    def close(self) -> None:
        self.envs.close()

    # The environments are not separate objects, so these methods use the vector environment for every index.
    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        result = getattr(self.envs, method_name)(*method_args, **method_kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
