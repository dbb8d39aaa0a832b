"""Loads a solution to the exercise, whose main program may be at the top level with no `__main__` guard."""

import ast
import sys

from .source import Source  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign)


class WantsInput(BaseException):
    """Raised when the file reads stdin, which shows that its main program has begun."""


class NoInput(object):
    def refuse(self, *_):
        # type: (*Any) -> Any
        raise WantsInput()

    read = readline = readlines = __iter__ = __next__ = refuse

    @property
    def buffer(self):
        # type: () -> NoInput
        return self

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(sys.__stdin__, name)


def load(source, namespace):
    # type: (Source, dict[str, Any]) -> None
    """Runs the file until it reads its input or exits. After that point, only its definitions are run."""
    stdin, sys.stdin = sys.stdin, NoInput()
    try:
        exec(source.compiled(), namespace)
    except (WantsInput, SystemExit):
        trace = sys.exc_info()[2]  # type: Any
        for statement in getattr(source.tree, "body", ()):
            if statement.lineno > trace.tb_next.tb_lineno and isinstance(statement, DEFINITIONS):
                define(statement, source.path, namespace)
    finally:
        sys.stdin = stdin


def define(statement, path, namespace):
    # type: (ast.stmt, str, dict[str, Any]) -> None
    module = ast.parse("")
    module.body = [statement]
    try:
        exec(compile(module, path, "exec", dont_inherit=True), namespace)
    except (WantsInput, NameError):  # it depends on the input, so it is part of the main program
        return
