"""What a landing changes at a table, in lines for the GM to read before it happens."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from affray import words
from affray.engine.position import Position
from affray.engine.saving import save
from affray.kit.sheet_files import sheet_table
from affray.scenarios.landing import Landing, party_of, sheet_keys

_TOLD_ELSEWHERE = ("rulings", "tactics", "characters", "outcome")


class Change(NamedTuple):
    text: str
    removal: bool = False


def preview(table: Position[Any], landing: Landing) -> list[str]:
    """Who comes and goes, each value that changes, and then all that the table will be told."""
    away = [name for name in party_of(table) if landing.file.coming and name not in landing.file.coming]
    before, after = (save(each)["state"] for each in (table, landing.position))
    plain = {key: value for key, value in after.items() if _is_plain(value) and _is_plain(before[key])}
    shown = [key for key in ("title", "story") if vars(landing.file)[key]]
    return [
        *([f"Sitting this one out: {words.series(away)}."] if away else []),
        *(change.text for change in sheet_changes(table, landing.position)),
        *(
            f"{change[0].upper()}{change[1:]}."
            for key, value in plain.items()
            if key not in _TOLD_ELSEWHERE
            for change, _ in _changes(words.of_key(key), before[key], value)
        ),
        *([f"The log gets the {words.series(shown)}."] if shown else []),
        *(event.text for event in landing.events if event.text and event.kind != "cast"),
    ]


def sheet_changes(before: Position[Any], after: Position[Any]) -> list[Change]:
    """Whatever is taken off a sheet comes first, and says so."""
    was, now, changes = before.state.characters, after.state.characters, []
    for party, joining in ((True, "Joining the party"), (False, "New at the table")):
        new = [f"{n} (hidden)" if now[n].hidden else n for n in now if n not in was and now[n].party == party]
        if new:
            changes.append(Change(f"{joining}: {words.series(new)}."))
    if gone := [name for name in was if name not in now]:
        changes.append(Change(f"Leaving the table: {words.series(gone)}."))
    for name in (name for name in now if name in was):
        for text, removal in _changes("", every_key(before, name), every_key(after, name)):
            changes.append(Change(f"{'Removed from ' * removal}{name}, {text}.", removal))
    return sorted(changes, key=lambda change: not change.removal)


def every_key(table: Position[Any], name: str) -> dict[str, Any]:
    """A number at its default is not written, and is no less a number."""
    model = sheet_table(table.game.scenario, party=table.state.characters[name].party)
    numbers = {
        key: field.default for key, field in model.model_fields.items() if isinstance(field.default, int)
    }
    return numbers | sheet_keys(table, name)


def _changes(what: str, old: Any, new: Any) -> Iterator[Change]:
    was, now = _by_name(old), _by_name(new)
    if was is not None and now is not None:
        if list(was) != list(now):
            yield from _changes(what, list(was), list(now))
        for name in (name for name in now if name in was):
            yield from _changes(f"{what} {name}", was[name], now[name])
    elif isinstance(old or {}, Mapping) and isinstance(new or {}, Mapping) and (old or new):
        old, new = old or {}, new or {}
        for key in {**old, **new}:
            inner = f"{what} {key}" if what else words.of_key(key)
            yield from _changes(inner, old.get(key), new.get(key))
    elif _spelt(old) != _spelt(new):
        shorter = isinstance(old, list) and isinstance(new, list) and len(new) < len(old)
        yield Change(f"{what}: {_spelt(old)} \u2192 {_spelt(new)}", shorter or new in (None, ""))


def _by_name(value: object) -> dict[str, Any] | None:
    """A list of named tables, such as SFX or Zones, compares by name."""
    items = [] if value is None else value
    if isinstance(items, list) and all(isinstance(each, Mapping) and "name" in each for each in items):
        return {each["name"]: each for each in items}
    return None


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
