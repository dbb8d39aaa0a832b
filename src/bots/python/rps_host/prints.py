"""Gets what a bot prints and writes out of its buffers, since its process ends without Python's usual clean-up."""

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
    """Also what libraries in C have printed, and every file of Python 2."""
    flush([sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__])
    if LIBC is not None:
        LIBC.fflush(None)


def flush_files():
    # type: () -> None
    flush([one for one in gc.get_objects() if issubclass(type(one), (io.TextIOWrapper, io.BufferedIOBase))])
    flush_printed()


def send_each_line():
    # type: () -> None
    """So that a bot that hangs has shown how far it got."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(line_buffering=True)


def wind_down():
    # type: () -> None
    """What Python does at its exit."""
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    flush_files()
