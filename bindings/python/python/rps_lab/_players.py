"""Converts any player to a type that the Rust module takes: a string, a `Machine`, a `Policy` or a `Builder`."""

import copy
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from . import _openspiel
from ._errors import InputError
from ._listener import warn
from ._machine import Machine
from ._strategy import Policy, Strategy


class Stepper(Protocol):
    """A `pyspiel.Bot` or an `rl_agent`."""

    @property
    def step(self) -> Callable[..., object]: ...


Path: TypeAlias = str | os.PathLike[str]
Object: TypeAlias = Strategy | _openspiel.OpenSpielAgent | Stepper
Player: TypeAlias = Path | Machine | Policy | Object | Callable[[], Object]
Players: TypeAlias = Player | Iterable[Player] | Mapping[str, Player]


@dataclass(frozen=True)
class Builder:
    name: str
    build: Callable[[int], Strategy]
    """Makes the strategy for one match, given the number of rounds."""
    plays_many: bool
    """Whether it can play several matches at once. False if `build` may return the same object each time."""


Given: TypeAlias = str | Machine | Policy | Builder


def one(player: object) -> Given:
    if isinstance(player, str | os.PathLike):
        return os.fsdecode(player)
    if isinstance(player, Machine):
        return replace(player, name=str(player.name))
    if isinstance(player, Policy):
        if not (callable(player.act) and isinstance(player.recall, int) and player.recall > 0):
            raise InputError("a Policy needs a function, and a `recall` of 1 or more")
        return replace(player, name=str(player.name))
    name = _name_of(player)
    if isinstance(player, Strategy):
        return Builder(name, lambda _: copy.deepcopy(player), plays_many=True)
    if _openspiel.is_from_openspiel(player):
        return Builder(name, lambda rounds: _openspiel.as_strategy(player, rounds), plays_many=False)
    if not callable(player):
        raise TypeError(
            f"{player!r} is no player; give a name, a path, a Machine, a Strategy, a Policy or a pyspiel.Bot"
        )
    _check_takes_nothing(player, name)
    return Builder(name, _fresh_from(player, name), plays_many=isinstance(player, type))


def many(players: object) -> list[Given]:
    if isinstance(players, Mapping):
        return [_named(one(player), str(name)) for name, player in players.items()]
    if isinstance(players, Iterable) and not isinstance(players, str):
        return [one(player) for player in players]
    return [one(players)]


def _named(player: Given, name: str) -> Given:
    if not isinstance(player, str):
        return replace(player, name=name)
    if "=" in name:
        raise InputError(f"the name {name!r} cannot hold `=`")
    return f"{name}={player}"


def _name_of(player: object) -> str:
    # Name a wrapped OpenSpiel agent or a functools.partial after the object inside it.
    inner = player.agent if isinstance(player, _openspiel.OpenSpielAgent) else getattr(player, "func", player)
    names = [getattr(inner, "name", None), getattr(inner, "__name__", None), type(inner).__name__]
    return next(name for name in names if isinstance(name, str)).strip("<>")


def _check_takes_nothing(factory: Callable[..., object], name: str) -> None:
    try:
        inspect.signature(factory).bind()
    except TypeError:
        raise TypeError(
            f"{name} needs arguments, but is called with none to make a Strategy for each match. Supply them with "
            "functools.partial. If it is a function of observations, wrap it in rps_lab.Policy. If it is a Kaggle "
            "agent, put it in a file and give the file's path"
        ) from None
    except ValueError:  # a native class has no signature
        pass


def _fresh_from(factory: Callable[[], object], name: str) -> Callable[[int], Strategy]:
    last: object = None

    def build(rounds: int) -> Strategy:
        nonlocal last
        earlier, last = last, factory()
        if _openspiel.is_from_openspiel(last):
            return _openspiel.as_strategy(last, rounds)
        if not isinstance(last, Strategy):
            raise TypeError(f"{name}() gave {last!r}, not an rps_lab.Strategy or an OpenSpiel bot")
        if last is earlier:
            warn(f"{name}() gave the same Strategy twice, so what it learns in one match carries into the next")
        return last

    return build
