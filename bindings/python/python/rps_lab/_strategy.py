"""The two ways to write a player in Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, SupportsIndex

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._moves import Move
    from ._native import Dice


class Strategy(ABC):
    """A player of one match. Enter the class, or a function that makes one, and each match gets a fresh one.

    An instance is copied for each match. Results call it by its class's name, or by its `name` if it has one.
    """

    @abstractmethod
    def choose(self, dice: Dice) -> SupportsIndex:
        """The move for the coming round. Take all chance from `dice`, and a seed replays the match."""

    def observe(self, own: Move, theirs: Move) -> None:  # noqa: B027
        """Is shown each round once it has been played."""


@dataclass(frozen=True)
class Policy:
    """A player of many matches at once, such as a network. It is asked once a round for them all.

    `act` gets an integer array with a row for each match, and returns a move for each row. A row is the
    environment's observation: own and their move in each of the last `recall` rounds, newest first, with 3
    before the start. Rows come and go between calls, so `act` should keep nothing about them.
    """

    act: Callable[[NDArray[np.int64]], ArrayLike]
    recall: int = 1
    name: str = "policy"
