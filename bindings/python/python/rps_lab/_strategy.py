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
    """A player for one match. Pass the class, or a function that makes an instance, to get a new one for each match.

    If you pass an instance, each match gets a deep copy of it. Results show the player under its `name` attribute, or
    under the name of its class if it has none.
    """

    @abstractmethod
    def choose(self, dice: Dice) -> SupportsIndex:
        """Returns the move for the coming round.

        Take all randomness from the random number generator `dice`, so that the same seed replays the match.
        """

    def observe(self, own: Move, theirs: Move) -> None:  # noqa: B027
        """Called after each round, with the two moves that were played."""


@dataclass(frozen=True)
class Policy:
    """A player of many matches at once, such as a neural network. One call chooses a move for all of the matches.

    `act` gets an integer array with a row for each match, and returns a move for each row. A row is the same as an
    observation of the Gymnasium environment: the player's move and the opponent's move in each of the last `recall`
    rounds, newest first. The value 3 stands for a round before the start of the match. A row may belong to a different
    match in the next call, so `act` should not keep any state about rows.
    """

    act: Callable[[NDArray[np.int64]], ArrayLike]
    recall: int = 1
    name: str = "policy"
