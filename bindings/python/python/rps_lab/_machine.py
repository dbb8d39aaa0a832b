"""Finite-state strategies as values."""

from __future__ import annotations

import os
from dataclasses import dataclass

from . import _native
from ._errors import InputError


@dataclass(frozen=True, eq=False)
class Machine:
    """A finite-state strategy. It can be used as a player, and it can be pickled.

    >>> Machine.from_toml('after.else = "up"') == Machine.of("cycle")
    True

    Two machines are equal if no opponent can tell them apart without noise, whatever their names and texts.
    """

    _toml: str
    name: str = "machine"

    def __post_init__(self) -> None:
        _native.play_alike(self._toml, self._toml)  # raises InputError at a mistake in the text

    @classmethod
    def from_toml(cls, text: str, name: str = "machine") -> Machine:
        """Makes a machine from the text of a strategy file."""
        return cls(text, name)

    @classmethod
    def of(cls, player: str | os.PathLike[str]) -> Machine:
        """Makes a machine from a finite-state player, such as "cycle" or the path of a strategy file."""
        return cls(*_native.machine_of(os.fsdecode(player)))

    @classmethod
    def from_result(cls, result: object, name: str = "machine") -> Machine:
        """Makes a machine from the pattern that `explain` found, or from the best strategy that `improve` found.

        `result` may also be one of the `edits` of a result of `improve`, or its `best`.
        """
        for holder in (result, getattr(result, "machine", None), getattr(result, "best", None)):
            if isinstance(text := getattr(holder, "strategy", None), str):
                return cls(text, name)
        raise InputError(f"a {type(result).__name__} holds no single strategy; give a result of `improve` or `explain`")

    def to_toml(self) -> str:
        """The text of its strategy file."""
        return self._toml

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Machine) and _native.play_alike(self._toml, other._toml)

    def __hash__(self) -> int:
        # Equal machines can have completely different texts, so the hash cannot depend on the text.
        return hash(Machine)

    def __repr__(self) -> str:
        return f"Machine.from_toml({self._toml!r}, name={self.name!r})"
