"""What a landing changes at a table, in lines for the GM to read before it happens."""

from collections.abc import Iterator, Mapping
from typing import Any

from affray import words
from affray.kit.position import Position
from affray.kit.saving import save
from affray.scenarios.landing import Landing, party_of, sheet_keys

_TOLD_ELSEWHERE = ("rulings", "tactics", "characters", "outcome")


def preview(table: Position[Any], landing: Landing) -> list[str]:
    """Who comes and goes, each value that changes, and then all that the table will be told."""
    away = [name for name in party_of(table) if landing.file.coming and name not in landing.file.coming]
    before, after = (save(each)["state"] for each in (table, landing.position))
    plain = {key: value for key, value in after.items() if _is_plain(value) and _is_plain(before[key])}
    return [
        *([f"Sitting this one out: {words.series(away)}."] if away else []),
        *sheet_changes(table, landing.position),
        *(
            f"{change[0].upper()}{change[1:]}."
            for key, value in plain.items()
            if key not in _TOLD_ELSEWHERE
            for change in _changes(key.replace("_", " "), before[key], value)
        ),
        *(event.text for event in landing.events if event.text and event.kind != "cast"),
    ]


def sheet_changes(before: Position[Any], after: Position[Any]) -> Iterator[str]:
    was, now = before.state.characters, after.state.characters
    for party, joining in ((True, "Joining the party"), (False, "New at the table")):
        new = [name for name in now if name not in was and now[name].party == party]
        if new:
            yield f"{joining}: {words.series(f'{n} (hidden)' if now[n].hidden else n for n in new)}."
    if gone := [name for name in was if name not in now]:
        yield f"Leaving the table: {words.series(gone)}."
    for name in (name for name in now if name in was):
        for change in _changes("", sheet_keys(before, name), sheet_keys(after, name)):
            yield f"{name}, {change}."


def _changes(what: str, old: Any, new: Any) -> Iterator[str]:
    old, new = _by_name(old), _by_name(new)
    if isinstance(old or {}, Mapping) and isinstance(new or {}, Mapping) and (old or new):
        old, new = old or {}, new or {}
        for key in {**old, **new}:
            inner = f"{what} {key}" if what else key.replace("_", " ")
            yield from _changes(inner, old.get(key), new.get(key))
    elif _spelt(old) != _spelt(new):
        yield f"{what}: {_spelt(old)} \u2192 {_spelt(new)}"


def _by_name(value: Any) -> Any:
    """A list of named tables, such as SFX, compares by name."""
    if (
        value
        and isinstance(value, list)
        and all(isinstance(each, Mapping) and "name" in each for each in value)
    ):
        return {each["name"]: {k: v for k, v in each.items() if k != "name"} or True for each in value}
    return value


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return " ".join(f"{key} {_spelt(item)}" for key, item in value.items()) or "none"
    if isinstance(value, (list, tuple)):
        return ", ".join(map(_spelt, value)) or "none"
    return "none" if value is None or value == "" else str(value)


def _is_plain(value: object) -> bool:
    """A number, a word or a list. What has more parts is the conflict itself, which the events tell."""
    return isinstance(value, (int, str, list)) and not isinstance(value, bool)
