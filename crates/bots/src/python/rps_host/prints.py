"""Flushes a bot's output and open files, since its process ends without Python's usual clean-up."""

import gc
import io
import sys

from .seeding import LIBC

MYPY = False
if MYPY:
    from typing import Any, Iterable  # noqa: F401


def flush(streams):
    # type: (Iterable[Any]) -> None
    for stream in streams:
        try:
            stream.flush()
        except Exception:  # the bot closed or replaced it
            continue


def flush_printed():
    # type: () -> None
    """Flushes stdout and stderr, and C's streams, which include every open file on Python 2."""
    flush([sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__])
    if LIBC is not None:
        LIBC.fflush(None)


def flush_files():
    # type: () -> None
    flush([one for one in gc.get_objects() if issubclass(type(one), (io.TextIOWrapper, io.BufferedIOBase))])
    flush_printed()


def send_each_line():
    # type: () -> None
    """Turns on line buffering, so that the output of a bot that hangs shows how far it got."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(line_buffering=True)


def wind_down():
    # type: () -> None
    """Runs the `atexit` handlers and flushes all files, as Python does when it exits."""
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    flush_files()
