"""The long-lived host process, and the supervisors that it forks. The other side is host.rs.

A supervisor runs one match at a time, and kills the bot's processes afterwards.
"""

import fcntl
import gc
import os
import resource
import select
import signal
import struct
import sys
from itertools import islice

from . import formats, imports, play, prints, sandbox, seeding, workspace

MYPY = False
if MYPY:
    from typing import Iterator  # noqa: F401

# Python 3's `signal` wraps `_signal` in enums. In a new process, converting to them costs more than the calls do.
RAW_SIGNAL = sys.modules.get("_signal", signal)
INTEGER = struct.Struct("i")
PR_SET_CHILD_SUBREAPER = 36
CATCHABLE_ENDINGS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2)
# Far above the descriptors that a bot might write to or close by number.
FIRST_PRIVATE_DESCRIPTOR = 100


def serve(kind, path="", decoded_path="", *overrides):
    # type: (str, str, str, *str) -> None
    """Does the bot's imports once, then forks a supervisor for each socket that it is handed on stdin."""
    requests, ready = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.argv[:] = [path]
    # As an exception, an interrupt from outside would look like the bot's own crash.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    seeding.take_over()
    bot = None
    if kind == "openspiel":
        __import__("pyspiel")
    else:
        bot = formats.Bot(kind, path, decoded_path)
        bot.override(overrides)
        # Only a function needs `calls`, and loading it would slow the start of every other bot.
        imports.preload(bot.imports.libraries + ["rps_host.calls"] * (bot.kind == "exercise"))
        seeding.find_inherited()
    if hasattr(gc, "freeze"):
        gc.freeze()  # or each match would copy every page that the collector touches
    prints.flush_printed()  # or each match would print it again
    os.dup2(nowhere, 2)
    os.close(nowhere)
    os.write(ready, b"rps-host-ready\n")
    os.close(ready)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for orders in descriptors_from(requests):
        if os.fork() == 0:
            try:
                os.close(requests)
                run_supervisor(kind, bot, orders)
            finally:
                os._exit(0)
        os.close(orders)


def descriptors_from(channel):
    # type: (int) -> Iterator[int]
    """Yields the file descriptors that rps sends. The process exits when rps closes the channel."""
    while sys.version_info[0] == 2:
        yield __import__("_multiprocessing").recvfd(channel)
    import _socket

    socket, space = _socket.socket(fileno=channel), _socket.CMSG_SPACE(4)
    while True:
        attachments = socket.recvmsg(1, space)[1]
        if not attachments:
            os._exit(0)
        yield INTEGER.unpack(attachments[0][2])[0]


def run_supervisor(kind, prepared, orders):
    # type: (str, formats.Bot | None, int) -> None
    """Runs each match in a child, then ends all that the child started, as supervisor.rs does.

    After a fork, both processes copy each page that they touch. So whatever can be done once is done before the loop.
    """
    if hasattr(seeding.LIBC, "prctl"):
        seeding.LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    received = descriptors_from(orders)
    mailbox = play.map_mailbox(next(received))
    children = open_list_of_children()
    woken, wake = os.pipe()
    fcntl.fcntl(wake, fcntl.F_SETFL, os.O_NONBLOCK)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.siginterrupt(signal.SIGCHLD, False)
    floor = min(FIRST_PRIVATE_DESCRIPTOR, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)
    while True:
        lifeline, moves_in, moves_out, output, errors = islice(received, 5)
        name, seeds, rounds, memory, modes, folder = os.read(lifeline, 8192).split(b" ", 5)
        rulesets = list(islice(received, int(b"sandboxed" in modes)))
        if rulesets:
            sandbox.scope_signals()
        bot = os.fork()
        if bot == 0:
            os.setpgid(0, 0)
            RAW_SIGNAL.set_wakeup_fd(-1)
            RAW_SIGNAL.signal(RAW_SIGNAL.SIGCHLD, RAW_SIGNAL.SIG_DFL)
            os.dup2(output, 1)
            os.dup2(errors, 2)
            for descriptor in (lifeline, orders, children, woken, wake, output, errors):
                os.close(descriptor)
            for ruleset in rulesets:
                sandbox.enter(ruleset)
            if b"shielded" in modes and hasattr(signal, "pthread_sigmask"):
                signal.pthread_sigmask(signal.SIG_BLOCK, CATCHABLE_ENDINGS)
            if int(memory):
                cap_memory(int(memory))
            channel = play.Channel(hidden(moves_in, floor), hidden(moves_out, floor), mailbox, modes)
            workspace.enter(folder, prepared)
            play.match(kind, prepared or str(name.decode()), list(map(int, seeds.split(b","))), int(rounds), channel)
            os._exit(0)
        for descriptor in [moves_in, moves_out, output, errors] + rulesets:
            os.close(descriptor)
        status = end_match(bot, wait_for_either(bot, lifeline, woken), children)
        os.write(orders, b".")  # tells rps that this supervisor can run another match
        os.write(lifeline, INTEGER.pack(status))
        os.close(lifeline)


def end_match(bot, status, children):
    # type: (int, int | None, int) -> int
    """Kills the bot's processes, and gives its wait status. `status` is None if it is still running."""
    kill(-bot)
    if status is None:
        kill(bot)
        status = os.waitpid(bot, 0)[1]
    while True:
        orphans = list(filter(kill, read_numbers(children)))
        if not orphans:
            break
        for orphan in orphans:
            os.waitpid(orphan, 0)
    sandbox.end_descendants()
    return status


def cap_memory(limit):
    # type: (int) -> None
    ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if ceiling != resource.RLIM_INFINITY:
        limit = min(limit, ceiling)
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    except (ValueError, EnvironmentError):  # macOS refuses this limit
        return


def hidden(descriptor, floor):
    # type: (int, int) -> int
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD, floor)
    fcntl.fcntl(moved, fcntl.F_SETFD, fcntl.FD_CLOEXEC)
    os.close(descriptor)
    return moved


def wait_for_either(bot, lifeline, woken):
    # type: (int, int, int) -> int | None
    """Waits until the bot ends or rps closes the lifeline socket. Returns the bot's wait status, or None.

    The pipe `woken` gets a byte whenever a child ends.
    """
    while True:
        ended, status = os.waitpid(bot, os.WNOHANG)
        if ended:
            return status
        try:
            if lifeline in select.select([lifeline, woken], [], [])[0]:
                return None
            os.read(woken, 512)
        except select.error:  # Python 2 does not retry after a signal
            pass


def kill(target):
    # type: (int) -> bool
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:
        return False
    return True


def open_list_of_children():
    # type: () -> int
    """Opens the kernel's list of this supervisor's children. Call it only once, since rps intercepts each open."""
    try:
        return os.open("/proc/thread-self/children", os.O_RDONLY)
    except EnvironmentError:
        return os.open(os.devnull, os.O_RDONLY)


def read_numbers(listing):
    # type: (int) -> list[int]
    os.lseek(listing, 0, os.SEEK_SET)
    # The last word is empty, or was cut short.
    return list(map(int, os.read(listing, 65536).split(b" ")[:-1]))
