"""OpenSpiel's bots and agents as strategies."""

import sys
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from ._errors import InputError
from ._listener import warn
from ._moves import Move
from ._native import Dice
from ._strategy import Strategy


@dataclass(frozen=True)
class OpenSpielAgent:
    """A `pyspiel.Bot` or an `rl_agent`, with the game that it was made for.

    If the defaults suit your bot or agent, you can use it as a player without this wrapper. `recall` is the parameter
    of OpenSpiel's `repeated_game`. `player_id` is by default the agent's own `player_id` or `_player_id`, or else 0.
    """

    agent: Any
    recall: int = 1
    player_id: int | None = None
    is_evaluation: bool = True


def _is_instance(value: object, module: str, name: str) -> bool:
    """An `isinstance` that imports nothing, so that OpenSpiel need not be installed.

    If the module has not been imported, no object can be an instance of its class.
    """
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_from_openspiel(value: object) -> bool:
    is_agent = _is_instance(value, "open_spiel.python.rl_agent", "AbstractAgent")
    return is_agent or isinstance(value, OpenSpielAgent) or _is_instance(value, "pyspiel", "Bot")


def _seat_of(entry: OpenSpielAgent) -> int | None:
    ids = [entry.player_id, getattr(entry.agent, "player_id", None), getattr(entry.agent, "_player_id", None)]
    return next((known for known in ids if isinstance(known, int)), None)


def as_strategy(value: object, rounds: int) -> Strategy:
    entry = value if isinstance(value, OpenSpielAgent) else OpenSpielAgent(value)
    if entry is not value and _seat_of(entry) is None:
        warn(
            f"{type(value).__name__} does not tell its seat, so it plays as player 0. A bot that was made for "
            "player 1 will then play badly. Say which player it is with OpenSpielAgent(bot, player_id=...)"
        )
    return (BotStrategy if _is_instance(entry.agent, "pyspiel", "Bot") else AgentStrategy)(entry, rounds)


# The match that last restarted each agent, by the agent's id.
_USERS: "WeakValueDictionary[int, Adapter]" = WeakValueDictionary()


class Adapter(Strategy):
    def __init__(self, entry: OpenSpielAgent, rounds: int) -> None:
        self.entry, self.agent = entry, entry.agent
        self.game = f"repeated_game(stage_game=matrix_rps(),num_repetitions={rounds},recall={entry.recall})"
        self.seat = _seat_of(entry) or 0
        _USERS[id(self.agent)] = self
        if hasattr(self.agent, "restart"):
            self.agent.restart()

    def check_alone(self) -> None:
        if _USERS.get(id(self.agent)) is not self:
            name = type(self.agent).__name__
            raise InputError(f"one {name} cannot play two seats at once; pass a function that makes a new one")

    def actions(self, own: Move, theirs: Move) -> list[int]:
        return [int(theirs), int(own)] if self.seat else [int(own), int(theirs)]


class BotStrategy(Adapter):
    def __init__(self, entry: OpenSpielAgent, rounds: int) -> None:
        super().__init__(entry, rounds)
        self.state = sys.modules["pyspiel"].load_game(self.game).new_initial_state()

    def choose(self, dice: Dice) -> Any:
        self.check_alone()
        return self.agent.step(self.state)

    def observe(self, own: Move, theirs: Move) -> None:
        self.state.apply_actions(self.actions(own, theirs))


class AgentStrategy(Adapter):
    def __init__(self, entry: OpenSpielAgent, rounds: int) -> None:
        from open_spiel.python import rl_environment

        super().__init__(entry, rounds)
        self.environment = rl_environment.Environment(self.game, include_full_state=True)
        self.time_step = self.environment.reset()

    def choose(self, dice: Dice) -> Any:
        self.check_alone()
        return self.agent.step(self.time_step, is_evaluation=self.entry.is_evaluation).action

    def observe(self, own: Move, theirs: Move) -> None:
        self.time_step = self.environment.step(self.actions(own, theirs))
        # An agent that learns needs the last reward.
        if self.time_step.last() and not self.entry.is_evaluation:
            self.agent.step(self.time_step, is_evaluation=False)
