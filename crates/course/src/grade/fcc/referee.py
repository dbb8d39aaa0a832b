"""One run of freeCodeCamp's test: a bot meets each opponent in turn, in one process. The other side is run.rs.

The orders come as JSON on stdin, and each finding leaves as a line of JSON.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import time
import traceback
import types
from typing import Any, Callable, NoReturn

Player = Callable[[Any], Any]

WINNING_PAIRS = (("P", "R"), ("R", "S"), ("S", "P"))
LONGEST_TEXT = 300


class Referee:
    def __init__(self, orders: dict[str, Any]) -> None:
        self.orders = orders
        self.findings = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        # rps starts this process in a private copy of the bot's folder.
        self.folder = os.getcwd()
        self.game: dict[str, Any] | None = None
        self.overrun = ""

    def tell(self, kind: str, finding: object) -> None:
        os.write(self.findings, (json.dumps({kind: finding}) + "\n").encode())

    def give_up(self, problem: str) -> NoReturn:
        self.tell("problem", problem)
        os._exit(0)

    def load(self, file: dict[str, Any], name: str) -> dict[str, Any]:
        """Imports one of the two files as the module `name`."""
        shown = os.path.basename(file["path"])
        module = types.ModuleType(name)
        module.__file__ = os.path.join(self.folder, shown)
        sys.modules.setdefault(name, module)
        try:
            exec(self.compiled(file, module.__file__), vars(module))
        except BaseException as error:
            self.give_up(f"{shown} cannot be imported: {self.described(error)}")
        return vars(module)

    def compiled(self, file: dict[str, Any], place: str) -> types.CodeType:
        with open(file["path"], "rb") as saved:
            source = saved.read()
        try:
            return compile(source, place, "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            # The real test stops here. If the encoding is the only mistake, the learner is told and graded.
            code = compile(file["decoded"], place, "exec", dont_inherit=True)
        self.tell("note", f"Save {os.path.basename(place)} as UTF-8 first: Python cannot import it as it is.")
        return code

    def functions(self, namespace: dict[str, Any], wanted: list[str], remedy: str) -> list[Player]:
        missing = [f"`{name}`" for name in wanted if not callable(namespace.get(name))]
        if missing:
            own = [name for name, value in namespace.items() if getattr(value, "__globals__", None) is namespace]
            file, has = os.path.basename(namespace["__file__"]), ", ".join(own)[:LONGEST_TEXT] or "none"
            self.give_up(f"{file} has no function {' or '.join(missing)} (it has {has}); {remedy}")
        return [namespace[name] for name in wanted]

    def line_among(self, frames: traceback.StackSummary) -> str:
        """The innermost line of the project's own code."""
        own = [frame for frame in frames if frame.filename.startswith(self.folder)]
        return f" ({os.path.relpath(own[-1].filename, self.folder)}, line {own[-1].lineno})" if own else ""

    def described(self, error: BaseException) -> str:
        text = traceback.format_exception_only(type(error), error)[-1].strip()
        place = self.line_among(traceback.extract_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            place = f" ({os.path.basename(error.filename)}, line {error.lineno})"
        elif isinstance(error, ModuleNotFoundError):
            place += f"; install it for {sys.executable}"
        elif isinstance(error, EOFError):
            place += "; the test types nothing for input()"
        return text.replace(self.folder + os.sep, "")[:LONGEST_TEXT] + place

    def allow(self, seconds: float, overrun: str) -> None:
        self.overrun = overrun
        signal.setitimer(signal.ITIMER_REAL, max(seconds, 1e-6))

    def on_alarm(self, _: int, frame: types.FrameType | None) -> None:
        """It ends the run, since the real test would never go on. A bot could catch an exception."""
        overrun = self.overrun + self.line_among(traceback.extract_stack(frame))
        if self.game is None:
            self.give_up(f"importing it {overrun}")
        self.tell("game", {**self.game, "problem": f"{self.game['turn']} {overrun}", "timed_out": True})
        os._exit(0)

    def play(self, player: Player, opponent: Player, name: str, is_first: bool) -> None:
        """As in the real test, whatever a player returns is passed on, and an exception ends only this game."""
        game: dict[str, Any] = {"wins": 0, "losses": 0, "ties": 0, "invalid": 0}
        self.game = game
        move_time, match_time = self.orders["move_time"], self.orders["match_time"]
        slow_move = f"made no move within {move_time:g}s (--move-time)"
        slow_game = f"used up the {match_time:g}s for the game (--match-time)"
        own: Any = ""
        theirs: Any = ""
        deadline = time.monotonic() + match_time
        try:
            for number in range(1, self.orders["rounds"] + 1):
                is_start = is_first and number == 1
                if not is_start:
                    left = deadline - time.monotonic()
                    self.allow(min(left, move_time), slow_game if left < move_time else slow_move)
                game["turn"] = f"in round {number}, your player"
                previous, own = own, player(theirs)
                if is_start:
                    deadline = time.monotonic() + match_time
                game["turn"] = f"in round {number}, {name}"
                theirs = opponent(previous)
                game["turn"] = f"in round {number}, comparing the moves"
                outcome = outcome_of(own, theirs)
                game[outcome] += 1
                if outcome == "invalid" and "first_invalid" not in game:
                    who, move = (name, theirs) if own in ("R", "P", "S") else ("your player", own)
                    game["first_invalid"] = f"in round {number}, {who} returned {shown(move)}"
        except BaseException as error:
            game["problem"] = f"{game['turn']} raised {self.described(error)}"
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.tell("game", game)

    def run(self) -> None:
        orders = self.orders
        seeding = module_of("seeding", orders["seeding"])
        sys.path.insert(0, self.folder)
        seeding.take_over()
        seeding.seed_everything(orders["seed"])
        signal.signal(signal.SIGALRM, self.on_alarm)
        self.allow(orders["start_time"], f"took over {orders['start_time']:g}s to start (--start-time)")
        game_file = self.load(orders["game"], "RPS_game")
        opponents = self.functions(game_file, orders["opponents"], "get the project's own file again")
        bot_file = self.load(orders["bot"], os.path.splitext(os.path.basename(orders["bot"]["path"]))[0])
        (player,) = self.functions(bot_file, ["player"], "the test calls player(prev_play)")
        for index, name in enumerate(orders["opponents"]):
            self.play(player, opponents[index], name, is_first=index == 0)


def module_of(name: str, source: str) -> Any:
    """A part of the Python host, which the bot cannot import by mistake."""
    module = types.ModuleType(name)
    module.__file__ = name
    exec(compile(source, name, "exec", dont_inherit=True), vars(module))
    return module


def outcome_of(own: Any, theirs: Any) -> str:
    if own == theirs:
        return "ties"
    if (own, theirs) in WINNING_PAIRS:
        return "wins"
    return "losses" if (theirs, own) in WINNING_PAIRS else "invalid"


def shown(value: object) -> str:
    """Without memory addresses, since reports must replay byte for byte."""
    text = repr(value)
    return "a " + type(value).__name__ if " at 0x" in text else text[:60]


if __name__ == "__main__":
    Referee(json.loads(sys.stdin.buffer.read())).run()
    os._exit(0)  # without waiting for the bot's threads
