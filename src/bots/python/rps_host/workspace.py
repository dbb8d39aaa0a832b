"""A bot's private directory, where each file starts as a symbolic link. The other side is workspace.rs.

A symbolic link to a file is replaced with a copy before the bot writes to it. A symbolic link to a folder is replaced
with a folder of symbolic links before the bot writes in it or walks it. So a match copies only what it touches.
"""

import io
import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

KAGGLE_FOLDER = "/kaggle_simulations/agent"
SCRATCH = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
WRITING = os.O_WRONLY | os.O_RDWR
# Python's audit events that change a file. For those that change directory entries, the number of path arguments.
CHANGES_FILE = ("os.truncate", "os.chmod", "os.utime", "sqlite3.connect", "os.rmdir", "os.chdir")
CHANGES_ENTRIES = {"os.remove": 1, "os.mkdir": 1, "os.rename": 2}
EVENTS = frozenset(CHANGES_FILE + tuple(CHANGES_ENTRIES) + ("open", "os.listdir", "os.scandir", "shutil.rmtree"))
TAKE_A_PATH = ("open", "stat", "lstat", "access", "listdir", "scandir", "chdir", "mkdir", "remove")


def enter(folder):
    # type: (bytes) -> None
    os.chdir(folder)
    workspace = Workspace(os.getcwd())
    if workspace.home == workspace.top + KAGGLE_FOLDER:
        redirect_kaggle_folder(workspace.top)

    def on_event(event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        if event in EVENTS and not workspace.is_busy:
            workspace.is_busy = True
            try:
                workspace.before(event, arguments)
            finally:
                workspace.is_busy = False

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(on_event)
    else:
        imitate_audit_events(on_event)


class Workspace(object):
    def __init__(self, home):
        # type: (str) -> None
        self.home = home
        # `top` stands in for `/`, so that the folders above the bot's are private too. It is inside the host's folder.
        self.top = os.path.join(SCRATCH, *home[len(SCRATCH) + 1 :].split(os.sep)[:2])
        self.is_busy = False
        self.fetched = set()  # type: set[str]

    def before(self, event, arguments):
        # type: (str, tuple[Any, ...]) -> None
        path = arguments[0]
        if event in CHANGES_FILE or event == "open" and arguments[2] & WRITING:
            self.reach(path, including_last=True)
        elif event in CHANGES_ENTRIES:
            for path in arguments[: CHANGES_ENTRIES[event]]:
                self.reach(path, including_last=False)
        elif event == "os.scandir" or event == "shutil.rmtree":
            self.unfold_entries(self.reach(path, including_last=True), all_the_way=event == "shutil.rmtree")
        elif ".." in as_text(path):
            place = self.reach(path, including_last=False)
            if event == "os.listdir" and place:
                self.fetch_all(place)

    def reach(self, path, including_last):
        # type: (Any, bool) -> str | None
        """Replaces the symbolic links along `path` with private copies.

        Returns the resolved path, or None if it is outside this workspace.
        """
        parts = os.path.join(os.getcwd(), as_text(path)).split(os.sep)
        parts = [part for part in parts if part not in ("", ".")]
        place = os.sep
        for depth, part in enumerate(parts, 1):
            place = os.path.dirname(place) if part == ".." else os.path.join(place, part)
            if place.startswith(self.top + os.sep):
                self.fetch(place)
                if including_last or depth < len(parts):
                    self.make_private(place)
        return place if (place + os.sep).startswith(self.top + os.sep) else None

    def fetch(self, place):
        # type: (str) -> None
        """Creates the symbolic link for an entry of a folder above the bot's, the first time that it is used."""
        if self.home.startswith(os.path.dirname(place) + os.sep) and place not in self.fetched:
            self.fetched.add(place)
            original = place[len(self.top) :]
            if not os.path.lexists(place) and os.path.exists(original):
                os.symlink(original, place)

    def fetch_all(self, folder):
        # type: (str) -> None
        if self.home.startswith(folder + os.sep):
            for name in names_in(folder[len(self.top) :] + os.sep):
                self.fetch(os.path.join(folder, name))

    def make_private(self, link):
        # type: (str) -> None
        if not os.path.islink(link):
            return
        original = os.path.realpath(link)
        if original.startswith(self.top + os.sep):
            return
        os.unlink(link)
        if os.path.isdir(original):
            os.mkdir(link)
            for name in names_in(original):
                os.symlink(os.path.join(original, name), os.path.join(link, name))
        elif os.path.isfile(original):
            __import__("shutil").copyfile(original, link)

    def unfold_entries(self, folder, all_the_way):
        # type: (str | None, bool) -> None
        """Replaces symbolic links to folders with real folders, since `os.walk`, `rglob` and `rmtree` skip
        such links.
        """
        if folder is None:
            return
        self.fetch_all(folder)
        for name in names_in(folder):
            entry = os.path.join(folder, name)
            if os.path.isdir(entry) and (not os.path.islink(entry) or stands_for_folder(entry)):
                self.make_private(entry)
                if all_the_way:
                    self.unfold_entries(entry, all_the_way)


def stands_for_folder(link):
    # type: (str) -> bool
    """Whether rps made this symbolic link in place of a real folder.

    It is false for the user's own symbolic links, which may form a loop, and for the temporary folder of a run.
    """
    original = os.readlink(link)
    if original.startswith(SCRATCH + os.sep) and os.path.islink(original):  # beside a notebook
        original = os.readlink(original)
    is_scratch = os.path.basename(original).startswith("rps-") and os.path.isdir(os.path.join(original, "rps_host"))
    return os.path.isabs(original) and not os.path.islink(original) and not is_scratch


def names_in(folder):
    # type: (str) -> list[str]
    try:
        return os.listdir(folder)
    except OSError:  # the bot's own call will report the error
        return []


def as_text(path):
    # type: (Any) -> str
    if isinstance(path, int):
        link = "/proc/self/fd/%d" % path
        return os.readlink(link) if os.path.isdir(link) else os.devnull
    return str(
        os.fsdecode(path or ".") if hasattr(os, "fsdecode") else path if isinstance(path, str) else path.encode("utf-8")
    )


def wrap(module, name, prepare):
    # type: (Any, str, Any) -> None
    """Wraps `module.name`. `prepare` gets each call's arguments, and returns the first argument to use."""
    plain = getattr(module, name)
    setattr(module, name, Wrapped(plain, prepare))
    for abilities in ("supports_fd", "supports_dir_fd", "supports_follow_symlinks"):
        if plain in getattr(os, abilities, ()):
            getattr(os, abilities).add(getattr(module, name))


class Wrapped(object):
    """A wrapped function. It is an object so that, like a built-in, it is not bound to `self` as a class attribute."""

    def __init__(self, plain, prepare):
        # type: (Any, Any) -> None
        self.plain, self.prepare = plain, prepare

    def __call__(self, *arguments, **named):
        # type: (*Any, **Any) -> Any
        if arguments:
            arguments = (self.prepare(*arguments, **named),) + arguments[1:]
        return self.plain(*arguments, **named)


def imitate_audit_events(on_event):
    # type: (Any) -> None
    """Reports file operations by wrapping their functions, for Pythons before 3.8, which have no audit hooks."""

    def before_open(path, mode="r", *_, **__):
        # type: (Any, str, *Any, **Any) -> Any
        on_event("open", (path, mode, WRITING if set(mode) & set("wa+") else 0))
        return path

    def announce(event):
        # type: (str) -> Any
        return lambda *arguments, **_: on_event(event, arguments) or arguments[0]

    for module in (sys.modules[len.__module__], io):
        wrap(module, "open", before_open)
    for name in ("remove", "mkdir", "rmdir", "chdir"):
        wrap(os, name, announce("os." + name))
    wrap(os, "unlink", announce("os.remove"))
    wrap(os, "scandir" if hasattr(os, "scandir") else "listdir", announce("os.scandir"))
    if "shutil" in sys.modules:
        wrap(sys.modules["shutil"], "rmtree", announce("shutil.rmtree"))


def redirect_kaggle_folder(top):
    # type: (str) -> None
    """Redirects paths in Kaggle's agent folder to the workspace.

    This handles paths that the bot builds as it runs. rps has already replaced those written out in its code.
    """

    def redirected(path, *_, **__):
        # type: (Any, *Any, **Any) -> Any
        text = path.__fspath__() if hasattr(path, "__fspath__") else path
        return top + text if isinstance(text, str) and text.startswith(os.path.dirname(KAGGLE_FOLDER)) else path

    for module in (sys.modules[len.__module__], io):
        wrap(module, "open", redirected)
    for name in TAKE_A_PATH:
        if hasattr(os, name):
            wrap(os, name, redirected)
