"""A Kaggle agent: beats whatever has most often followed the opponent's last move."""

from __future__ import annotations

from typing import Any

followers = [[0, 0, 0] for _ in range(3)]
past: list[int] = []


def agent(observation: Any, configuration: Any) -> int:
    if observation.step == 0:
        return 0
    last = observation.lastOpponentAction
    if past:
        followers[past[-1]][last] += 1
    past.append(last)
    counts = followers[last]
    return (counts.index(max(counts)) + 1) % 3
