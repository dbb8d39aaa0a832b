"""The constants at the top of a bot's file, and other values for them. The other side is constants.rs.

It imports nothing of this package, since it is also run alone, as the text of `python -c`.
"""

import ast
import os
import sys
import types

MYPY = False
if MYPY:
    from typing import Any, Iterator, Sequence  # noqa: F401

SCOPES = ("FunctionDef", "AsyncFunctionDef", "ClassDef")
LITERALS = ("Constant", "Num", "Str", "Bytes", "NameConstant")
COMPOUNDS = ("BinOp", "UnaryOp", "Tuple", "List", "Set", "Dict", "Call")
PLAIN_NAMES = ("True", "False", "None", "float", "int", "math")


class Refusal(Exception):
    pass


class Assignment(object):
    def __init__(self, name, value, statement, block):
        # type: (str, Any, Any, list[Any]) -> None
        self.name, self.value, self.statement, self.block = name, value, statement, block


def kind(node):
    # type: (Any) -> str
    return type(node).__name__


def assignments(block, is_main):
    # type: (list[Any], bool) -> Iterator[Assignment]
    """Those outside functions and classes. An rpscontest bot has its constants under `if not input:`."""
    for statement in block:
        if kind(statement) in ("Assign", "AnnAssign") and statement.value:
            for target in getattr(statement, "targets", None) or [statement.target]:
                for name, value in unpacked(target, statement.value):
                    yield Assignment(name, value, statement, block)
        elif kind(statement) not in SCOPES:
            is_skipped = not is_main and kind(statement) == "If" and "'__main__'" in ast.dump(statement.test)
            for field in ("orelse",) if is_skipped else ("body", "handlers", "orelse", "finalbody"):
                inner = getattr(statement, field, None)
                for assignment in assignments(inner if isinstance(inner, list) else [], is_main):
                    yield assignment


def unpacked(target, value):
    # type: (Any, Any) -> list[tuple[str, Any]]
    """Each name in `target` with its part of `value`, or with None if the text does not show that."""
    if isinstance(target, ast.Name):
        return [(target.id, value)]
    targets, values = getattr(target, "elts", []), getattr(value, "elts", [])
    if len(targets) != len(values):
        values = [None] * len(targets)
    return [pair for one, part in zip(targets, values) for pair in unpacked(one, part)]


def is_plain(node, constants):
    # type: (Any, list[str]) -> bool
    """Whether it is made of literals, arithmetic and earlier constants."""
    if isinstance(node, ast.Name):
        return node.id in PLAIN_NAMES or node.id in constants
    if isinstance(node, ast.Attribute):
        return getattr(node.value, "id", "") == "math"
    if kind(node) in COMPOUNDS:
        return all(is_plain(part, constants) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return kind(node) in LITERALS


def names(found):
    # type: (list[Assignment]) -> list[str]
    constants = []  # type: list[str]
    for assignment in found:
        if assignment.name not in constants and is_plain(assignment.value, constants):
            constants.append(assignment.name)
    return constants


def is_string(node):
    # type: (Any) -> bool
    if isinstance(node, ast.BinOp):
        return is_string(node.left) or is_string(node.right)
    return kind(node) == "Str" or kind(node) == "Constant" and isinstance(node.value, str)


def is_literal(text):
    # type: (str) -> bool
    try:
        ast.literal_eval(text)
    except Exception:  # which one depends on the text, and on the version of Python
        return False
    return True


def literal(text, assignment):
    # type: (str, Assignment) -> Any
    """The syntax tree of the value that `text` stands for. Nothing in it can run."""
    text = text.strip()
    if is_string(assignment.value) and text != "None" and not text.startswith(("'", '"')):
        text = repr(text)
    if not is_literal(text):
        raise Refusal(
            "`%s` is no value for %s; write a Python literal, such as 3, -0.5, True, None, 'text' or [1, 2]"
            % (text[:60], assignment.name)
        )
    return ast.parse(text, mode="eval").body


def override(tree, settings, is_main=False):
    # type: (Any, Sequence[str], bool) -> None
    """Each setting is NAME=TEXT. It is assigned straight after the file's own value, and on the same line."""
    found = list(assignments(tree.body, is_main))
    constants = names(found)
    for setting in settings:
        name, _, text = setting.partition("=")
        if name not in constants:
            has = "those that it has are " + ", ".join(constants) if constants else "it has none"
            raise Refusal("there is no constant `%s` at its top level; %s" % (name[:60], has))
        own = [assignment for assignment in found if assignment.name == name]
        if len(own) > 1:
            raise Refusal(
                "%s is assigned more than once at its top level, on lines %s, so one value would undo another; "
                "assign it once" % (name, " and ".join(str(one.statement.lineno) for one in own))
            )
        statement, block = own[0].statement, own[0].block
        replacement = ast.Assign([ast.Name(name, ast.Store())], literal(text, own[0]))
        for node in ast.walk(replacement):
            ast.copy_location(node, statement)
        block.insert(block.index(statement) + 1, replacement)


def check(role, *settings):
    # type: (str, *str) -> None
    """For the code on stdin, prints `constants` and their names, or `refused` and why."""
    code = getattr(sys.stdin, "buffer", sys.stdin).read()  # type: Any
    try:
        tree = ast.parse(code.decode("utf-8") if sys.version_info[0] > 2 else code)
        answer = "constants " + " ".join(names(list(assignments(tree.body, role == "script"))))
        override(tree, settings, role == "script")
    except SyntaxError as error:
        answer = "refused it has a syntax error (line %s: %s)" % (error.lineno, error.msg)
    except Refusal as refusal:
        answer = "refused %s" % refusal
    sys.stdout.write("\n" + " ".join(answer.split()) + "\n")


def run_script(*arguments):
    # type: (*str) -> None
    """As `python SCRIPT ...` would. The arguments are the settings, `--`, the script and its own."""
    end = arguments.index("--")
    sys.argv[:] = arguments[end + 1 :]
    path = sys.argv[0]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    override(tree, arguments[:end], is_main=True)
    main = types.ModuleType("__main__")
    main.__file__ = path
    # Python 2 empties a module that nothing refers to.
    sys.modules["rps_constants"], sys.modules["__main__"] = sys.modules["__main__"], main
    try:
        exec(compile(tree, path, "exec", dont_inherit=True), main.__dict__)
    except Exception as error:
        trace = sys.exc_info()[2]  # type: Any
        __import__("traceback").print_exception(type(error), error, trace.tb_next)
        sys.exit(1)
