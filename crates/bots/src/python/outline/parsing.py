"""Builds a syntax tree for any file, even if it is for another version of Python or has a syntax error."""

import ast
import re

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

MOST_REPAIRS = 50
UNPARSABLE = (SyntaxError, ValueError, MemoryError, RuntimeError)
STRING_OR_COMMENT = (
    r"#[^\n]*|(?:\b[uUbBrRfF]{1,2})?"
    r"""("{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')"""
)
# Patterns for syntax that only Python 2 accepts, each with a similar replacement that any Python can parse.
RESPELLINGS = (
    (r"\b(print|exec|raise)\b( *>>)?(?! *\()", "_, "),
    (r"\bexcept\b[^:\n]*:", "except _:"),
    (r"\b(0\d+|\d\w*[lL])\b", "0"),
    (r"<>", "!="),
    (r"`", ""),
)


def parse(text):
    # type: (str) -> tuple[Any, str | None]
    """Returns the syntax tree, and the first syntax error if parts of the file had to be left out."""
    try:
        return ast.parse(text), None
    except UNPARSABLE as error:
        mistake = "line %s: %s" % (getattr(error, "lineno", 1), getattr(error, "msg", error))
    lines = statements(text)
    for repairs in range(MOST_REPAIRS):
        try:
            return ast.parse("\n".join(lines) + "\n"), mistake if repairs else None
        except UNPARSABLE as error:
            at = min(getattr(error, "lineno", None) or len(lines), len(lines)) - 1
            if at < 0:
                break
            blank = stand_in(lines[at])
            lines[at : at + 1] = [] if blank == lines[at] else [blank]
    return ast.parse(""), mistake


def statements(text):
    # type: (str) -> list[str]
    """The statements of `text`, each joined into one line, without comments or long strings."""

    def shortened(found):
        # type: (Any) -> str
        string = found.group(1) or ""
        return string if re.match(r"(.\w*.)?$", string) else "''"

    code = re.sub(STRING_OR_COMMENT, shortened, text, flags=re.S).replace("\\\n", " ").expandtabs()
    for pattern, spelling in RESPELLINGS:
        code = re.sub(pattern, spelling, code)
    lines = []  # type: list[str]
    depth = 0
    for line in code.split("\n"):
        if depth > 0 and not line.startswith(("def ", "class ")):
            lines[-1] += line
        elif line.strip():
            lines.append(line)
            depth = 0
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    return lines


def stand_in(line):
    # type: (str) -> str
    """A valid replacement for `line` that opens a block or binds a name wherever `line` does."""
    code = line.strip()
    indent = line[: len(line) - len(line.lstrip())]
    function, assignment = re.match(r"def +\w+", code), re.search(r"(\w+) *=[^=]", code)
    if function:
        return indent + function.group() + ("(_):" if not code.partition(":")[2] else "(_): _")
    if code.endswith(":"):
        return indent + "if _:"
    return indent + (assignment.group(1) + " = _" if assignment else "_")
