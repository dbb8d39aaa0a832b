"""The steps of one of the grader's cases. case_server.py and the web page each keep cases apart in their own way."""

from __future__ import annotations

import ast
import sys
import types
from collections.abc import Callable

from . import calls, script, seeding
from .source import Source


def new_namespace(name: str, source: Source) -> dict[str, object]:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = source.path
    return module.__dict__


def syntax_error(source: Source) -> object:
    """The answer that reports the file's syntax error, or None."""
    try:
        ast.parse(source.text)
        source.compiled()
    except (SyntaxError, ValueError) as error:
        return {"broken": f"has a syntax error (line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)})"}
    return None


def load(source: Source) -> calls.Loaded:
    seeding.seed_everything(0)
    return calls.Loaded(source, new_namespace("solution", source))


def run_program(source: Source) -> object:
    exec(source.compiled(), new_namespace("__main__", source))
    return {"exited": 0}


def answer_of(work: Callable[[], object], source: Source) -> object:
    try:
        return work()
    except SystemExit as ending:
        return {"exited": ending.code & 255 if isinstance(ending.code, int) else int(ending.code is not None)}
    except Exception as error:
        return script.answer_for(error, source.path)
