"""Plays one match in its own process: sends the bot's moves, receives the opponent's, and reports faults."""

import os
import sys
import traceback

from . import formats, openspiel, prints, seeding, workspace

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

LINES = (b"R\n", b"P\n", b"S\n")
MOVES = {line: move for move in range(3) for line in (LINES[move], LINES[move].lower())}
# In the mailbox, the bot's move is a capital letter and its opponent's is a small one. seat.rs describes the exchange.
ANSWERS = tuple(bytearray(b"RPS"))
POSTED = {letter: move for move, letter in enumerate(bytearray(b"rps"))}
YIELDS_BEFORE_SLEEP = range(3)
PROT_READ_WRITE, MAP_SHARED = 3, 1
HOST_FOLDER = os.path.dirname(__file__)
LIBRARIES = ("numpy", "pandas")


class Channel(object):
    """The pipes to rps. They are not the bot's own stdin and stdout."""

    def __init__(self, moves_in, moves_out, mailbox, modes):
        # type: (int, int, Any, bytes) -> None
        """A match is watched if the user is shown what the bot prints, or keeps its files."""
        self.is_watched, self.is_audited = b"watched" in modes, b"audited" in modes
        self.moves_in, self.moves_out, self.mailbox = moves_in, moves_out, mailbox

    def flush_at_fault(self):
        # type: () -> None
        (prints.flush_files if self.is_watched else prints.flush_printed)()

    def say(self, word, text):
        # type: (str, str) -> None
        line = "%s %s\n" % (word, " ".join(text.split())[:400])
        os.write(self.moves_out, as_bytes(line))


def map_mailbox(descriptor):
    # type: (int) -> Any
    """Maps the byte that rps shares with this supervisor's matches, or returns None.

    It calls libc directly, because `mmap.mmap` would keep a file descriptor open.
    """
    try:
        if seeding.LIBC is None:
            return None
        import ctypes

        seeding.LIBC.mmap.restype = ctypes.c_ssize_t
        address = seeding.LIBC.mmap(None, ctypes.c_size_t(1), PROT_READ_WRITE, MAP_SHARED, descriptor, ctypes.c_long(0))
        return None if address == -1 else ctypes.c_ubyte.from_address(address)
    finally:
        os.close(descriptor)


def as_bytes(text):
    # type: (str | bytes) -> bytes
    return text if isinstance(text, bytes) else text.encode("utf-8", "replace")


def match(kind, bot, seeds, rounds, channel):
    # type: (str, Any, list[int], int, Channel) -> None
    """`bot` is a `formats.Bot`, or the name of an OpenSpiel bot. Only OpenSpiel bots are given several seeds."""
    channel.say("pid", str(os.getpid()))
    try:
        if kind == "openspiel":
            return openspiel.play(bot, seeds, rounds, channel.moves_in, channel.moves_out)
        if channel.is_watched:
            prints.send_each_line()
        seeding.seed_everything(seeds[0])
        if bot.kind == "exercise":
            answer_calls(bot, channel)
        else:
            play_rounds(bot, rounds, channel)
    except formats.IllegalMove as illegal:
        channel.flush_at_fault()
        channel.say("illegal", str(illegal))
    except BaseException as error:
        report_crash(error, channel)


def play_rounds(bot, rounds, channel):
    # type: (formats.Bot, int, Channel) -> None
    # Keep local references, since a bot may replace functions in `os` and `sys`.
    read, write, moves_in, moves_out = os.read, os.write, channel.moves_in, channel.moves_out
    flush = prints.flush_printed if channel.is_watched else sys.stdout.flush  # type: Any
    mailbox, is_posted = channel.mailbox, False
    if mailbox is not None:
        yield_core = getattr(os, "sched_yield", None) or seeding.LIBC.sched_yield
        mailbox.value = ANSWERS[0]  # tells rps that it may post here
    choose = formats.KINDS[bot.kind](bot, rounds, lambda note: channel.say("note", note)).choose
    theirs = None
    while True:
        move = choose(theirs)
        try:
            flush()
        except (ValueError, EnvironmentError):  # the bot closed its stdout
            flush = prints.flush_printed
        if is_posted:
            mailbox.value = ANSWERS[move]
            for _ in YIELDS_BEFORE_SLEEP:
                yield_core()
                theirs = POSTED.get(mailbox.value)
                if theirs is not None:
                    break
            if theirs is not None:
                continue
        write(moves_out, b"now asleep\n" if is_posted else LINES[move])
        line = read(moves_in, 2)
        theirs, is_posted = MOVES.get(line), line.islower()
        if theirs is None:
            break
    if channel.is_watched:
        prints.wind_down()


def answer_calls(bot, channel):
    # type: (formats.Bot, Channel) -> None
    from . import calls

    loaded = calls.Loaded(bot.source, formats.new_module(bot), channel.is_audited)
    loaded.print_failures()
    prints.flush_printed()
    os.write(channel.moves_out, calls.READY)
    for request in iter(lambda: os.read(channel.moves_in, 4096), b""):
        reply = loaded.reply(request)
        prints.flush_printed()
        os.write(channel.moves_out, reply)
    if channel.is_watched:
        prints.wind_down()


def may_want_older_libraries(error, message, file):
    # type: (BaseException, str, str) -> bool
    """Whether the error suggests that the bot was written for an older numpy or pandas.

    Both libraries have removed names, such as `np.int` and `DataFrame.append`, and have become stricter.
    """
    is_loaded = any(hasattr(sys.modules.get(name), "__version__") for name in LIBRARIES)
    signs = LIBRARIES + ("DataFrame", "Series", "inhomogeneous", "np.")
    is_theirs = any(sign in message for sign in signs) or any("/%s/" % name in file for name in LIBRARIES)
    is_absent = any("named '%s'" % name in message for name in LIBRARIES)
    is_of_that_kind = isinstance(error, (AttributeError, ImportError, TypeError)) or "inhomogeneous" in message
    return is_loaded and is_theirs and is_of_that_kind and not is_absent


def report_crash(error, channel):
    # type: (BaseException, Channel) -> None
    frames = traceback.extract_tb(sys.exc_info()[2])
    own = traceback.format_list([frame for frame in frames if not frame[0].startswith(HOST_FOLDER)])
    cause = traceback.format_exception_only(type(error), error)
    channel.flush_at_fault()
    if own or len(cause) > 1:
        os.write(2, as_bytes("".join(["Traceback (most recent call last):\n"] + own + cause)))
    summary = cause[-1].strip()
    if isinstance(error, SystemExit):
        summary = "called exit(%r) before the match was over" % (error.code,)
    elif may_want_older_libraries(error, summary, frames[-1][0]):
        versions = [
            "%s %s" % (name, getattr(sys.modules[name], "__version__", "")) for name in LIBRARIES if name in sys.modules
        ]
        summary = (
            "%s; this Python has %s. If the bot was written for older versions, "
            "name a Python that has them in RPS_PYTHON"
            % (summary.split("\n")[0][:200].rstrip("."), " and ".join(versions))
        )
    elif isinstance(error, ImportError):
        summary += "; install it for %s, or put it beside the bot" % sys.executable
    elif isinstance(error, EnvironmentError) and workspace.KAGGLE_FOLDER in summary:
        summary += "; Kaggle unpacks an archive there, so enter the bot with its data as a .tar.gz"
    elif isinstance(error, MemoryError):
        summary += "; it ran out of memory, or exceeded the --memory limit"
    channel.say("exit" if isinstance(error, (SystemExit, KeyboardInterrupt)) else "crash", summary)
