"""Keeps a bot's writes in its private directory, where each file starts as a link to the original."""

import io
import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

WRITING = os.O_WRONLY | os.O_RDWR
# Audit events, and which of their arguments name a file that is changed or a directory entry that is.
CHANGES_FILE = ("os.truncate", "os.chmod", "os.utime", "sqlite3.connect")
CHANGES_ENTRIES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.rename": 2}


def enter(folder):
    # type: (bytes) -> None
    os.chdir(folder)
    root = os.getcwd()

    def on_event(event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        if event in CHANGES_FILE or (event == "open" and arguments[2] & WRITING):
            make_private(root, arguments[0], True)
        elif event in CHANGES_ENTRIES:
            for path in arguments[: CHANGES_ENTRIES[event]]:
                make_private(root, path, False)

    def guarded(plain_open):
        # type: (Any) -> Any
        def guarded_open(name, mode="r", *rest, **named):
            # type: (Any, str, *Any, **Any) -> Any
            if set(mode) & set("wa+"):
                make_private(root, name, True)
            return plain_open(name, mode, *rest, **named)

        return guarded_open

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(on_event)
    else:
        for module in (sys.modules[len.__module__], io):
            module.__dict__["open"] = guarded(module.__dict__["open"])


def make_private(root, path, including_last):
    # type: (str, Any, bool) -> None
    """Replaces the links on the way to `path` by directories of links, and at its end by a copy."""
    if isinstance(path, int):
        return
    path = os.path.abspath(os.fsdecode(path) if hasattr(os, "fsdecode") else path)
    if not path.startswith(root + os.sep):
        return
    parts = path[len(root) + 1 :].split(os.sep)
    for depth in range(1, len(parts) + including_last):
        link = os.path.join(root, *parts[:depth])
        if not os.path.islink(link):
            continue
        original = os.path.realpath(link)
        if original.startswith(root + os.sep):
            continue
        os.unlink(link)
        if os.path.isdir(original):
            os.mkdir(link)
            for name in os.listdir(original):
                os.symlink(os.path.join(original, name), os.path.join(link, name))
        elif os.path.isfile(original):
            __import__("shutil").copyfile(original, link)
