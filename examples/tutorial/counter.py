"""A Kaggle agent that counts what followed each round, and beats the likeliest move."""

from typing import Any

DECAY = 1.0  # what is left of a count each time that its situation comes up again

counts = [[0.0] * 3 for _ in range(9)]
situation = own = 0


def agent(observation: Any, configuration: Any) -> int:
    global situation, own
    if observation.step > 0:
        theirs = observation.lastOpponentAction
        counts[situation] = [count * DECAY + (move == theirs) for move, count in enumerate(counts[situation])]
        situation = 3 * own + theirs
    own = (counts[situation].index(max(counts[situation])) + 1) % 3
    return own
