"""Two agents against each other, in PettingZoo's parallel API. `rps_lab.parallel_env` makes it."""

from __future__ import annotations

import operator

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiDiscrete
from pettingzoo import ParallelEnv

from ._errors import InputError
from ._moves import Move
from .environment import Info, Observation, checked_render_mode

FIRST, SECOND = "player_0", "player_1"
BEFORE_THE_START = 3
MOST_RECALL = 1000
# By the first agent's move, and then the second's.
REWARDS = {int(own): {int(theirs): float(own.against(theirs)) for theirs in Move} for own in Move}


class ParallelRPS(ParallelEnv):  # type: ignore[misc]
    """Observations and rewards are as in `rps_lab.environment`. Nothing is random, so a seed has no effect.

    This class is plain Python, because playing a round costs less than a call into Rust.
    """

    metadata: Info = {"name": "repeated_rps_v0", "render_modes": ["ansi"], "is_parallelizable": True}

    def __init__(self, rounds: int = 1000, recall: int = 1, render_mode: str | None = None) -> None:
        if operator.index(rounds) < 1 or not 1 <= operator.index(recall) <= MOST_RECALL:
            raise InputError(f"`rounds` must be 1 or more, and `recall` from 1 to {MOST_RECALL:,}")
        self.rounds, self.recall, self.render_mode = rounds, recall, checked_render_mode(render_mode)
        self.possible_agents = [FIRST, SECOND]
        self.observation_spaces = {agent: MultiDiscrete([4] * 2 * recall) for agent in self.possible_agents}
        self.action_spaces: dict[str, Discrete[np.int64]] = {agent: Discrete(3) for agent in self.possible_agents}
        self.reset()
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> MultiDiscrete:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, Observation], Info]:
        """Starts a match."""
        self.agents, self._played, self._score = [FIRST, SECOND], 0, 0.0
        self._first_sees = self._second_sees = [BEFORE_THE_START] * 2 * self.recall
        return {agent: np.array(self._first_sees, np.int64) for agent in self.agents}, {FIRST: {}, SECOND: {}}

    def step(self, actions: Info) -> tuple[dict[str, Observation], dict[str, float], Info, Info, Info]:
        """Plays a round: 0 is rock, 1 paper and 2 scissors. The last round terminates both agents."""
        if not self.agents:
            raise ResetNeeded("no match is running; call reset() first")
        try:
            first, second = operator.index(actions[FIRST]), operator.index(actions[SECOND])
            reward = REWARDS[first][second]
        except (KeyError, TypeError):
            raise InputError(f"step needs 0, 1 or 2 for each of {FIRST} and {SECOND}, not {actions!r}") from None
        self._first_sees = [first, second, *self._first_sees[:-2]]
        self._second_sees = [second, first, *self._second_sees[:-2]]
        self._played += 1
        self._score += reward
        if is_over := self._played == self.rounds:
            self.agents = []
        return (
            {FIRST: np.array(self._first_sees, np.int64), SECOND: np.array(self._second_sees, np.int64)},
            {FIRST: reward, SECOND: 0.0 - reward},
            {FIRST: is_over, SECOND: is_over},
            {FIRST: False, SECOND: False},
            {FIRST: {}, SECOND: {}},
        )

    def render(self) -> str | None:
        """With `render_mode="ansi"`, a line of text with the last round and the score."""
        if not self.render_mode:
            return None
        thrown = [Move(index).name.lower() for index in self._first_sees[:2] if self._played]
        last = f": {FIRST}'s {thrown[0]} met {SECOND}'s {thrown[1]}" if thrown else ""
        return f"Round {self._played:,} of {self.rounds:,}{last}. {FIRST}'s score is {self._score:+.0f}."
