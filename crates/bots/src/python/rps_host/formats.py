"""Runs each bot format as its own platform does. Moves are 0, 1 and 2, and `theirs` is None in the first round."""

import numbers
import os
import sys
import types
from time import time

from . import portable, script
from .imports import SCORES, Imports, files_of, is_installed
from .source import Source

MYPY = False
if MYPY:
    from typing import Any, Callable, Sequence  # noqa: F401

    Note = Callable[[str], None]

LETTERS = "RPS"


class IllegalMove(Exception):
    pass


class Bot(object):
    """What the host process prepares once and reuses for every match."""

    def __init__(self, kind, path, decoded_path):
        # type: (str, str, str) -> None
        """`kind` is a key of `KINDS`, then perhaps a colon and the name of the function that plays."""
        self.kind, _, self.function = kind.partition(":")
        self.path, self.folder = path, os.path.dirname(path)
        self.source = Source(path, decoded_path)
        self.imports = Imports(self.source, is_folder_first=self.kind in ("fcc", "exercise", "udacity"))
        self.python_2_feature = None  # type: str | None
        self.real_folder = os.path.realpath(self.folder)
        self.roots = self.imports.roots
        self.real_roots = [os.path.realpath(root) for root in self.roots]
        # Only PYTHONPATH can have put the bot's folders there.
        own = [os.path.realpath(folder) for folder in self.imports.own_folders]
        entries = [(entry, os.path.realpath(entry)) for entry in sys.path] if os.environ.get("PYTHONPATH") else []
        self.own_in_search_path = [(entry, real) for entry, real in entries if real in own]

    def override(self, settings):
        # type: (Sequence[str]) -> None
        """Sets the file's constants, which completes its code."""
        if settings:
            self.source.override(settings)
        if self.kind == "rpscontest" and sys.version_info[0] > 2:
            self.python_2_feature = portable.first_doubt(self.source)

    def move_to(self, folder, top):
        # type: (str, str) -> None
        """Makes every path by which the bot can find itself lead to its private copy, which is in `folder`.

        `top` stands in for `/`.
        """
        if self.own_in_search_path:
            copies = {
                entry: folder if real == self.real_folder else top + real for entry, real in self.own_in_search_path
            }
            sys.path[:] = [copies.get(entry, entry) for entry in sys.path]
        self.path, self.folder = folder + self.path[self.path.rindex(os.sep) :], folder
        # Where rps cannot copy on demand, the folders above the bot's package have no copies.
        self.roots = [top + root for root in self.real_roots] + self.roots
        sys.argv[0] = self.path
        self.source.move_to(self.path)

    def extend_search_path(self):
        # type: () -> None
        """Lets the bot import its own modules."""
        own = [self.folder] + self.roots
        if self.imports.is_package_hidden:
            # A module wins against a package with no `__init__.py` wherever it is on the path.
            sys.path += self.roots + own[:1] * self.imports.is_regular_package
        elif self.imports.is_folder_first:
            sys.path[:] = own[:1] + sys.path + own[1:]
        else:
            sys.path += own

    def namespace(self):
        # type: () -> dict[str, Any]
        return {"__package__": self.imports.package} if self.imports.is_relative else {}


def shown(value):
    # type: (object) -> str
    """A short `repr` of `value` without memory addresses, so that a repeated run gives an identical report."""
    text = repr(value)
    return "a " + type(value).__name__ if " at 0x" in text else text[:60]


def from_letter(value, verb):
    # type: (object, str) -> int
    if isinstance(value, (str, type(b"".decode()))) and value in ("R", "P", "S"):
        return LETTERS.index(value)
    raise IllegalMove('%s %s; a move is "R", "P" or "S"' % (verb, shown(value)))


def function_in(namespace, name):
    # type: (dict[str, Any], str) -> Any
    if not callable(namespace.get(name)):
        own = sorted(key for key, value in namespace.items() if getattr(value, "__globals__", None) is namespace)
        hint = "; name one of these after a colon: " + ", ".join(own) if own else ""
        raise TypeError("the file defines no function `%s`%s" % (name, hint))
    return namespace[name]


def new_module(bot):
    # type: (Bot) -> dict[str, Any]
    """The namespace in which the file is to run, as if another had imported it."""
    bot.extend_search_path()
    module = types.ModuleType(os.path.splitext(os.path.basename(bot.path))[0])
    # In the private directory, so that files kept "beside the script" are private too.
    module.__file__ = os.path.abspath(os.path.basename(bot.path))
    module.__dict__.update(bot.namespace())
    sys.modules.setdefault(module.__name__, module)
    return module.__dict__


class Record(dict):  # type: ignore[type-arg]
    """Kaggle's observation and configuration. Each is its own `__dict__`, so keys are attributes too."""

    def __reduce_ex__(self, protocol):
        # type: (Any) -> Any
        """So that a copy, a deep copy or a pickle is its own `__dict__` too."""
        return record, (dict(self),)


def record(items):
    # type: (dict[str, Any]) -> Record
    made = Record(items)
    made.__dict__ = made
    return made


class LateImportWatch(object):
    """An import hook that finds no modules, and only warns when an agent imports its own module during a move.

    That fails on Kaggle, which takes the agent's folder off `sys.path` once the file has loaded.
    """

    def __init__(self, bot, note):
        # type: (Bot, Note) -> None
        self.folder, self.real_folder, self.note, self.has_noted = bot.folder, bot.real_folder, note, False

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> None
        # In an archive's code, rps has replaced the path of Kaggle's agent folder with ".".
        has_added_folder = sys.path.count(self.folder) > 1 or "." in sys.path or "./" in sys.path
        if path is None and not self.has_noted and not has_added_folder:
            if files_of(name, self.real_folder) and not is_installed(name, [self.real_folder]):
                self.has_noted = True
                self.note(
                    "Kaggle would reject it: it imports `%s` during a move, when Kaggle no longer looks in "
                    "the agent's folder. Import it at the top of the file." % name
                )


class Kaggle(object):
    def __init__(self, bot, rounds, note):
        # type: (Bot, int, Note) -> None
        bot.extend_search_path()
        namespace = bot.namespace()
        exec(bot.source.compiled(), namespace)
        callables = [(name, value) for name, value in namespace.items() if callable(value)]
        if not callables:
            raise TypeError("the file defines no function to be the agent")
        self.agent = function_in(namespace, bot.function) if bot.function else callables[-1][1]
        self.arity = getattr(getattr(self.agent, "__code__", None), "co_argcount", 2)
        self.note, self.has_noted_numpy = note, False
        if not bot.function:
            self.note_displaced_agent(callables, namespace)
        if not bot.source.is_plain_utf8:
            note("Kaggle would reject it: it reads only UTF-8 without a byte-order mark. Save the file that way.")
        if bot.imports.is_relative:
            note("Kaggle would reject it: relative imports do not work there. Use absolute imports instead.")
        sys.meta_path.insert(0, LateImportWatch(bot, note))
        self.state = {"remainingOverageTime": 60, "step": 0, "reward": 0}  # type: dict[str, Any]
        self.own = 0
        self.lent_configuration = Record()
        self.configuration = {
            "episodeSteps": rounds + 1,
            "actTimeout": 1,
            "runTimeout": 1200,
            "signs": 3,
            "tieRewardThreshold": 20,
            "agentTimeout": 60,
            "__raw_path__": bot.path,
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
        # This avoids helper functions, since calling them would cost more than a simple agent's move.
        state = self.state
        if theirs is not None:
            state["step"] += 1
            state["reward"] += SCORES[self.own - theirs]
            state["lastOpponentAction"] = theirs
        observation = Record(state)
        observation.__dict__ = observation
        began = time()
        if self.arity >= 2:
            if self.lent_configuration != self.configuration:
                self.lent_configuration = record(self.configuration)
            action = self.agent(observation, self.lent_configuration)
        else:
            action = self.agent(*[observation][: self.arity])
        overrun = time() - began - 1
        if overrun > 0:
            state["remainingOverageTime"] = max(0, state["remainingOverageTime"] - overrun)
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
    def __init__(self, bot, rounds, note):
        # type: (Bot, int, Note) -> None
        if bot.python_2_feature:
            raise NotImplementedError(bot.python_2_feature)
        bot.extend_search_path()
        self.code = bot.source.compiled()
        self.namespace = bot.namespace()

    def choose(self, theirs):
        # type: (int | None) -> int
        self.namespace["input"] = "" if theirs is None else LETTERS[theirs]
        eval(self.code, self.namespace)
        if "output" not in self.namespace:
            raise IllegalMove('did not set `output`; set it to "R", "P" or "S"')
        return from_letter(self.namespace["output"], "set `output` to")


class FreeCodeCamp(object):
    def __init__(self, bot, rounds, note):
        # type: (Bot, int, Note) -> None
        namespace = new_module(bot)
        exec(bot.source.compiled(), namespace)
        self.player = function_in(namespace, bot.function or "player")

    def choose(self, theirs):
        # type: (int | None) -> int
        return from_letter(self.player("" if theirs is None else LETTERS[theirs]), "returned")


class Udacity(object):
    """A class whose `move()` returns a word, and whose `learn(my_move, their_move)` is called after each round."""

    WORDS = ("rock", "paper", "scissors")

    def __init__(self, bot, rounds, note):
        # type: (Bot, int, Note) -> None
        namespace = new_module(bot)
        script.load(bot.source, namespace)
        self.player = function_in(namespace, bot.function)()
        self.own = ""

    def choose(self, theirs):
        # type: (int | None) -> int
        if theirs is not None and hasattr(self.player, "learn"):
            self.player.learn(self.own, self.WORDS[theirs])
        self.own = self.player.move()
        if not isinstance(self.own, str) or self.own.lower() not in self.WORDS:
            raise IllegalMove('returned %s; a move is "rock", "paper" or "scissors"' % shown(self.own))
        return self.WORDS.index(self.own.lower())


KINDS = {
    "kaggle": Kaggle,
    "rpscontest": RpsContest,
    "fcc": FreeCodeCamp,
    "udacity": Udacity,
}  # type: dict[str, Any]
