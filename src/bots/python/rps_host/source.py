"""The bot's own file, compiled once in the warm host."""

import ast
import codecs
import linecache
import sys

from . import constants

MYPY = False
if MYPY:
    from types import CodeType  # noqa: F401
    from typing import Any, Sequence  # noqa: F401


class Source(object):
    def __init__(self, path, decoded_path):
        # type: (str, str) -> None
        """`decoded_path` has the text as rps reads it, in UTF-8, for a file that Python cannot take as it is."""
        self.path = path
        self.saved = read(path)
        self.text = self.saved  # type: str | bytes
        self.tree = None  # type: ast.AST | None
        self.code = None  # type: CodeType | None
        if not self.try_compile():
            decoded = read(decoded_path)
            self.text = decoded.decode("utf-8") if sys.version_info[0] > 2 else decoded
            linecache.cache[path] = (len(decoded), None, str(self.text).splitlines(True), path)
            self.try_compile()

    def try_compile(self):
        # type: () -> bool
        try:
            self.code, self.tree = self.compiled(), ast.parse(self.text)
        except Exception:  # each match meets the same error, and reports it
            return False
        return True

    def override(self, settings):
        # type: (Sequence[str]) -> None
        """Gives its constants other values. Each setting is NAME=TEXT."""
        tree = self.tree  # type: Any
        if tree:
            constants.override(tree, settings)
            self.code = compile(tree, self.path, "exec", dont_inherit=True)

    def compiled(self):
        # type: () -> CodeType
        return self.code or compile(self.text, self.path, "exec", dont_inherit=True)

    def is_plain_utf8(self):
        # type: () -> bool
        return (
            not self.saved.startswith(codecs.BOM_UTF8)
            and self.saved.decode("utf-8", "ignore").encode("utf-8") == self.saved
        )


def read(path):
    # type: (str) -> bytes
    with open(path, "rb") as file:
        return file.read()
