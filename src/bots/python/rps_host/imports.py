"""Reads a bot's source, and imports the libraries that it uses without running any of it."""

import ast
import codecs
import os
import sys
import types

KAGGLE_UTILS = "kaggle_environments.envs.rps.utils"
# By the difference of the two moves.
SCORES = (0, 1, -1)
# Importing these is an action.
NEVER_PRELOADED = ("__main__", "__future__", "antigravity", "this")


def read_source(path):
    # type: (str) -> bytes
    """The file as bytes that Python compiles, however an editor saved it."""
    with open(path, "rb") as file:
        source = file.read()
    if source[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return source.decode("utf-16").encode("utf-8")
    try:
        source.decode("utf-8")
    except UnicodeDecodeError:
        if b"coding" not in b"".join(source.splitlines()[:2]) and sys.version_info[0] > 2:
            return source.decode("cp1252", "replace").encode("utf-8")
    return source


def preload(path):
    # type: (str) -> None
    libraries = libraries_of(path, os.path.dirname(path), set())
    from_kaggle = [name for name in libraries if name.split(".")[0] == "kaggle_environments"]
    needs_real_kaggle = not all((KAGGLE_UTILS + ".get_score").startswith(name) for name in from_kaggle)
    for name in libraries:
        if name not in NEVER_PRELOADED and (needs_real_kaggle or name not in from_kaggle):
            try_import(name)
    if "numpy" in sys.modules:
        try_import("numpy.random")
    if "kaggle_environments" not in sys.modules:
        provide_kaggle_utils()


def try_import(name):
    # type: (str) -> None
    try:
        __import__(name)
    except (Exception, SystemExit):  # the bot meets the same error, with its own traceback
        return


def libraries_of(path, folder, seen):
    # type: (str, str, set[str]) -> list[str]
    """What the file imports from outside `folder`, itself or through the modules in there."""
    if path in seen:
        return []
    seen.add(path)
    try:
        names = imported_names(ast.parse(read_source(path)))
    except Exception:  # reported when the bot is compiled for a match
        return []
    libraries = []
    for name in names:
        top, inner = os.path.join(folder, name.split(".")[0]), os.path.join(folder, *name.split("."))
        candidates = [top + ".py", os.path.join(top, "__init__.py"), inner + ".py"]
        own_files = [candidate for candidate in candidates if os.path.isfile(candidate)]
        for own_file in own_files:
            libraries += libraries_of(own_file, folder, seen)
        if not own_files:
            libraries.append(name)
    return libraries


def imported_names(tree):
    # type: (ast.AST) -> list[str]
    names = []  # type: list[str]
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
            names += [node.module + "." + alias.name for alias in node.names if alias.name != "*"]
        elif not (isinstance(node, ast.If) and "'__main__'" in ast.dump(node.test)):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
    return names


def get_score(left_move, right_move):
    # type: (int, int) -> int
    return SCORES[int(left_move - right_move) % 3]


def provide_kaggle_utils():
    # type: () -> None
    """Agents import one small function from a very large package."""
    parts = KAGGLE_UTILS.split(".")
    member = {"get_score": get_score}  # type: dict[str, object]
    while parts:
        module = sys.modules[".".join(parts)] = types.ModuleType(".".join(parts))
        module.__dict__.update(member, __path__=[])
        member = {parts.pop(): module}
