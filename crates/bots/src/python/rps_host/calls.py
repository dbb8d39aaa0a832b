"""Calls a student's functions for the grader. `build_calls` in wrapper.rs says what is read and printed."""

import numbers
import os
import sys

from . import script
from .source import Source

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def main(path, decoded_path, *entries):
    # type: (str, str, *str) -> None
    """Each entry is a function's number, an equals sign and its name."""
    calls, answers = sys.stdin.read(), os.dup(1)
    os.dup2(2, 1)
    is_batch = os.environ.pop("RPS_BATCH", None)
    module = load(Source(path, decoded_path))
    names = dict(entry.split("=") for entry in entries)
    if not is_batch:
        os.write(answers, answer(calls, names, module))
        return
    # The file is loaded once, and each call gets its own copy of the loaded program.
    for call in calls.split("\0")[:-1]:
        if os.fork() == 0:
            try:
                os.write(answers, b"+" + answer(call, names, module) + b"\0")
                os._exit(0)
            finally:
                os._exit(1)
        if os.wait()[1] != 0:
            os.write(answers, b"-\0")


def load(source):
    # type: (Source) -> Any
    sys.path[0], sys.argv = os.path.dirname(source.path), [source.path]
    module = type(sys)("solution")
    module.__file__ = source.path
    sys.modules[module.__name__] = module
    script.load(source, module.__dict__)
    return module


def answer(call, names, module):
    # type: (str, dict[str, str], Any) -> bytes
    number, arguments = call.split()[0], map(int, call.split()[1:])
    if "random" in sys.modules:
        sys.modules["random"].seed(call)  # so that the same file always gets the same mark
    value = getattr(module, names[number])(*arguments)
    is_integer = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    text = str(int(value)) if is_integer else repr(value)
    # An address would differ from run to run.
    return ("a " + type(value).__name__ if " at 0x" in text else text[:60]).encode("utf-8", "replace")
