"""Turns a notebook's code cells into one Python file that does what Jupyter would. The other side is notebook.rs.

IPython's own syntax counts only where a statement starts, so Python's tokenizer says where that is.
"""

from __future__ import annotations

import ast
import json
import re
import sys
import textwrap
import tokenize

# These run the rest of their cell, or of their line, as ordinary code.
WRAPPING_MAGICS = ("time", "capture", "prun")
# These magics run code that rps cannot run. They are reported, since the bot may depend on them.
CODE_MAGICS = ("run", "load", "store", "cython")
# IPython treats a line as a magic if it is not valid Python and starts with one of these words.
BARE_MAGICS = re.compile(r"(pip|conda|ls|cd|pwd|cp|mv|rm|mkdir|cat|matplotlib|env|time|timeit|run)\s+[^\s=(.\[,]")
MAGIC = re.compile(r"(?P<target>[\w.,\[\] ]+?=\s*)?(?P<mark>[%!])(?P<name>\w*)(?P<rest>.*)", re.S)
HELP = re.compile(r"\?{1,2}[\w.*%]*$|[\w.*%\[\]]+\?{1,2}$")


def statement_length(lines: list[str]) -> int:
    """How many of `lines` the Python statement at their start takes up."""
    source = iter([lines[0].lstrip(), *lines[1:]])
    try:
        for token in tokenize.generate_tokens(lambda: next(source, "")):
            if token.type == tokenize.NEWLINE:
                return max(1, token.end[0])
    except (tokenize.TokenError, SyntaxError):  # the bot meets the same error
        pass
    return len(lines)


def without_options(arguments: str) -> str:
    return re.sub(r"^(\s*--?[a-zA-Z][\w-]*(?=\s))*\s*", "", arguments)


def translate(command: str, skipped: list[str]) -> str | None:
    """The Python for one statement in IPython's syntax, or None if the statement is Python already."""
    found = MAGIC.match("%" + command if BARE_MAGICS.match(command) and not is_python(command) else command)
    if HELP.match(command):
        return "pass"
    if not found:
        return None
    target, name, rest = found["target"] or "", found["name"], found["rest"]
    if found["mark"] == "%" and name in WRAPPING_MAGICS and rest.strip():
        code = without_options(rest)
        return target + (translate(code, skipped) or code)
    setting = re.fullmatch(r"\s+(\w+)[= ]\s*(.*)", rest)
    if found["mark"] == "%" and name in ("env", "set_env") and setting:
        return f"__import__('os').environ[{setting[1]!r}] = {setting[2]!r}"
    if target or found["mark"] == "%" and name in CODE_MAGICS:
        skipped.append(command)
    return target + ("[]" if found["mark"] == "!" else "None") if target else "pass"


def is_python(code: str) -> bool:
    try:
        ast.parse(code)
    except (SyntaxError, ValueError):
        return False
    return True


def statements_of(cell: str, skipped: list[str]) -> list[str]:
    """The cell's statements as Python. Each keeps its number of lines, so that tracebacks stay right."""
    lines = [line + "\n" for line in cell.split("\n")]
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("%%"):
        name = first.split()[0][2:]
        if name in WRAPPING_MAGICS:
            return ["\n"] + statements_of(cell.split(first.strip(), 1)[1][1:], skipped)
        skipped += [first.strip()] * (name in CODE_MAGICS)
        return []
    if first[:1] in " \t":
        lines = textwrap.dedent("".join(lines)).splitlines(keepends=True)
    statements = []
    while lines:
        length = next((count for count, line in enumerate(lines, 1) if not line.endswith("\\\n")), len(lines))
        command = "".join(lines[:length]).replace("\\\n", " ").strip()
        if not lines[0].strip() or command.startswith("#"):
            length, code = 1, None
        elif (code := translate(command, skipped)) is None or not is_python(code):
            # Code after `%time` may go on for further lines, like any other.
            length = statement_length([code + "\n"] * length + lines[length:] if code else lines)
            code = code and "".join([code + "\n"] + lines[1:length]).rstrip("\n")
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        if code is None:
            statements.append("".join(lines[:length]))
        else:
            statements.append(indent + code + "\n" * (length - code.count("\n")))
        del lines[:length]
    return statements


def is_agent(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef) or not statement.args.args:
        return False
    return statement.args.args[0].arg.strip("_").startswith("obs") or "agent" in statement.name.lower()


def displaced_agent(script: str) -> str | None:
    """The name of the last agent, if helpers or imports follow it. Otherwise None.

    Kaggle plays the last callable in a file, so it would play one of those instead of the agent.
    """
    body = ast.parse(script).body if is_python(script) else []
    agents = [one for one in body if isinstance(one, ast.FunctionDef) and is_agent(one)]
    # A parameter called `observation` is better evidence of an agent than a name such as `evaluate_agent`.
    agents = [one for one in agents if one.args.args[0].arg.strip("_").startswith("obs")] or agents
    if not agents:
        return None
    agent, is_displaced = agents[-1], False
    for statement in body[body.index(agent) + 1 :]:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        returns = any(isinstance(node, ast.Return) and node.value for node in ast.walk(statement))
        is_wrapper = isinstance(statement, ast.FunctionDef) and agent.name in names and returns
        if isinstance(statement, ast.FunctionDef) and is_wrapper and len(statement.args.args) == 2:
            return None
        if isinstance(statement, ast.Assign) and re.search("agent|bot", ast.dump(statement.targets[0]).lower()):
            return None
        is_displaced |= isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.ImportFrom))
    # A redefined function keeps its first position in the namespace, so it may not be the last callable.
    is_redefined = sum(one.name == agent.name for one in agents) > 1
    return agent.name if is_displaced or is_redefined else None


def may_matter(command: str, script: str) -> bool:
    """False for a skipped command such as `files = !ls`, if the script never reads the name that it sets."""
    found = MAGIC.match(command)
    target = (found and found["target"] or "").rstrip("= \t")
    if not target.isidentifier() or not is_python(script):
        return True
    names = [node for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name)]
    return any(name.id == target and isinstance(name.ctx, ast.Load) for name in names)


def script_of(cells: list[str]) -> dict[str, object]:
    skipped: list[str] = []
    statements = [statement for cell in cells for statement in statements_of(cell.rstrip("\n"), skipped)]
    # Any cell may start with `from __future__` imports, but a file must have them at the top.
    futures = [one for one in statements if re.match(r"from\s+__future__\s", one)]
    script = "".join(futures + [one for one in statements if one not in futures])
    if re.search(r"\bdisplay\(", script):
        script = "".join(futures) + "__import__('builtins').display = print\n" + script[len("".join(futures)) :]
    skipped = [command for command in skipped if may_matter(command, script)]
    agent = displaced_agent(script)
    return {"script": script + (f"\nagent_that_plays = {agent}\n" if agent else ""), "skipped": skipped, "agent": agent}


if __name__ == "__main__":
    json.dump(script_of(json.load(sys.stdin.buffer)), sys.stdout)
