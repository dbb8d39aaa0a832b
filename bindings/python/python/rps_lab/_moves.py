"""The three moves."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING

from ._errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Move(IntEnum):
    """0 is rock, 1 is paper and 2 is scissors. Plain and numpy integers are accepted wherever a Move is."""

    ROCK = 0
    PAPER = 1
    SCISSORS = 2

    def up(self) -> Move:
        """The move that beats this one."""
        return _ALL[self - 2]

    def down(self) -> Move:
        """The move that this one beats."""
        return _ALL[self - 1]

    def against(self, other: int) -> int:
        """1 if this beats `other`, 0 for a tie and -1 for a loss."""
        return (self - Move(other) + 1) % 3 - 1


_ALL = tuple(Move)


def as_integers(actions: ArrayLike, source: str) -> NDArray[np.int64]:
    import numpy as np

    array = np.asarray(actions)
    if array.dtype.kind not in "iu" or array.ndim != 1:
        raise InputError(f"{source} {array.dtype} of shape {array.shape}, where one integer for each match is needed")
    return array.astype(np.int64)
