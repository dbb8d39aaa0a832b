"""One match, in a process of its own: moves out, moves in, and faults named."""

import os
import sys
import traceback

from . import formats, openspiel, seeding, workspace

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

LINES = (b"R\n", b"P\n", b"S\n")
MOVES = {line: move for move, line in enumerate(LINES)}
HOST_FOLDER = os.path.dirname(__file__)


class Channel(object):
    """The pipes to rps. The bot's own stdin and stdout lead nowhere."""

    def __init__(self, moves_in, moves_out):
        # type: (int, int) -> None
        self.moves_in, self.moves_out = moves_in, moves_out

    def say(self, word, text):
        # type: (str, str) -> None
        line = "%s %s\n" % (word, " ".join(text.split())[:400])
        os.write(self.moves_out, as_bytes(line))


def as_bytes(text):
    # type: (str | bytes) -> bytes
    return text if isinstance(text, bytes) else text.encode("utf-8", "replace")


def match(kind, bot, seeds, rounds, channel):
    # type: (str, Any, list[int], int, Channel) -> None
    """`bot` is a `formats.Bot`, or the name of one of OpenSpiel's. Only those are given several seeds."""
    # Held here, since a bot may replace what is in `os`.
    read, write, moves_in, moves_out = os.read, os.write, channel.moves_in, channel.moves_out
    channel.say("pid", str(os.getpid()))
    try:
        if kind == "openspiel":
            return openspiel.play(bot, seeds, rounds, moves_in, moves_out)
        seeding.seed_everything(seeds[0])
        if bot.kind == "exercise":
            return answer_calls(formats.Exercise(bot), channel)
        choose = formats.KINDS[bot.kind](bot, rounds, lambda note: channel.say("note", note)).choose
        theirs = None
        while True:
            write(moves_out, LINES[choose(theirs)])
            theirs = MOVES.get(read(moves_in, 2))
            if theirs is None:
                return
    except formats.IllegalMove as illegal:
        flush_stderr()
        channel.say("illegal", str(illegal))
    except BaseException as error:
        report_crash(error, channel)


def answer_calls(function, channel):
    # type: (formats.Exercise, Channel) -> None
    os.write(channel.moves_out, LINES[0])
    for call in iter(lambda: os.read(channel.moves_in, 5), b""):
        os.write(channel.moves_out, LINES[function.answer(call)])


def flush_stderr():
    # type: () -> None
    try:
        sys.stderr.flush()
    except Exception:  # the bot closed or replaced it
        return


def report_crash(error, channel):
    # type: (BaseException, Channel) -> None
    frames = traceback.extract_tb(sys.exc_info()[2])
    own = traceback.format_list([frame for frame in frames if not frame[0].startswith(HOST_FOLDER)])
    cause = traceback.format_exception_only(type(error), error)
    flush_stderr()
    if own or len(cause) > 1:
        os.write(2, as_bytes("".join(["Traceback (most recent call last):\n"] + own + cause)))
    summary = cause[-1].strip()
    if isinstance(error, SystemExit):
        summary = "called exit(%r) before the match was over" % (error.code,)
    elif isinstance(error, ImportError):
        summary += "; install it for " + sys.executable
    elif isinstance(error, EnvironmentError) and workspace.KAGGLE_FOLDER in summary:
        summary += "; Kaggle unpacks an archive there, so enter the bot with its data as a .tar.gz"
    elif isinstance(error, MemoryError):
        summary += "; it ran out of memory, or passed --memory"
    channel.say("crash", summary)
