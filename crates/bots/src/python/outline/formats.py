"""Which formats a module's definitions fit."""

import ast
import json
import sys

from .definitions import Function, Module, bound_names, parameters, word
from .parsing import parse

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

KAGGLE_KEYS = ("step", "reward", "signs", "episodeSteps", "lastOpponentAction")
TEST_TOOLS = {"unittest", "pytest", "RPS_game"}


def main(sources, outlines):
    # type: (str, str) -> None
    """Reads the file `sources` and writes the file `outlines`. Each has one line of JSON for each Python file."""
    with open(sources, "rb") as lines, open(outlines, "w") as out:
        for line in lines:
            text, is_program = json.loads(line.decode("utf-8"))
            out.write(json.dumps(outline(text if sys.version_info[0] > 2 else text.encode("utf-8"), is_program)) + "\n")


def outline(text, is_program):
    # type: (str, bool) -> dict[str, Any]
    """The fields of `Outline` in outline.rs. `is_program` says that the file can be run by itself."""
    tree, mistake = parse(text)
    module = Module(tree, text)
    imported = module.imported()
    formats = named_formats(module)
    is_openspiel = bool(imported & {"pyspiel", "open_spiel"}) and is_openspiel_agent(module, formats)
    talks = not formats and (module.mentions("stdin") or "stdin" in imported or module.calls("input", "raw_input"))
    is_certain = bool(formats) and (formats != ["kaggle"] or any(map(may_be_callable, module.globals.values())))
    if is_openspiel:
        formats = []
    elif not formats and not talks:
        formats = shaped_formats(module, is_program)
    entry = "player" if formats == ["fcc"] else "agent"
    is_borrowed = isinstance(module.globals.get(entry), ast.ImportFrom) and (formats == ["fcc"] or not is_certain)
    if is_borrowed:
        is_runner = module.reads(entry) or module.calls(entry) or bool(imported & TEST_TOOLS)
    else:
        is_runner = not formats and (module.has_main_guard or "main" in module.globals or bool(imported & TEST_TOOLS))
    return {
        "formats": formats,
        "is_certain": is_certain and not is_openspiel,
        "is_runner": is_runner and not is_openspiel and not (talks or is_program and not formats),
        "is_openspiel": is_openspiel,
        "mistake": mistake,
        "functions": functions(module),
    }


def functions(module):
    # type: (Module) -> list[tuple[str, str | None]]
    """Each name that may be a function, and how it would be called if it were named as a player."""
    found = []  # type: list[tuple[str, str | None]]
    for name, statement in module.globals.items():
        function = module.function(statement)
        if function:
            found.append((name, convention(function)))
        elif module.method(statement, "move", 8):
            found.append((name, "udacity"))
    return found


def convention(function):
    # type: (Function) -> str | None
    count, has_rest = len(function.parameters), bool(function.node.args.vararg)
    if takes_observation(function) and function.required <= 2:
        return "kaggle"
    called = [node.func for node in ast.walk(function.node) if isinstance(node, ast.Call)]
    if any(isinstance(one, ast.Name) and one.id in function.parameters[:1] for one in called):
        return None  # it is handed players, as freeCodeCamp's `play` is
    if function.required in (3, 4) and count >= 4 or has_rest and not count:
        return "exercise"
    if function.required > 2 or not count:
        return None
    words = [word(node) for node in ast.walk(function.node)]
    if function.required == 2 or any(one in KAGGLE_KEYS for one in words if one != "step"):
        return "kaggle"
    if any(one in ("R", "P", "S", "RPS") for one in words):
        return "fcc"
    if count == 4 and function.required == 0:
        return "exercise"
    return "kaggle" if any(map(is_number, function.results())) else "fcc"


def named_formats(module):
    # type: (Module) -> list[str]
    """The formats whose characteristic names, such as `player` or `output`, the module defines or uses."""
    reads_observation = module.mentions("lastOpponentAction")
    has_agent = any(map(is_agent, module.tree.body))
    has_player = any(is_player(one, reads_observation) for one in module.tree.body)
    sets_output = module.binds("output")
    if sets_output and module.reads("input"):
        # A bot that was ported from rpscontest keeps both names, but sets `input` itself.
        is_ported = reads_observation or has_player and "input" in module.declared
        if not is_ported and not (has_player and "input" in module.globals):
            return ["rpscontest"]
    formats = ["kaggle"] * (reads_observation or has_agent) + ["fcc"] * has_player
    if sets_output and not formats and not module.calls("input"):
        return ["rpscontest"]
    return formats


def is_agent(statement):
    # type: (Any) -> bool
    if isinstance(statement, ast.FunctionDef):
        return "agent" in statement.name or "Agent" in statement.name or takes_observation(Function(statement))
    return isinstance(statement, ast.Assign) and word(statement.targets[0]).endswith("agent")


def takes_observation(function):
    # type: (Function) -> bool
    return any(name in ("obs", "_obs", "observation", "_observation") for name in function.parameters[:1])


def is_player(statement, reads_observation):
    # type: (Any, bool) -> bool
    if "player" not in bound_names(statement):
        return False
    if isinstance(statement, ast.FunctionDef):
        return Function(statement).required < 2
    return may_be_callable(statement) and (isinstance(statement, ast.ImportFrom) or not reads_observation)


def may_be_callable(statement):
    # type: (Any) -> bool
    values = (ast.Call, ast.Name, ast.Attribute, ast.Lambda, ast.Subscript, ast.IfExp)
    is_definition = isinstance(statement, (ast.FunctionDef, ast.ImportFrom))
    return is_definition or isinstance(getattr(statement, "value", None), values)


def is_openspiel_agent(module, formats):
    # type: (Module, list[str]) -> bool
    classes = [one for one in module.statements if isinstance(one, ast.ClassDef)]
    defines_one = any(word(base) in ("Bot", "AbstractAgent") for one in classes for base in one.bases)
    last = last_callable(module)[0]
    is_wrapped = formats != ["kaggle"] and bool(formats) or module.mentions("lastOpponentAction")
    if is_wrapped or last and (takes_observation(last) or last.required == 2 and not defines_one):
        return False
    return defines_one or not formats


def last_callable(module):
    # type: (Module) -> tuple[Function | None, list[str]]
    """The last callable that the source shows, and the later names that may be callable but cannot be resolved."""
    unknown = []  # type: list[str]
    for name, statement in reversed(list(module.globals.items())):
        function = module.function(statement)
        if function:
            return function, unknown
        if may_be_callable(statement):
            unknown.append(name)
    return None, unknown


def shaped_formats(module, is_program):
    # type: (Module, bool) -> list[str]
    """Guesses the format from the functions' signatures.

    Kaggle requires no particular name: it calls the last callable with an observation and a configuration.
    """
    functions = [one for one in module.tree.body if isinstance(one, ast.FunctionDef)]
    has_pair = any(len(parameters(one)) == 2 and not one.args.defaults for one in functions)
    acts = module.has_main_guard or any(isinstance(one, (ast.While, ast.For)) for one in module.tree.body)
    if is_program and not has_pair and (acts or module.calls("print", "write")):
        return []
    if any(is_player(one, False) for one in module.globals.values() if isinstance(one, ast.FunctionDef)):
        return ["fcc"]
    last, unknown = last_callable(module)
    if unknown and (has_pair or unknown[0].lower().endswith(("agent", "bot"))):
        return ["kaggle"]
    return ["kaggle"] if last and can_be_agent(last, has_pair) else []


def can_be_agent(function, has_pair):
    # type: (Function, bool) -> bool
    results = function.results()
    if function.required >= 2:
        does_nothing = not results and not any(isinstance(node, ast.Call) for node in ast.walk(function.node))
        return function.required == 2 and (bool(results) or does_nothing or takes_observation(function))
    if takes_observation(function) or any(word(node) in KAGGLE_KEYS for node in ast.walk(function.node)):
        return True
    if getattr(function.node, "name", "") == "main" and function.parameters[:1] in ([], ["argv"], ["args"]):
        return False
    return (
        bool(results)
        and has_pair
        or bool(function.parameters or function.node.args.vararg)
        and any(map(is_number, results))
    )


def is_number(result):
    # type: (Any) -> bool
    if isinstance(result, ast.Call):
        return word(result.func) in ("int", "randint", "randrange")
    is_remainder = isinstance(result, ast.BinOp) and isinstance(result.op, ast.Mod)
    return is_remainder or type(vars(result).get("value", vars(result).get("n"))) is int
