"""What a module defines, and which of its global names it uses."""

import ast
import collections

MYPY = False
if MYPY:
    from typing import Any, Iterable, Iterator  # noqa: F401

SCOPES = ("FunctionDef", "AsyncFunctionDef", "ClassDef", "Lambda")
BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


def is_scope(node):
    # type: (Any) -> bool
    return type(node).__name__ in SCOPES


def statements(block, into_scopes=False):
    # type: (Any, bool) -> Iterator[Any]
    for field in BLOCKS:
        for statement in getattr(block, field, ()):
            yield statement
            has_block = isinstance(getattr(statement, "body", getattr(statement, "cases", None)), list)
            if has_block and (into_scopes or not is_scope(statement)):
                for inner in statements(statement, into_scopes):
                    yield inner


def word(node):
    # type: (Any) -> str
    """The name, attribute or string that a node spells, if any."""
    for field in ("id", "attr", "arg", "value", "s"):
        value = vars(node).get(field)
        if isinstance(value, str):
            return value
    return ""


def parameters(function):
    # type: (Any) -> list[str]
    return [word(one) for one in getattr(function.args, "posonlyargs", []) + function.args.args]


def bound_names(statement):
    # type: (Any) -> list[str]
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name for alias in statement.names]
    if is_scope(statement):
        return [statement.name]
    pending = list(getattr(statement, "targets", [getattr(statement, "target", None)]))
    for target in pending:
        pending.extend(getattr(target, "elts", ()))
    return [target.id for target in pending if isinstance(target, ast.Name)]


def is_main_guard(statement):
    # type: (Any) -> bool
    return isinstance(statement, ast.If) and "'__main__'" in ast.dump(statement.test)


class Function(object):
    """A callable. Its first `bound` parameters already have values, as `self` does in a method."""

    def __init__(self, node, bound=0):
        # type: (Any, int) -> None
        self.node = node
        self.parameters = parameters(node)[bound:]
        self.required = len(self.parameters) - len(node.args.defaults)

    def results(self):
        # type: () -> list[Any]
        if isinstance(self.node, ast.Lambda):
            return [self.node.body]
        return [one.value for one in statements(self.node) if isinstance(one, ast.Return) and one.value]


class Module(object):
    def __init__(self, tree, text):
        # type: (Any, str) -> None
        self.tree, self.text = tree, text
        guards = [statement for statement in tree.body if is_main_guard(statement)]
        self.has_main_guard = bool(guards)
        unreached = {inner for guard in guards for inner in statements(guard)} - {
            inner for guard in guards for inner in guard.orelse
        }
        # In the order of a namespace, where a name that is bound again keeps its place.
        self.globals = collections.OrderedDict()  # type: dict[str, Any]
        for statement in statements(tree):
            if statement not in unreached:
                self.globals.update((name, statement) for name in bound_names(statement))
        self.statements = list(statements(tree, into_scopes=True))
        self.declared = {name for one in self.statements if isinstance(one, ast.Global) for name in one.names}

    def binds(self, name):
        # type: (str) -> bool
        return name in self.globals or name in self.declared

    def mentions(self, *words):
        # type: (*str) -> bool
        return any(one in self.text for one in words) and any(word(node) in words for node in ast.walk(self.tree))

    def calls(self, *names):
        # type: (*str) -> bool
        if not any(name in self.text for name in names):
            return False
        return any(isinstance(node, ast.Call) and word(node.func) in names for node in ast.walk(self.tree))

    def reads(self, name):
        # type: (str) -> bool
        """Whether it uses the value of a global, other than by calling it."""
        pending = [self.tree] if name in self.text else []
        for node in pending:
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
                return True
            if not has_local(node, name):
                called = node.func if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
                pending.extend(child for child in ast.iter_child_nodes(node) if child is not called)
        return False

    def imported(self):
        # type: () -> set[str]
        """Every component of every dotted name that the module imports."""
        imports = [one for one in self.statements if isinstance(one, (ast.Import, ast.ImportFrom))]
        names = [alias.name for one in imports for alias in one.names]
        names += [getattr(one, "module", None) or "" for one in imports]
        return set(".".join(names).split("."))

    def function(self, node, depth=8):
        # type: (Any, int) -> Function | None
        """The function that runs when the value of `node` is called, or None if the source does not show it."""
        if depth == 0:
            return None
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            return Function(node)
        if isinstance(node, ast.Name):
            return self.function(self.globals.get(node.id), depth - 1)
        if type(node).__name__ in ("Assign", "AnnAssign"):
            return self.function(node.value, depth - 1)
        if isinstance(node, ast.Attribute):
            return self.method(self.class_of(node.value), node.attr, depth)
        if not isinstance(node, ast.Call):
            return None
        if word(node.func) == "partial" and node.args:
            whole = self.function(node.args[0], depth - 1)
            return whole and Function(ast.parse("lambda obs, conf: 0", mode="eval").body)
        factory = self.globals.get(word(node.func))
        if isinstance(factory, ast.FunctionDef):
            inner = {one.name: one for one in statements(factory) if isinstance(one, ast.FunctionDef)}
            results = Function(factory).results()
            return first(self.function(inner.get(word(one), one), depth - 1) for one in results[-1:])
        return self.method(factory, "__call__", depth)

    def class_of(self, instance):
        # type: (Any) -> Any
        if isinstance(instance, ast.Name):
            instance = getattr(self.globals.get(instance.id), "value", None)
        return self.globals.get(word(instance.func)) if isinstance(instance, ast.Call) else None

    def method(self, owner, name, depth):
        # type: (Any, str, int) -> Function | None
        if depth == 0 or not isinstance(owner, ast.ClassDef):
            return None
        own = first(Function(one, 1) for one in owner.body if isinstance(one, ast.FunctionDef) and one.name == name)
        return own or first(self.method(self.globals.get(word(base)), name, depth - 1) for base in owner.bases)


def first(functions):
    # type: (Iterable[Function | None]) -> Function | None
    return next((function for function in functions if function), None)


def has_local(node, name):
    # type: (Any, str) -> bool
    if not isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return False
    body = list(statements(node)) if isinstance(node, ast.FunctionDef) else []
    if any(isinstance(one, ast.Global) and name in one.names for one in body):
        return False
    return name in parameters(node) or any(name in bound_names(one) for one in body)
