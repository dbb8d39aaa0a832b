"""The environments for other training libraries. Each imports its library only when it is called."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._players import Players

if TYPE_CHECKING:
    from .parallel import ParallelRPS
    from .sb3 import SB3VecEnv


def parallel_env(rounds: int = 1000, recall: int = 1, render_mode: str | None = None) -> ParallelRPS:
    """Two agents, "player_0" and "player_1", in PettingZoo's parallel API."""
    _require("pettingzoo")
    from .parallel import ParallelRPS

    return ParallelRPS(rounds, recall, render_mode)


def sb3_vec_env(
    num_envs: int = 1, opponents: Players = "@builtin", *, seed: int | None = None, **keywords: Any
) -> SB3VecEnv:
    """The native vector environment for Stable-Baselines3. `keywords` are those of `gymnasium.make_vec`."""
    _require("stable_baselines3")
    from .sb3 import SB3VecEnv
    from .vector import RepeatedRPSVector

    envs = SB3VecEnv(RepeatedRPSVector(num_envs, opponents, **keywords))
    if seed is not None:
        envs.seed(seed)
    return envs


def _require(module: str) -> None:
    if find_spec(module) is None:
        raise Error(f"this needs another package; install it with `pip install {module.replace('_', '-')}`")
