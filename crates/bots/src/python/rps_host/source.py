"""The bot's own file, compiled once in the host process."""

import ast
import linecache
import re
import sys

MYPY = False
if MYPY:
    from types import CodeType  # noqa: F401
    from typing import Any, Sequence  # noqa: F401

# A comment such as `# coding: cp1251` on one of the first two lines, which is part of the language (PEP 263).
DECLARED_ENCODING = re.compile(b"(?i)(?:[ \t\f\r]*(?:#.*)?\n)?[ \t\f]*#.*?coding[:=][ \t]*(?!utf)[a-z0-9]")


class Source(object):
    def __init__(self, path, decoded_path):
        # type: (str, str) -> None
        """`decoded_path` has the text as rps has decoded it, in UTF-8."""
        saved, decoded = read(path), read(decoded_path)
        text = str(decoded.decode("utf-8") if sys.version_info[0] > 2 else decoded)
        self.path = path
        self.is_plain_utf8 = saved.decode("utf-8-sig", "ignore").encode("utf-8") == saved
        self.text = saved if not self.is_plain_utf8 and DECLARED_ENCODING.match(saved) else text  # type: str | bytes
        self.tree = None  # type: ast.AST | None
        self.code = None  # type: CodeType | None
        self.cached_lines = (len(text), None, [line + "\n" for line in text.split("\n")], path)
        linecache.cache[path] = self.cached_lines
        try:
            self.code, self.tree = self.compiled(), ast.parse(self.text)
        except Exception:  # each match meets the same error, and reports it
            return

    def override(self, settings):
        # type: (Sequence[str]) -> None
        """Overrides the file's constants. Each setting is NAME=TEXT."""
        tree = self.tree  # type: Any
        if tree:
            from . import constants  # here, since it would slow the start of every other bot

            constants.override(tree, settings)
            self.code = compile(tree, self.path, "exec", dont_inherit=True)

    def move_to(self, path):
        # type: (str) -> None
        """Makes the code name `path` as its file, since a bot may ask a stack frame where it is."""
        linecache.cache[path] = self.cached_lines
        self.path = path
        if self.code and sys.version_info[0] > 2:
            # This is how Python's own importer corrects cached code that has moved.
            sys.modules["_imp"]._fix_co_filename(self.code, path)

    def compiled(self):
        # type: () -> CodeType
        return self.code or compile(self.text, self.path, "exec", dont_inherit=True)


def read(path):
    # type: (str) -> bytes
    with open(path, "rb") as file:
        return file.read()
