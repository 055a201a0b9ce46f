"""A game's scenario keys as fields for a form, drawn from their JSON Schema, and a scenario's values for those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from affray import words
from affray.caching import per_class
from affray.games import find_game
from affray.kit.files import FileModel, ScenarioFile
from affray.kit.tactics import read_tactics
from affray.scenarios.keys import Keys, tables_of, value_of
from affray.scenarios.scenario import Scenario

Kind = Literal["name", "text", "number", "flag", "choice", "some", "lines", "table", "list"]

_NOT_IN_FORMS = ("game", "rulings", "tactics", "coming")
_PLACES = {"name": 0, "title": 0, "foes": 2, "story": 4}


@dataclass(frozen=True)
class Field:
    """A "table" has an `entry` for each name, and each item of a "list" has `fields`.

    `options` are all that a "choice" or "some" can be, and for a "name" only suggestions.
    """

    key: str
    label: str
    about: str
    kind: Kind
    required: bool = False
    default: object = None
    options: tuple[int | str, ...] = ()
    low: int = 0
    high: int = 0
    entry: "Field | None" = None
    fields: tuple["Field", ...] = ()


@per_class
def outline(model: type[ScenarioFile]) -> tuple[Field, ...]:
    schema = model.model_json_schema()
    fields = (each for each in _fields(schema, schema.get("$defs", {})) if each.key not in _NOT_IN_FORMS)
    return tuple(replace(each, kind="text") if each.key == "story" else each for each in fields)


def label_of(key: str) -> str:
    said = words.of_key(key)
    return said[:1].upper() + said[1:]


def _fields(table: Keys, defined: Keys) -> tuple[Field, ...]:
    required = table.get("required", ())
    fields = [
        replace(_field(key, each, defined), required=key in required)
        for key, each in table["properties"].items()
    ]
    # What a thing is comes before its parts.
    return tuple(sorted(fields, key=lambda f: _PLACES.get(f.key, 1 if f.kind == "choice" else 3)))


def _field(key: str, given: Keys, defined: Keys) -> Field:
    schema = _plain(given, defined)
    items, types = _plain(schema.get("items", {}), defined), schema.get("type")
    about = given.get("description", "")
    said_twice = key == "title" or words.fold(about).removeprefix("the ").rstrip(".") == words.fold(key)
    field = Field(key, label_of(key), "" if said_twice else about, "name", default=given.get("default"))
    if options := [schema["const"]] if "const" in schema else schema.get("enum"):
        spelt = [option for option in options if isinstance(option, str)]
        return replace(field, kind="choice", options=tuple(spelt or options))
    if types == "integer":
        return replace(field, kind="number", low=schema.get("minimum", 0), high=schema.get("maximum", 10**6))
    if types == "boolean":
        return replace(field, kind="flag")
    if types == "object" and isinstance(entry := schema.get("additionalProperties"), Mapping):
        return replace(field, kind="table", entry=_field(key, entry, defined))
    if types == "array" and "properties" in items:
        return replace(field, kind="list", fields=_fields(items, defined))
    if types == "array":
        return replace(
            field, kind="some" if "enum" in items else "lines", options=tuple(items.get("enum", ()))
        )
    return replace(field, options=tuple(schema.get("examples", ())))


def _plain(schema: Keys, defined: Keys) -> Keys:
    """Of several ways to write a value, the fullest."""
    ways = [way for way in schema.get("anyOf", ()) if way.get("type") != "null"]
    chosen: Keys = max(ways, key=lambda way: "$ref" in way, default={})
    merged = {**schema, **chosen}
    return {**merged, **defined[merged["$ref"].rpartition("/")[2]]} if "$ref" in merged else merged


def spelt_out(scenario: Scenario) -> dict[str, Any]:
    """The scenario's keys with no shorthand, each in the shape of its field. They read back the same."""
    file, data = scenario.file, scenario.data
    keys = {"game": scenario.game, **({"rulings": data["rulings"]} if data.get("rulings") else {})}
    if vars(file)["conflict"]:
        keys["conflict"] = vars(file)["conflict"]
    if value_of(data, "coming"):
        keys["coming"] = list(file.coming)
    if file.tactics is not None:
        keys["tactics"] = list(read_tactics(find_game(scenario.game).tactics, file.tactics)) or "plain"
    return keys | record_of(outline(type(file)), data, file)


def record_of(fields: Sequence[Field], written: object, read: FileModel) -> dict[str, Any]:
    given = {read.key(key): raw for key, raw in written.items()} if isinstance(written, Mapping) else None
    wanted = read.model_fields_set if given is None else given
    return {
        field.key: _value(field, (given or {}).get(field.key), vars(read)[field.key])
        for field in fields
        if field.key in wanted and vars(read)[field.key] is not None
    }


def _value(field: Field, raw: object, value: Any) -> object:
    if field.kind == "list":
        items = tables_of({"items": raw}, "items")
        items = items if len(items) == len(value) else [None] * len(value)
        return [record_of(field.fields, *pair) for pair in zip(items, value, strict=True)]
    if field.entry:
        return {name: _value(field.entry, None, item) for name, item in value.items()}
    if field.kind == "choice":
        return value if value in field.options or f"d{value}" not in field.options else f"d{value}"
    if field.kind in ("some", "lines"):
        return list(value)
    if field.kind != "name" or isinstance(value, str):
        return value
    # A value that the file reads in its own way, such as dice, stays as it was typed.
    typed = value if raw is None or isinstance(raw, Mapping) else raw
    return "; ".join(map(str, typed)) if isinstance(typed, (list, tuple)) else str(typed)
