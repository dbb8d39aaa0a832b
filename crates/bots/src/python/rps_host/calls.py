"""Calls a student's functions. protocol.rs describes requests and replies."""

import binascii
import json
import numbers
import sys

from . import audit, formats, script
from .source import Source  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

READY = b'{"answer":"ready"}\n'
LONGEST_TEXT = 16 << 10


def value_of(word):
    # type: (str) -> Any
    if word[0] == "s":
        return binascii.unhexlify(word[1:]).decode("utf-8")
    return word == "b1" if word[0] == "b" else int(word[1:])


def returned(value):
    # type: (object) -> object
    """The answer that reports `value`."""
    if value is None:
        return "returned_nothing"
    if isinstance(value, bool) or type(value).__module__ == "numpy" and type(value).__name__.startswith("bool"):
        return {"returned": bool(value)}
    if isinstance(value, numbers.Integral) and abs(int(value)) < 1 << 63:
        return {"returned": int(value)}
    if isinstance(value, str):
        return {"returned": value[:LONGEST_TEXT]}
    return {"returned_other": formats.shown(value)}


def as_line(reply):
    # type: (dict[str, object]) -> bytes
    return json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


class Loaded(object):
    """A student's file that has been loaded into `namespace`."""

    def __init__(self, source, namespace, is_audited=False):
        # type: (Source, dict[str, Any], bool) -> None
        self.namespace, self.failures = namespace, []  # type: tuple[dict[str, Any], list[dict[str, str]]]
        self.audit = audit.Audit() if is_audited else None
        self.functions = {}  # type: dict[str, Any]
        # A match makes the same few calls over and over, so their requests and replies are kept.
        self.calls = {}  # type: dict[bytes, tuple[Any, list[Any]]]
        self.replies = {}  # type: dict[int, bytes]

        def load():
            # type: () -> None
            self.failures = script.load(source, namespace)

        self.audit.load(load) if self.audit else load()

    def function(self, name):
        # type: (str) -> Any
        """The function `name`, or the method `Owner.name`, on an object made with no arguments if it needs one."""
        if name not in self.functions:
            first, _, method = name.partition(".")
            found = self.namespace.get(first)
            if method and isinstance(found, type):
                code = getattr(getattr(found, method, None), "__code__", None)
                found = found() if code and code.co_varnames[:1] == ("self",) else found
            self.functions[name] = getattr(found, method, None) if method else found
        return self.functions[name]

    def parse(self, words):
        # type: (list[str]) -> tuple[Any, list[Any]]
        """The function and the arguments of a call. `words` follow the word `call`."""
        return self.function(words[0]), [value_of(word) for word in words[1:]]

    def call(self, function, arguments):
        # type: (Any, list[Any]) -> object
        """Returns the answer. An exception of the function's own is passed on."""
        try:
            return returned(self.audit.call(function, *arguments) if self.audit else function(*arguments))
        except TypeError:
            if can_take(function, arguments):
                raise
            return "absent"

    def reply(self, request):
        # type: (bytes) -> bytes
        """The reply to a request in a match."""
        if request not in self.calls:
            verb, _, rest = request.decode().strip().partition(" ")
            if verb == "audit":
                return as_line({"answer": {"audited": self.audit and self.audit.report()}})
            self.calls[request] = self.parse(rest.split(" "))
        answer = self.call(*self.calls[request])
        move = answer.get("returned") if isinstance(answer, dict) else None
        if type(move) is not int:
            return as_line({"answer": answer})
        return self.replies.get(move) or self.replies.setdefault(move, as_line({"answer": answer}))

    def print_failures(self):
        # type: () -> None
        """If the function goes on to fail, these may say why."""
        for failure in self.failures:
            sys.stderr.write("While the file was loaded: %s\n" % "".join(failure.values()))


def can_take(function, arguments):
    # type: (Any, list[Any]) -> bool
    import inspect

    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        return False
    return True
