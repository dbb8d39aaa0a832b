"""Each bot format as its home runner plays it. Moves are 0, 1 and 2; `theirs` is None at first."""

import numbers
import os
import sys
import types

from .imports import SCORES, read_source

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

    Note = Callable[[str], None]

LETTERS = "RPS"
COMPILED = {}  # type: dict[str, types.CodeType]


class IllegalMove(Exception):
    pass


def compiled(path):
    # type: (str) -> types.CodeType
    if path not in COMPILED:
        COMPILED[path] = compile(read_source(path), path, "exec", dont_inherit=True)
    return COMPILED[path]


def precompile(path):
    # type: (str) -> None
    """In the warm host, so that no match pays for it."""
    try:
        compiled(path)
    except Exception:  # each match meets the same error, and reports it
        return


def shown(value):
    # type: (object) -> str
    """Without memory addresses, since reports must replay byte for byte."""
    text = repr(value)
    return "a " + type(value).__name__ if " at 0x" in text else text[:60]


def from_letter(value, verb):
    # type: (object, str) -> int
    if isinstance(value, (str, type(b"".decode()))) and value in ("R", "P", "S"):
        return LETTERS.index(value)
    raise IllegalMove('%s %s; a move is "R", "P" or "S"' % (verb, shown(value)))


class Record(dict):  # type: ignore[type-arg]
    """Kaggle's observation and configuration. Each is its own `__dict__`, so keys are attributes too."""


class Kaggle(object):
    def __init__(self, path, rounds, note):
        # type: (str, int, Note) -> None
        sys.path.append(os.path.dirname(path))
        namespace = {}  # type: dict[str, Any]
        exec(compiled(path), namespace)
        callables = [(name, value) for name, value in namespace.items() if callable(value)]
        if not callables:
            raise TypeError("the file defines no function to be the agent")
        self.agent = callables[-1][1]
        self.arity = getattr(getattr(self.agent, "__code__", None), "co_argcount", 2)
        self.note, self.has_noted_numpy = note, False
        self.note_displaced_agent(callables, namespace)
        self.state = {"remainingOverageTime": 60, "step": 0, "reward": 0}
        self.own = 0
        self.lent_configuration = Record()
        self.configuration = {
            "episodeSteps": rounds + 1,
            "actTimeout": 1,
            "runTimeout": 1200,
            "signs": 3,
            "tieRewardThreshold": 20,
            "agentTimeout": 60,
            "__raw_path__": path,
        }

    def note_displaced_agent(self, callables, namespace):
        # type: (list[tuple[str, Any]], dict[str, Any]) -> None
        def takes_observation(value):
            # type: (Any) -> bool
            code = getattr(value, "__code__", None)
            return bool(code and code.co_argcount and code.co_varnames[0].strip("_").startswith("obs"))

        def is_defined_here(value):
            # type: (Any) -> bool
            return getattr(value, "__globals__", None) is namespace

        last_name, last = callables[-1]
        is_object = not isinstance(last, (type, types.FunctionType, types.BuiltinFunctionType, types.MethodType))
        if takes_observation(last) or "agent" in last_name.lower() and not isinstance(last, type) or is_object:
            return
        for name, value in reversed(callables[:-1]):
            if is_defined_here(value) and (takes_observation(value) or "agent" in name.lower()):
                self.note(
                    "Kaggle plays the last callable in the file, which is `%s`, not `%s`. "
                    "Move `%s` to the end of the file, below every helper and import." % (last_name, name, name)
                )
                return

    def choose(self, theirs):
        # type: (int | None) -> int
        # Written out flat: for a simple agent, calls made here would cost more than its move.
        state = self.state
        if theirs is not None:
            state["step"] += 1
            state["reward"] += SCORES[self.own - theirs]
            state["lastOpponentAction"] = theirs
        observation = Record(state)
        observation.__dict__ = observation
        if self.arity >= 2:
            if self.lent_configuration != self.configuration:
                self.lent_configuration = lent = Record(self.configuration)
                lent.__dict__ = lent
            action = self.agent(observation, self.lent_configuration)
        else:
            action = self.agent(*[observation][: self.arity])
        self.own = action if type(action) is int and 0 <= action <= 2 else self.unusual(action)
        return self.own

    def unusual(self, action):
        # type: (Any) -> int
        if action is None:
            return 0
        if isinstance(action, bool) or not isinstance(action, numbers.Integral) or int(action) not in (0, 1, 2):
            raise IllegalMove("returned %s; a move is the integer 0, 1 or 2" % shown(action))
        if not isinstance(action, int) and not self.has_noted_numpy:
            self.has_noted_numpy = True
            self.note("It returns a numpy integer, for which Kaggle forfeits the match. Return int(move).")
        return int(action)


class RpsContest(object):
    def __init__(self, path, rounds, note):
        # type: (str, int, Note) -> None
        sys.path.append(os.path.dirname(path))
        self.code = compiled(path)
        self.namespace = {}  # type: dict[str, Any]

    def choose(self, theirs):
        # type: (int | None) -> int
        self.namespace["input"] = "" if theirs is None else LETTERS[theirs]
        eval(self.code, self.namespace)
        if "output" not in self.namespace:
            raise IllegalMove('did not set `output`; set it to "R", "P" or "S"')
        return from_letter(self.namespace["output"], "set `output` to")


class FreeCodeCamp(object):
    def __init__(self, path, rounds, note):
        # type: (str, int, Note) -> None
        sys.path.insert(0, os.path.dirname(path))
        module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
        # In the private directory, so that files kept "beside the script" are private too.
        module.__file__ = os.path.abspath(os.path.basename(path))
        sys.modules.setdefault(module.__name__, module)
        exec(compiled(path), module.__dict__)
        if not callable(module.__dict__.get("player")):
            raise TypeError("the file defines no function `player`")
        self.player = module.__dict__["player"]

    def choose(self, theirs):
        # type: (int | None) -> int
        return from_letter(self.player("" if theirs is None else LETTERS[theirs]), "returned")


KINDS = {
    "kaggle": Kaggle,
    "rpscontest": RpsContest,
    "fcc": FreeCodeCamp,
}  # type: dict[str, Any]
