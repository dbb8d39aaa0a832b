"""The warm host, and the wardens that it forks, each for one match at a time. The other side is host.rs."""

import fcntl
import gc
import os
import resource
import select
import signal
import struct
import sys

from . import formats, imports, play, prints, sandbox, seeding, workspace

PR_SET_CHILD_SUBREAPER = 36
# Far above the descriptors that a bot might write to or close by number.
FIRST_PRIVATE_DESCRIPTOR = 100


def serve(kind, path="", decoded_path="", *overrides):
    # type: (str, str, str, *str) -> None
    """Does the bot's imports once, then forks a warden for each socket that it is handed on stdin."""
    requests, ready = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.argv[:] = [path]
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # As an exception, an interrupt from outside would look like the bot's own crash.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    seeding.take_over()
    bot = None
    if kind == "openspiel":
        __import__("pyspiel")
    else:
        bot = formats.Bot(kind, path, decoded_path)
        if overrides:
            bot.source.override(overrides)
        imports.preload(bot.imports.libraries)
        seeding.find_inherited()
    if hasattr(gc, "freeze"):
        gc.freeze()  # or each match would copy every page that the collector touches
    prints.flush_printed()  # or each match would print it again
    os.dup2(nowhere, 2)
    os.close(nowhere)
    os.write(ready, b"rps-host-ready\n")
    os.close(ready)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        orders = receive_descriptor(requests)
        if os.fork() == 0:
            try:
                os.close(requests)
                if hasattr(seeding.LIBC, "prctl"):
                    seeding.LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
                children = open_list_of_children()
                while True:
                    guard(kind, bot, orders, children)
            finally:
                os._exit(0)
        os.close(orders)


def receive_descriptor(requests):
    # type: (int) -> int
    if sys.version_info[0] == 2:
        return int(__import__("_multiprocessing").recvfd(requests))
    import _socket

    channel = _socket.socket(fileno=requests)
    _, attachments, _, _ = channel.recvmsg(1, _socket.CMSG_SPACE(4))
    channel.detach()
    if not attachments:
        os._exit(0)
    return int(struct.unpack("i", attachments[0][2])[0])


def guard(kind, prepared, orders, children):
    # type: (str, formats.Bot | None, int, int) -> None
    """Runs one match in a child, then ends all that the child started, as warden.rs does."""
    lifeline, moves_in, moves_out, output, errors = [receive_descriptor(orders) for _ in range(5)]
    name, seeds, rounds, memory, is_sandboxed, is_watched, folder = os.read(lifeline, 8192).split(b" ", 6)
    rulesets = [receive_descriptor(orders) for _ in range(int(is_sandboxed))]
    if rulesets:
        sandbox.scope_signals()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    bot = os.fork()
    if bot == 0:
        os.setpgid(0, 0)
        os.close(lifeline)
        os.close(orders)
        os.close(children)
        os.dup2(output, 1)
        os.close(output)
        os.dup2(errors, 2)
        os.close(errors)
        for ruleset in rulesets:
            sandbox.restrict(ruleset)
        if int(memory):
            cap_memory(int(memory))
        workspace.enter(folder)
        channel = play.Channel(hidden(moves_in), hidden(moves_out), is_watched == b"1")
        play.match(
            kind, prepared or str(name.decode()), [int(seed) for seed in seeds.split(b",")], int(rounds), channel
        )
        os._exit(0)
    for descriptor in [moves_in, moves_out, output, errors] + rulesets:
        os.close(descriptor)
    status = wait_for_either(bot, lifeline)
    kill(-bot)
    if status is None:
        kill(bot)
        status = os.waitpid(bot, 0)[1]
    while True:
        orphans = [orphan for orphan in read_numbers(children) if kill(orphan)]
        if not orphans:
            break
        for orphan in orphans:
            os.waitpid(orphan, 0)
    sandbox.end_descendants()
    os.write(orders, b".")  # fit for another match
    os.write(lifeline, struct.pack("i", status))
    os.close(lifeline)


def cap_memory(limit):
    # type: (int) -> None
    ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if ceiling != resource.RLIM_INFINITY:
        limit = min(limit, ceiling)
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
    except (ValueError, EnvironmentError):  # macOS refuses this limit
        return


def hidden(descriptor):
    # type: (int) -> int
    floor = min(FIRST_PRIVATE_DESCRIPTOR, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD, floor)
    fcntl.fcntl(moved, fcntl.F_SETFD, fcntl.FD_CLOEXEC)
    os.close(descriptor)
    return moved


def wait_for_either(bot, lifeline):
    # type: (int, int) -> int | None
    """The bot's wait status, or None if the lifeline ended first."""
    woken, wake = os.pipe()
    fcntl.fcntl(wake, fcntl.F_SETFL, os.O_NONBLOCK)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.siginterrupt(signal.SIGCHLD, False)
    ended, status = os.waitpid(bot, os.WNOHANG)
    while not ended:
        try:
            if lifeline in select.select([lifeline, woken], [], [])[0]:
                break
            os.read(woken, 512)
        except select.error:  # Python 2 does not retry after a signal
            pass
        ended, status = os.waitpid(bot, os.WNOHANG)
    signal.set_wakeup_fd(-1)
    os.close(woken)
    os.close(wake)
    return status if ended else None


def kill(target):
    # type: (int) -> bool
    try:
        os.kill(target, signal.SIGKILL)
    except OSError:
        return False
    return True


def open_list_of_children():
    # type: () -> int
    """Once for all matches, since each open waits for rps to look at it."""
    try:
        return os.open("/proc/thread-self/children", os.O_RDONLY)
    except EnvironmentError:
        return os.open(os.devnull, os.O_RDONLY)


def read_numbers(listing):
    # type: (int) -> list[int]
    os.lseek(listing, 0, os.SEEK_SET)
    # The last word is empty, or was cut short.
    return [int(number) for number in os.read(listing, 65536).split(b" ")[:-1]]
