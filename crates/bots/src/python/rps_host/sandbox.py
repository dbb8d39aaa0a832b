"""The sandbox's inner layers. rps confines the whole host, and each supervisor and match restricts itself further."""

import os
import signal
import struct

from .seeding import LIBC

# These system call numbers are the same on every processor architecture.
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
RULE_PATH_BENEATH, ACCESS_REFER, O_PATH = 1, 1 << 13, 0o10000000
SCOPE_SIGNAL = 2
HAS_SCOPED_SIGNALS = []  # type: list[bool]
# Set if this kernel's Landlock cannot restrict signals. These seccomp filters do it instead: see confine.rs.
SIGNAL_FILTERS = os.environ.pop("RPS_SIGNAL_FILTER", "")
OWN_PID = 0x76543210
PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2


def restrict(ruleset):
    # type: (int) -> None
    if LIBC.syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) != 0:
        raise OSError("cannot enter the sandbox")
    os.close(ruleset)


def enter(ruleset):
    # type: (int) -> None
    """Restricts a match's process. Call it once the process leads its own process group."""
    import ctypes

    restrict(ruleset)
    for text in filter(None, SIGNAL_FILTERS.split(";")):
        steps = [[int(number) for number in step.split(",")] for step in text.split()]
        packed = [struct.pack("HBBI", *[os.getpid() if part == OWN_PID else part for part in step]) for step in steps]
        code = ctypes.create_string_buffer(b"".join(packed))
        if LIBC.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(code))):
            raise OSError("cannot enter the sandbox")


def scope_signals():
    # type: () -> None
    """From here on, this supervisor can signal only its own descendants."""
    if not HAS_SCOPED_SIGNALS and not SIGNAL_FILTERS:
        attributes = struct.pack("QQQ", ACCESS_REFER, 0, SCOPE_SIGNAL)
        ruleset = LIBC.syscall(LANDLOCK_CREATE_RULESET, attributes, len(attributes), 0)
        # Every layer forbids moving a file between folders unless it grants that. The other layers say where.
        root = os.open("/", O_PATH)
        LIBC.syscall(LANDLOCK_ADD_RULE, ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", ACCESS_REFER, root), 0)
        os.close(root)
        restrict(ruleset)
        HAS_SCOPED_SIGNALS.append(True)


def end_descendants():
    # type: () -> None
    """Kills and reaps all of this supervisor's descendants.

    The sandbox hides /proc, so they cannot be listed. But once signals are scoped, `kill(-1)` reaches only them.
    """
    while HAS_SCOPED_SIGNALS or SIGNAL_FILTERS:
        try:
            if not HAS_SCOPED_SIGNALS:
                # No descendant could leave the match's process group, which has already been killed.
                os.waitpid(-1, 0)
            elif os.waitpid(-1, os.WNOHANG)[0] == 0:
                os.kill(-1, signal.SIGKILL)
                os.waitpid(-1, 0)
        except OSError:  # no child is left
            return
