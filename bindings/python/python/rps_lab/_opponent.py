"""Lets your own code play against any player, one move at a time."""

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

    `rounds` is the length of match that the player expects. Use an Opponent only on the thread that made it. If a bot
    fails, `Error` is raised.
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
        """The seed that was given, or the one that was chosen at random if none was."""

    def choose(self) -> Move:
        """Returns the player's move for the coming round. Calling this again before `observe` gives the same move."""
        return self._on_its_thread().choose()

    def observe(self, own: SupportsIndex, theirs: SupportsIndex) -> None:
        """Ends the round. `own` is the move played on the player's side, which may differ from the move it chose."""
        self._on_its_thread().observe(own, theirs)

    def _on_its_thread(self) -> _native.Opponent:
        if threading.get_ident() != self._thread:
            raise Error("an Opponent can be used only on the thread that made it")
        return self._native
