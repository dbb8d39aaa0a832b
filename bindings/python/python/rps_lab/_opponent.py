"""Any player, a move at a time, inside your own code."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, SupportsIndex

from . import _native
from ._errors import Error
from ._players import Player, one

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._moves import Move
    from ._settings import Limits


class Opponent:
    """One match of `player`. Call `choose` for its move, and then `observe` with the round as it was played.

    >>> opponent = Opponent("copy:open=P")
    >>> opponent.observe(opponent.choose(), 2)
    >>> opponent.choose().name
    'SCISSORS'

    `rounds` is the length that it expects. Use it only on the thread that made it. If a bot fails, that is an `Error`.
    """

    def __init__(
        self,
        player: Player = "champion",
        *,
        seed: int | None = None,
        rounds: int | None = None,
        **limits: Unpack[Limits],
    ) -> None:
        self._native = _native.Opponent(one(player), dict(limits, seed=seed, rounds=rounds))
        self._thread = threading.get_ident()
        self.seed = self._native.seed()
        """The seed, given or drawn."""

    def choose(self) -> Move:
        """Its move for the coming round. Asking again before `observe` gives the same move."""
        return self._on_its_thread().choose()

    def observe(self, own: SupportsIndex, theirs: SupportsIndex) -> None:
        """Ends the round. `own` is the move on its side, which need not be the one that it chose."""
        self._on_its_thread().observe(own, theirs)

    def _on_its_thread(self) -> _native.Opponent:
        if threading.get_ident() != self._thread:
            raise Error("an Opponent can be used only on the thread that made it")
        return self._native
