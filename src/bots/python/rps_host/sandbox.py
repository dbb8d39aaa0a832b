"""The sandbox's inner layers. rps has confined this whole host, and each warden and match narrows that."""

import os
import signal
import struct

from .seeding import LIBC

# The same on every processor.
LANDLOCK_CREATE_RULESET, LANDLOCK_RESTRICT_SELF = 444, 446
SCOPE_SIGNAL = 2
HAS_SCOPED_SIGNALS = []  # type: list[bool]


def restrict(ruleset):
    # type: (int) -> None
    if LIBC.syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) != 0:
        raise OSError("cannot enter the sandbox")
    os.close(ruleset)


def scope_signals():
    # type: () -> None
    """From here on, this warden can signal only its own descendants."""
    if not HAS_SCOPED_SIGNALS:
        attributes = struct.pack("QQQ", 0, 0, SCOPE_SIGNAL)
        restrict(LIBC.syscall(LANDLOCK_CREATE_RULESET, attributes, len(attributes), 0))
        HAS_SCOPED_SIGNALS.append(True)


def end_descendants():
    # type: () -> None
    """/proc is hidden, so they cannot be listed. But a signal to everyone now reaches only them."""
    while HAS_SCOPED_SIGNALS:
        try:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                os.kill(-1, signal.SIGKILL)
                os.waitpid(-1, 0)
        except OSError:  # no child is left
            return
