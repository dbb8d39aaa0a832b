"""Moves a match into its private directory, which rps fills with copies of the bot's files (workspace.rs)."""

import io
import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

    from .formats import Bot  # noqa: F401

KAGGLE_FOLDER = "/kaggle_simulations/agent"
TAKE_A_PATH = ("open", "stat", "lstat", "access", "listdir", "scandir", "chdir", "mkdir", "remove")


def enter(folder, bot):
    # type: (bytes, Bot | None) -> None
    os.chdir(folder)
    if bot is None:
        return
    home = os.getcwd()
    if home.endswith(bot.real_folder):
        bot.move_to(home, top=home[: -len(bot.real_folder)])
    else:
        bot.move_to(home, top="")
        if home.endswith(KAGGLE_FOLDER):
            redirect_kaggle_folder(home[: -len(KAGGLE_FOLDER)])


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
