"""The generated result classes describe the JSON that the library really gives."""

import types
from typing import get_args, get_origin, get_type_hints

import pytest
from test_earlier_releases import CALLS, players, pytestmark  # noqa: F401

from rps_lab._result import Fields, Rows


def fits(value, hint):
    origin, inner = get_origin(hint), get_args(hint)
    if origin is types.UnionType:
        return any(fits(value, choice) for choice in inner)
    if origin in (list, dict):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(fits(item, inner[-1]) for item in items)
    if isinstance(value, Fields):
        hints = {name: hint for name, hint in get_type_hints(type(value)).items() if name[0] != "_"}
        assert {name for name in vars(value) if name[0] != "_"} <= set(hints)
        assert [name for name in hints if not fits(getattr(value, name), hints[name])] == []
    return type(value) is hint


@pytest.mark.parametrize("name", [name for name in CALLS if name not in ("grade", "analyze-function")])
def test_every_key_is_an_attribute_of_the_declared_type(name):
    result = CALLS[name]()
    assert all(fits(row, type(row)) for row in (result if isinstance(result, Rows) else [result]))
