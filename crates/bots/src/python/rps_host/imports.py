"""Finds what a bot imports, and imports its libraries without running any of its own code."""

import ast
import os
import sys
import types

from .source import Source, read  # noqa: F401

KAGGLE = "kaggle_environments"
KAGGLE_UTILS = "kaggle_environments.envs.rps.utils"
# A round's score, indexed by the difference of the two moves.
SCORES = (0, 1, -1)
# The module search path before any bot has added to it.
LIBRARY_PATH = list(sys.path)
# These are not ordinary libraries: importing them runs a program, prints or has some other special effect.
NEVER_PRELOADED = ("__main__", "__future__", "antigravity", "this")


class Imports(object):
    """Where a bot's own modules are, and what else it imports."""

    def __init__(self, source, is_folder_first):
        # type: (Source, bool) -> None
        self.path, self.folder = source.path, os.path.dirname(source.path)
        self.is_folder_first = is_folder_first
        names = imported_names(source.tree) if source.tree else []
        self.is_relative = any(name.startswith(".") for name in names)
        self.is_regular_package = os.path.isfile(os.path.join(self.folder, "__init__.py"))
        self.is_package_hidden = hides_own_package(self.path, names)
        self.roots = roots_above(self.folder, names, self.is_relative)
        if self.is_package_hidden and not self.is_relative:
            self.roots.insert(0, os.path.dirname(self.folder))
        self.package = None  # type: str | None
        if self.is_relative:
            self.package = os.path.relpath(self.folder, self.roots[0]).replace(os.sep, ".")
        # PYTHONPATH may name these too, which does not make libraries of the bot's own modules.
        self.own_folders = [self.folder] + [root for root in self.roots if not root.endswith("-packages")]
        self.seen = {self.path}
        self.libraries = self.libraries_among(names, self.folder)

    def libraries_among(self, names, beside):
        # type: (list[str], str) -> list[str]
        """The libraries among `names`, and the libraries that the bot's own modules among `names` import."""
        libraries = []
        for name in names:
            dots = len(name) - len(name.lstrip("."))
            homes = [os.path.join(beside, *[".."] * (dots - 1))] if dots else [self.folder] + self.roots
            own_files = [os.path.normpath(file) for home in homes for file in files_of(name[dots:], home)]
            is_hidden = self.is_folder_first and self.path not in own_files and files_of(name, self.folder)
            if not dots and (not own_files or not is_hidden and is_installed(name, self.own_folders)):
                libraries.append(name)
                continue
            for file in own_files:
                if file not in self.seen:
                    self.seen.add(file)
                    libraries += self.libraries_among(imported_by(file), os.path.dirname(file))
        return libraries


def hides_own_package(path, names):
    # type: (str, list[str]) -> bool
    """Whether the bot `owl/agent.py` means the package `owl`, though it has a module `owl/owl.py` beside it."""
    folder = os.path.dirname(path)
    package, marker = os.path.basename(folder), os.path.join(folder, "__init__.py")
    if not files_of(package, folder):
        return False
    if any(name.startswith(".") for name in names):
        return True
    inner = [name[len(package) + 1 :] for name in names if name.startswith(package + ".")]
    is_nested = os.path.isdir(os.path.join(folder, package))
    imports_submodule = any(files_of(name, folder) not in ([], [path]) for name in inner)
    has_contents = package in names and os.path.isfile(marker) and os.path.getsize(marker) > 0
    return imports_submodule or has_contents and not is_nested


def roots_above(folder, names, is_relative):
    # type: (str, list[str], bool) -> list[str]
    """The folders that `python -m` could run the bot from: those above its package, and the current directory."""
    ancestors = [folder]
    while os.path.dirname(ancestors[-1]) != ancestors[-1]:
        ancestors.append(os.path.dirname(ancestors[-1]))
    tops = {name.split(".")[0] for name in names if files_of(name, folder) == []}
    packages = [one for one in ancestors[:-1] if os.path.basename(one) in tops]
    if is_relative:
        levels = max(len(name) - len(name.lstrip(".")) for name in names)
        marked = [one for one in ancestors[levels:-1] if os.path.isfile(os.path.join(one, "__init__.py"))]
        packages.insert(0, (ancestors[:levels] + marked)[-1])
    return [os.path.dirname(one) for one in packages] + [one for one in ancestors[1:] if one == os.getcwd()]


def files_of(name, folder):
    # type: (str, str) -> list[str]
    """The files in `folder` that importing `name` runs."""
    parts = name.split(".")
    stems = [os.path.join(folder, *parts[: depth + 1]) for depth in range(len(parts))]
    candidates = [file for stem in stems for file in (stem + ".py", os.path.join(stem, "__init__.py"))]
    return [file for file in candidates if os.path.isfile(file)]


def is_installed(name, own_folders):
    # type: (str, list[str]) -> bool
    top = name.split(".")[0]
    own = [os.path.realpath(folder) for folder in own_folders]
    elsewhere = [folder for folder in LIBRARY_PATH if os.path.realpath(folder) not in own]
    return top in sys.builtin_module_names or any(files_of(top, folder) for folder in elsewhere)


def imported_by(path):
    # type: (str) -> list[str]
    try:
        return imported_names(ast.parse(read(path)))
    except Exception:  # the bot meets the same error
        return []


def preload(libraries):
    # type: (list[str]) -> None
    from_kaggle = [name for name in libraries if name.split(".")[0] == KAGGLE]
    needs_real_kaggle = not all((KAGGLE_UTILS + ".get_score").startswith(name) for name in from_kaggle)
    for name in libraries:
        if name not in NEVER_PRELOADED and (needs_real_kaggle or name not in from_kaggle):
            try_import(name)
    if "numpy" in sys.modules:
        try_import("numpy.random")
    if KAGGLE not in sys.modules:
        provide_kaggle_utils()


def try_import(name):
    # type: (str) -> None
    try:
        __import__(name)
    except (Exception, SystemExit):  # the bot meets the same error, with its own traceback
        return


def imported_names(tree):
    # type: (ast.AST) -> list[str]
    """The names that `tree` imports, with any leading dots, and each attribute that it uses of Kaggle's package."""
    names = []  # type: list[str]
    kaggle_aliases = set()
    attributes = []
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
            kaggle_aliases |= {
                one.asname or KAGGLE
                for one in node.names
                if one.name == KAGGLE or not one.asname and one.name.startswith(KAGGLE + ".")
            }
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names.append(module)
            prefix = module + "." if node.module else module
            names += [prefix + alias.name for alias in node.names if alias.name != "*" or module == KAGGLE]
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            attributes.append((node.value.id, node.attr))
        elif not (isinstance(node, ast.If) and "'__main__'" in ast.dump(node.test)):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
    return names + [KAGGLE + "." + attribute for owner, attribute in attributes if owner in kaggle_aliases]


def get_score(left_move, right_move):
    # type: (int, int) -> int
    return SCORES[int(left_move - right_move) % 3]


def provide_kaggle_utils():
    # type: () -> None
    """Installs a stand-in for Kaggle's very large package, since many agents import only `get_score` from it."""
    parts = KAGGLE_UTILS.split(".")
    member = {"get_score": get_score}  # type: dict[str, object]
    while parts:
        module = sys.modules[".".join(parts)] = types.ModuleType(".".join(parts))
        module.__dict__.update(member, __path__=[])
        member = {parts.pop(): module}
