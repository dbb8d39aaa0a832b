"""Loads a solution one statement at a time, so that a line that fails costs no function its marks.

The file's main program may be at the top level, with no `__main__` guard.
"""

import __future__

import ast
import os
import sys
import traceback
import types

from .source import Source  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

DEFINITIONS = ("FunctionDef", "ClassDef", "Import", "ImportFrom", "Assign", "AnnAssign")
FUTURE_FLAGS = getattr(__future__, "annotations", __future__.division).compiler_flag


class WantsInput(BaseException):
    """Raised when the file reads stdin, which shows that its main program has begun."""


def leave_handler(frame, event, _):
    # type: (Any, str, Any) -> Any
    """A trace function that raises again as soon as an `except` has caught `WantsInput`."""
    if event == "line":
        raise WantsInput()
    return leave_handler


class NoInput(object):
    def __init__(self):
        # type: () -> None
        self.refusals = 0

    def refuse(self, *_):
        # type: (*Any) -> Any
        self.refusals += 1
        if self.refusals > 1:
            # A loop with a bare `except:` would ask again for ever.
            frame = sys._getframe(1)  # type: Any
            while frame and frame.f_globals.get("__package__") != __package__:
                frame.f_trace, frame = leave_handler, frame.f_back
            sys.settrace(lambda *_: None)
        raise WantsInput()

    read = readline = readlines = __iter__ = __next__ = refuse

    @property
    def buffer(self):
        # type: () -> NoInput
        return self

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(sys.__stdin__, name)


def answer_for(error, path):
    # type: (BaseException, str) -> dict[str, str]
    """The answer that reports the exception that is being handled, with the line of the student's that raised it."""
    frames = traceback.extract_tb(sys.exc_info()[2])
    own = [frame for frame in frames if frame[0].startswith(os.path.dirname(path))]
    text = traceback.format_exception_only(type(error), error)[-1].strip()[:300]
    if own:
        file, line = own[-1][:2]
        text += " (line %d%s)" % (line, "" if file == path else " of " + os.path.basename(file))
    return {"lacks" if type(error).__name__ == "ModuleNotFoundError" else "raised": text}


def load(source, namespace):
    # type: (Source, dict[str, Any]) -> list[dict[str, str]]
    """Runs the file until it reads its input or exits. After that point, only its definitions are run.

    Returns the answers that report the statements that failed.
    """
    flags = source.compiled().co_flags & FUTURE_FLAGS
    stdin, no_input, trace = sys.stdin, NoInput(), sys.gettrace()
    failures, has_main_begun = [], False
    functions = {}  # type: dict[str, Any]
    for statement in getattr(source.tree, "body", ()):
        is_definition = type(statement).__name__ in DEFINITIONS
        if has_main_begun and not is_definition:
            continue
        module = ast.parse("")
        module.body = [statement]
        sys.stdin, no_input.refusals = no_input, 0
        try:
            exec(compile(module, source.path, "exec", flags, True), namespace)
        except (WantsInput, SystemExit):
            has_main_begun = True
        except Exception as error:
            # A later assignment may depend on the input, and so be part of the main program.
            if not (has_main_begun and isinstance(error, NameError)):
                failures.append(answer_for(error, source.path))
        finally:
            sys.stdin = stdin
            if no_input.refusals > 1:
                sys.settrace(trace)
        has_main_begun |= no_input.refusals > 0
        if is_definition:
            functions.update(item for item in namespace.items() if isinstance(item[1], types.FunctionType))
    # A line such as `winner = winner(1, 2)` would otherwise lose the function.
    namespace.update(item for item in functions.items() if not callable(namespace.get(item[0])))
    return failures
