"""Records a function's side effects. probe.rs requests the audit, and audit.c does the same for C.

A function can reach the world only through the names on the lines that it runs. So before each line runs, the values
of its names are described in depth. A value that cannot be described, such as the module `random`, is an outside
source. A value whose description has changed by the end of the call is state.
"""

import collections
import dis
import functools
import gc
import sys
import types

MYPY = False
if MYPY:
    from typing import Any, Iterator  # noqa: F401

# The result of calling anything in these modules depends only on the arguments.
PURE_MODULES = set("builtins math operator _operator functools _functools itertools collections _collections".split())
PURE_MODULES |= {"typing", "enum", "abc", "string", "types", "copy", "numbers", "fractions", "dataclasses"}
IMPURE_BUILTINS = set("open input id hash eval exec globals locals vars __import__ breakpoint".split())
SOURCES_OF_CHANCE = set("random _random secrets uuid time datetime numpy torch".split())
CHANCE_IN_OS = {"urandom", "getrandom", "getpid", "times"}
# `sys` is harmless on a line that only prints or exits.
HARMLESS_IN_SYS = {"stdout", "stderr", "exit"}
VALUES = (type(None), bool, int, float, complex, str, bytes, bytearray, range, type(Ellipsis))
# These types keep all their state in the objects that they refer to.
CONTAINERS = (object, tuple, list, set, frozenset, dict, property, staticmethod, classmethod, functools.partial)
CONTAINERS += (collections.deque, collections.OrderedDict, collections.defaultdict, types.MethodType)  # type: ignore
IS_HEAP_TYPE = 1 << 9
BUILT_IN = set(sys.builtin_module_names)


class OutsideSource(Exception):
    pass


def module_of(value):
    # type: (Any) -> str
    """The top package that a module, a class, a function or an object's class comes from."""
    if isinstance(value, types.ModuleType):
        return value.__name__.split(".")[0]
    owner = getattr(value, "__self__", None) if isinstance(value, types.BuiltinFunctionType) else None
    name = module_of(owner) if owner is not None else getattr(value, "__module__", None) or type(value).__module__
    return str(name).split(".")[0]


def is_written_in_python(kind):
    # type: (type) -> bool
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return bool(kind.__flags__ & IS_HEAP_TYPE) and not file.endswith(".so") and kind.__module__ not in BUILT_IN


def is_library(file):
    # type: (str) -> bool
    folders = ("<frozen", sys.prefix + "/lib", getattr(sys, "base_prefix", "") + "/lib")
    return file.startswith(folders) or "-packages/" in file


def parts_of(value):
    # type: (Any) -> list[Any]
    """The objects that make up the state of `value`."""
    if isinstance(value, types.FunctionType):
        cells = [part for cell in value.__closure__ or () for part in gc.get_referents(cell)]
        return [value.__dict__, value.__defaults__, getattr(value, "__kwdefaults__", None)] + cells
    if isinstance(value, (types.ModuleType, type)):
        members = [member for name, member in vars(value).items() if not name.startswith("__")]
        if module_of(value) in PURE_MODULES:
            return [[id(member) for member in members]]
        if isinstance(value, type) and is_written_in_python(value):
            return members + list(value.__bases__)
        if isinstance(value, types.ModuleType) and not is_library(getattr(value, "__file__", None) or "<frozen"):
            return members
    elif isinstance(value, types.BuiltinFunctionType) and isinstance(value.__self__, types.ModuleType):
        if module_of(value) in PURE_MODULES and value.__name__ not in IMPURE_BUILTINS:
            return []
    elif isinstance(value, types.BuiltinFunctionType):
        return [value.__self__]
    elif type(value).__name__.endswith("_descriptor"):
        return []
    elif all(kind in CONTAINERS + VALUES or is_written_in_python(kind) for kind in type(value).__mro__):
        # The garbage collector leaves out the keys of a dict if they are all strings.
        keys = list(value) if isinstance(value, dict) else []
        return keys + [getattr(value, "__dict__", None)] + gc.get_referents(value)
    raise OutsideSource()


def describe(root):
    # type: (Any) -> list[Any]
    """A snapshot of `root`. Two snapshots are equal only if nothing reachable from `root` changed in between."""
    description, seen, pending = [], {}, [root]  # type: tuple[list[Any], dict[int, Any], list[Any]]
    while pending:
        value = pending.pop()
        if type(value) in VALUES:
            description.append(repr(value))
        elif id(value) in seen:
            description.append(seen[id(value)][0])
        else:
            seen[id(value)] = (len(seen), value)
            parts = parts_of(value)
            description.append((type(value), getattr(value, "__code__", None), len(parts)))
            description.append(id(value) if callable(value) or isinstance(value, types.ModuleType) else None)
            pending.extend(parts)
    return description


def instructions_by_line(code):
    # type: (types.CodeType) -> dict[int | None, list[dis.Instruction]]
    starts = dict(dis.findlinestarts(code))
    lines = collections.defaultdict(list)  # type: dict[int | None, list[dis.Instruction]]
    line = None
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset, line)
        lines[line].append(instruction)
    return lines


class Audit(object):
    def __init__(self):
        # type: () -> None
        self.wrote_state = self.used_outside = False
        self.lines = {}  # type: dict[types.CodeType, dict[int | None, list[dis.Instruction]]]
        # For each name that this call has reached: its namespace, and its description at that moment.
        self.reached = {}  # type: dict[tuple[int, str], tuple[dict[str, Any], list[Any]]]

    def report(self):
        # type: () -> dict[str, bool]
        """The side effects since the last report.

        Python's clock is so precise that reseeding from it in every call repeats no move, so that is never reported.
        """
        wrote_state, self.wrote_state = self.wrote_state, False
        return {"wrote_state": wrote_state, "used_outside": self.used_outside, "keeps_reading_time": False}

    def load(self, run_file):
        # type: (Any) -> None
        """Audits the loading too, since a file may make a random choice as it loads and keep it in a variable."""
        self.traced(self.before_loading_line, run_file)

    def call(self, function, *arguments):
        # type: (Any, *Any) -> Any
        self.reached = {}
        self.reach({"function": function}, "function")
        result = self.traced(self.before_line, lambda: function(*arguments))
        for (_, name), (namespace, before) in self.reached.items():
            self.wrote_state |= self.description(namespace, name) != before
        return result

    def traced(self, before_line, work):
        # type: (Any, Any) -> Any
        def trace(frame, event, _):
            # type: (Any, str, Any) -> Any
            if event == "line":
                before_line(frame)
            # Do not trace the host's own code.
            return None if frame.f_globals.get("__package__") == __package__ else trace

        sys.settrace(trace)
        try:
            return work()
        finally:
            self.used_outside |= sys.gettrace() is not trace
            sys.settrace(None)

    def names_on_line(self, frame, *operations):
        # type: (Any, *str) -> Iterator[str]
        if frame.f_code not in self.lines:
            self.lines[frame.f_code] = instructions_by_line(frame.f_code)
        return (one.argval for one in self.lines[frame.f_code][frame.f_lineno] if one.opname.endswith(operations))

    def before_loading_line(self, frame):
        # type: (Any) -> None
        if is_library(frame.f_code.co_filename):
            return
        attributes = set(self.names_on_line(frame, "_ATTR", "_METHOD"))
        for name in self.names_on_line(frame, "LOAD_NAME", "LOAD_GLOBAL", "LOAD_FAST", "LOAD_FAST_BORROW"):
            value = frame.f_locals.get(name, frame.f_globals.get(name))
            is_chance = module_of(value) in SOURCES_OF_CHANCE or CHANCE_IN_OS & (attributes | {name})
            # Seeding a random number generator does not yet draw a number from it.
            self.used_outside |= bool(is_chance) and "seed" not in attributes | {name}
        self.used_outside |= "__import__" in self.names_on_line(frame, "LOAD_NAME", "LOAD_GLOBAL")

    def before_line(self, frame):
        # type: (Any) -> None
        attributes = set(self.names_on_line(frame, "_ATTR", "_METHOD"))
        only_prints = bool(attributes & HARMLESS_IN_SYS)
        for name in self.names_on_line(frame, "IMPORT_NAME"):
            self.used_outside |= name not in PURE_MODULES and name != "sys"
        for name in self.names_on_line(frame, "_GLOBAL", "LOAD_NAME"):
            if not (only_prints and frame.f_globals.get(name) is sys):
                self.reach(frame.f_globals if name in frame.f_globals else frame.f_builtins, name)
                self.reach(frame.f_globals, name)
        self.used_outside |= bool(attributes & {"__globals__", "modules", "_getframe"})

    def reach(self, namespace, name):
        # type: (dict[str, Any], str) -> None
        if (id(namespace), name) not in self.reached:
            self.reached[id(namespace), name] = (namespace, self.description(namespace, name))

    def description(self, namespace, name):
        # type: (dict[str, Any], str) -> list[Any]
        try:
            return describe(namespace[name]) if name in namespace else []
        except OutsideSource:
            self.used_outside = True
            return []
