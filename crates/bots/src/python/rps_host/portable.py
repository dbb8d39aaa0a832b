"""Decides whether a Python 2 program means the same on Python 3.

It does if it keeps to a small part of the language: integers, ASCII strings, containers and a few functions of them.
That leaves out `/`, floats, `random`, and every way to see the order of a dictionary. What can still differ, such as
`None < 1`, raises an error on Python 3, and rps does not take such an error for a result (kind.rs).
"""

import ast

from .source import Source  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

SAME_NODES = frozenset(
    "Module Expr Pass AugAssign If IfExp While Break Continue Name Load Store Subscript Index Slice Tuple List Dict "
    "BoolOp And Or UnaryOp Not USub BinOp Add Sub Mult FloorDiv Mod "
    "Compare Eq NotEq Lt LtE Gt GtE In NotIn keyword".split()
)
SAME_FUNCTIONS = ("abs", "int", "len")
SAME_METHODS = ("__getitem__", "append", "count", "endswith", "find", "get", "index", "rfind", "startswith")


def first_doubt(source):
    # type: (Source) -> str | None
    """Describes the first part of the program that may mean something else on Python 3, if there is one."""
    if source.tree is None:
        return "it is not valid Python 3"
    nodes = list(ast.walk(source.tree))  # type: list[Any]
    # A list can take in the keys of a dictionary, by `+=` or by a slice, and so show their order.
    if any(isinstance(node, ast.List) for node in nodes) and any(isinstance(node, ast.Dict) for node in nodes):
        return "it may depend on the order of a dictionary"
    # Python 2 has no such escapes in a plain string.
    if not isinstance(source.text, str) or any("\\" + letter in source.text for letter in "uUN"):
        return "its strings may mean something else"
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    ranges = [node.iter for node in nodes if isinstance(node, ast.For) and is_call_of(node.iter, "range")]
    doubtful_lines = []
    for parent in nodes:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Name) and node in called:
                is_same = node.id not in assigned
            elif isinstance(node, ast.Name):
                is_same = node.id == "input" or node.id in assigned and not hasattr(__import__("builtins"), node.id)
            else:
                is_same = node in ranges or is_same_on_both(node)
            if not is_same:
                doubtful_lines.append(getattr(node, "lineno", getattr(parent, "lineno", 1)))
    return "line %d may mean something else" % min(doubtful_lines) if doubtful_lines else None


def is_same_on_both(node):
    # type: (Any) -> bool
    """Judges `node` itself, and not the nodes inside it."""
    if isinstance(node, ast.Assign):
        return not any(map(is_unpacking, node.targets)) or is_written_out(node.value) and is_flat(node.targets)
    if isinstance(node, ast.For):
        return not is_unpacking(node.target) and (is_written_out(node.iter) or is_call_of(node.iter, "range"))
    if isinstance(node, ast.Attribute):
        return node.attr in SAME_METHODS
    if is_call_of(node, "max", "min"):
        return len(node.args) != 1 or is_written_out(node.args[0])
    if is_call_of(node, "str"):
        return [getattr(argument, "id", None) for argument in node.args] == ["input"]
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Attribute) or is_call_of(node, *SAME_FUNCTIONS)
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            return node.value.isascii() and "%" not in node.value
        return node.value is None or isinstance(node.value, int)
    return type(node).__name__ in SAME_NODES


def is_call_of(node, *names):
    # type: (Any, *str) -> bool
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in names


def is_unpacking(target):
    # type: (Any) -> bool
    return isinstance(target, (ast.Tuple, ast.List))


def is_flat(targets):
    # type: (list[Any]) -> bool
    return not any(is_unpacking(inner) for target in targets for inner in getattr(target, "elts", ()))


def is_written_out(node):
    # type: (Any) -> bool
    """Whether it is a string, a tuple or a list as the source spells it, so that its order is known."""
    return isinstance(node, (ast.Constant, ast.Tuple, ast.List))
