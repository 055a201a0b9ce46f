"""A party's sheets in words, to lay out on paper."""

from collections.abc import Mapping
from typing import Any, Literal

from affray.engine.position import Position
from affray.formats.replies import Reply
from affray.kit.sheet_files import sheet_table
from affray.scenarios.landing import party_of
from affray.scenarios.outline import Field
from affray.scenarios.party import sheet_fields
from affray.scenarios.preview import every_key


class Part(Reply):
    label: str
    kind: Literal["ratings", "list"]
    """Ratings are short, and go in boxes."""
    rows: list[tuple[str, str]]
    """Each a name and what is said of it. A table with none is left for a pencil."""


def printed(table: Position[Any]) -> dict[str, list[Part]]:
    """By each one's name, all that a file can say of them."""
    fields, main = (
        sheet_fields(table.game, "party"),
        sheet_table(table.game.scenario, party=True).loose_columns,
    )
    return {name: _parts(fields, main, every_key(table, name)) for name in party_of(table)}


def _parts(fields: Mapping[str, Field], main: str, keys: Mapping[str, Any]) -> list[Part]:
    numbers, parts = [], []
    for key, field in fields.items():
        value, rated = keys.get(key), field.entry is not None and field.entry.kind in ("number", "choice")
        if field.kind == "number" and value is not None:
            numbers.append((field.label, str(value)))
        elif key != "name" and (value or rated):
            rows = _rows(field, value or {})
            parts.append(
                Part(label=field.label, kind="ratings" if key == main and rows else "list", rows=rows)
            )
    return [*parts, *([Part(label="", kind="ratings", rows=numbers)] if numbers else [])]


def _spelt(value: object, field: Field | None = None) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).replace("_", " ") if field and field.kind == "choice" else str(value)


def _rows(field: Field, value: Any) -> list[tuple[str, str]]:
    if isinstance(value, Mapping):
        return [(name, _spelt(item)) for name, item in value.items()]
    return [
        _named_row(field, item) if isinstance(item, Mapping) else (_spelt(item, field), "")
        for item in (value if isinstance(value, list) else [value])
    ]


def _named_row(field: Field, item: Mapping[str, Any]) -> tuple[str, str]:
    said = (each for each in field.fields if each.key in item and each.key != "name")
    return item.get("name", ""), "; ".join(f"{each.label}: {_spelt(item[each.key], each)}" for each in said)
