"""A move's fields, and a move in words and as JSON."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from typing import Any, get_type_hints

from affray.caching import per_class
from affray.kit.moves import Move
from affray.kit.params import Param, Text

EMPTY: tuple[object, ...] = (None, "", (), [], {})

Params = Mapping[str, tuple[Param, Any]]
"""Each field's Param and default, in order."""


@per_class
def params(kind: type[Move[Any]]) -> Params:
    hints = get_type_hints(kind, include_extras=True)
    found = {}
    for field in fields(kind):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        param = next(mark for mark in hints[field.name].__metadata__ if isinstance(mark, Param))
        found[field.name] = (replace(param, required=True), None) if default is MISSING else (param, default)
    return found


def narration_field(kind: type[Move[Any]]) -> str:
    """The field in which a move takes its own narration, if it has one."""
    return next((key for key, (p, _) in params(kind).items() if isinstance(p, Text) and p.narrates), "")


def help_line(kind: type[Any]) -> str:
    return (kind.__doc__ or "").strip().partition("\n")[0]


def describe(move: Move[Any]) -> str:
    """A move in a few words, for a list of advice: "Escape: Orrenath, Sylvaine, dice 3"."""
    if type(move).__str__ is not object.__str__:
        return str(move)
    parts = []
    for key, (param, default) in params(type(move)).items():
        value = getattr(move, key)
        if value not in EMPTY and (value != default or param.kind == "number") and not param.more:
            shown = ", ".join(value) if isinstance(value, tuple) else str(value)
            parts += {"text": [], "flag": [key], "number": [f"{key} {shown}"]}.get(param.kind, [shown])
    return f"{move.title}: {', '.join(parts)}" if parts else move.title


def given_values(move: Move[Any]) -> dict[str, Any]:
    """What the maker of a move gave. An empty field is left for the table to fill."""
    return {key: value for key, value in vars(move).items() if value not in EMPTY}


def move_to_json(move: Move[Any]) -> dict[str, Any]:
    values = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(move).items()}
    return {"verb": move.verb, "values": {key: value for key, value in values.items() if value is not None}}
