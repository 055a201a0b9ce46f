"""Reaching into a scenario's data by keys such as "clues", "foes.0.lethality" or "party.*.cp"."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from affray import limits, words
from affray.errors import Malformed, Unknown
from affray.games import find_game, find_single_roll
from affray.kit.files import FileModel, Where
from affray.kit.params import read_items, read_pairs
from affray.kit.rulings import Setting, settings


@dataclass(frozen=True)
class Slot:
    """Where one value goes. `path` is spelt the same however the key was typed."""

    holder: Any
    key: str | int
    path: Where
    annotation: Any = None
    default: Any = None

    @property
    def value(self) -> Any:
        return (
            self.holder.get(self.key, self.default)
            if isinstance(self.holder, dict)
            else self.holder[self.key]
        )

    @property
    def counts_sheets(self) -> bool:
        """Whether this is a list of tables, such as the party, whose size a number sets."""
        items = _as(tuple, self.annotation) or _as(list, self.annotation)
        return bool(items and _model(get_args(items)[0]))

    @property
    def is_sheet(self) -> bool:
        """Whether this is one table of such a list, which a number repeats or leaves out."""
        return isinstance(self.key, int) and bool(self.path and _model(self.annotation))

    def put(self, value: object) -> None:
        if self.counts_sheets and isinstance(value, (int, str)):
            size = words.whole(value, f"The size of {self.path[-1]}", 0, limits.CHARACTERS)
            value = _resized(_opened(self), size, str(self.path[-1]))
        self.holder[self.key] = copy.deepcopy(value)


def varied(data: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    """A copy of a checked scenario's data with the changes made. The values are not checked yet."""
    changed = copy.deepcopy(dict(data))
    # Outer keys go first, so that others can reach the sheets that a larger party adds.
    repeats = []
    for key in sorted(changes, key=lambda key: str(key).count(".")):
        for slot in slots(changed, key):
            if slot.is_sheet and str(changes[key]).isdecimal():
                repeats.append(
                    (slot, words.whole(changes[key], f"The number of {key}", 0, limits.CHARACTERS))
                )
            else:
                slot.put(changes[key])
    # These go last, and from the end, so that every key means the place that it has in the file.
    for slot, count in sorted(repeats, key=lambda each: -int(each[0].key)):
        _repeat(slot.holder, int(slot.key), count)
    return changed


def slots(data: dict[str, Any], key: str) -> list[Slot]:
    """What a key names. On the way, shorthand in `data` is spelt out as lists and tables."""
    if setting := ruling_of(data["game"], key):
        return [
            Slot(data.setdefault("rulings", {}), setting.key, ("rulings", setting.key), None, setting.default)
        ]
    model, parts = find_game(data["game"]).scenario, _parts(key)
    if not model.key(parts[0]):
        raise _unknown(data, key)
    if model.key(parts[0]) == "game":
        raise Malformed("The game cannot be varied. Write a scenario for each game.")
    return list(_inside(Slot([data], 0, (), model), parts))


def ruling_of(game: str, key: str) -> Setting | None:
    """The ruling that a key names, with or without "rulings." in front."""
    known, (first, *rest) = settings(find_single_roll(game).rulings), _parts(key)
    if words.fold(first) == "rulings" and rest:
        return known[words.match(".".join(rest), known, "ruling")]
    found = [] if rest or find_game(game).scenario.key(first) else words.matches(first, known)
    return known[found[0]] if found else None


def _parts(key: str) -> list[str]:
    return words.prose(key, "A key", 4 * limits.NAME_CHARS).split(".")


def _inside(slot: Slot, parts: list[str]) -> Iterator[Slot]:
    if not parts:
        yield slot
        return
    holder, part, rest = _opened(slot), parts[0].strip(), parts[1:]
    if model := _model(slot.annotation):
        name = model.key(part) or words.match(part, model.model_fields, "key")
        typed, field = (
            next((typed for typed in holder if model.key(typed) == name), name),
            model.model_fields[name],
        )
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        yield from _inside(Slot(holder, typed, (*slot.path, name), field.annotation, default), rest)
    elif isinstance(holder, list):
        items = _as(tuple, slot.annotation) or _as(list, slot.annotation)
        for place in _places(holder, part, slot.path):
            yield from _inside(Slot(holder, place, (*slot.path, place), items and get_args(items)[0]), rest)
    elif isinstance(holder, dict):
        entries = _as(dict, slot.annotation)
        inner = get_args(entries)[1] if entries else None
        if not _model(inner):  # then a dot belongs to the name
            part, rest = ".".join(parts).strip(), []
        for name in _entries(holder, part, slot.path):
            yield from _inside(Slot(holder, name, (*slot.path, words.fold(name)), inner), rest)
    else:
        raise Unknown(f"There is no {words.quoted(part)} inside {_dotted(slot.path)}. Vary the whole value.")


def _opened(slot: Slot) -> Any:
    """The slot's value as a list or a table, if it stands for one, however it was written."""
    value, what = slot.value, _dotted(slot.path)
    if _model(slot.annotation):
        value = value if isinstance(value, dict) else {}
    elif _as(dict, slot.annotation):
        value = value if isinstance(value, dict) else read_pairs(value or {}, what)
    elif isinstance(value, tuple) or get_origin(next(_kinds(slot.annotation))) in (tuple, list):
        value = [value] if isinstance(value, dict) else read_items(value or [], what)
    if isinstance(value, (dict, list)):
        slot.holder[slot.key] = value
    return value


def _places(items: list[Any], part: str, path: Where) -> list[int]:
    """The items that a part of a key picks: by place from 0, by name, or all with *."""
    if not items:
        raise Unknown(f"{_dotted(path)} is empty in this scenario, so there is nothing in it to vary.")
    if part == "*":
        return list(range(len(items)))
    names = [_name(item) for item in items]
    if part.isdecimal() or not any(names):
        return [words.whole(part, f"A place in {_dotted(path)}", 0, len(items) - 1)]
    return [names.index(words.match(part, names, "name", loose=True))]


def _entries(table: dict[str, Any], part: str, path: Where) -> list[str]:
    """The entries that a part of a key picks. Only a leading + adds one, so that a typo never does."""
    if part == "*" and table:
        return list(table)
    if words.matches(part, table):
        return [words.match(part, table, "name")]
    if part.startswith("+"):
        return words.matches(part[1:], table)[:1] or [part[1:].strip()]
    raise Unknown(
        f"{_dotted(path)} has no {words.quoted(part)}. {words.suggestion(part, table)} "
        f"To add it, write {words.quoted('+' + part)}."
    )


def _unknown(data: dict[str, Any], key: str) -> Unknown:
    """People often give the last word alone, so the suggestion looks through the whole scenario."""
    model, parts = find_game(data["game"]).scenario, _parts(key)
    outer = [name for name in model.model_fields if name not in ("game", "title", "story", "rulings")]
    outer += settings(find_single_roll(data["game"]).rulings)
    ends = {name: ".".join([name, *parts[1:]]) for name in outer}
    for path in _paths(Slot([data], 0, (), model)):
        ends.setdefault(str(path[-1]), _dotted(path))
    close = words.nearest(parts[0], ends)
    hint = f"Did you mean {words.quoted(ends[close])}? " if close else ""
    return Unknown(f"Unknown key {words.quoted(parts[0])}. {hint}{words.choices(outer)}")


def _paths(slot: Slot) -> Iterator[Where]:
    """The keys below a slot, through the first item of each list. Later keys, the opposition's, come first."""
    holder, model = _opened(slot), _model(slot.annotation)
    if model:
        for name in reversed(model.model_fields):
            yield (*slot.path, name)
            yield from _paths(next(_inside(slot, [name])))
    elif isinstance(holder, dict):
        yield from ((*slot.path, name) for name in holder)
    elif holder and slot.counts_sheets:
        yield from _paths(next(_inside(slot, ["0"])))


def _kinds(annotation: Any) -> Iterator[Any]:
    """The types that an annotation allows, bare."""
    if get_origin(annotation) is Annotated:
        yield from _kinds(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        for kind in get_args(annotation):
            yield from _kinds(kind)
    else:
        yield annotation


def _as(origin: type, annotation: Any) -> Any:
    return next((kind for kind in _kinds(annotation) if get_origin(kind) is origin), None)


def _model(annotation: Any) -> type[FileModel] | None:
    kinds = (kind for kind in _kinds(annotation) if isinstance(kind, type))
    return next((kind for kind in kinds if issubclass(kind, FileModel)), None)


def _dotted(path: Where) -> str:
    return words.plain(".".join(map(str, path)))


def _name_key(item: object) -> str | None:
    return next(iter(words.matches("name", item)), None) if isinstance(item, dict) else None


def _name(item: Any) -> str:
    return str(item[key]) if (key := _name_key(item)) else ""


def _resized(items: list[Any], size: int, what: str) -> list[Any]:
    if size and not items:
        raise Malformed(f"{what} is empty in this scenario, so there is nothing to repeat. Add one.")
    resized = items[:size]
    while len(resized) < size:
        resized.append(_twin(items[len(resized) % len(items)], resized))
    return resized


def _repeat(items: list[Any], place: int, count: int) -> None:
    for more in range(1, count):
        items.insert(place + more, _twin(items[place], items))
    if not count:
        del items[place]


def _twin(item: Any, among: list[Any]) -> Any:
    twin = copy.deepcopy(item)
    if key := _name_key(twin):
        twin[key] = words.fresh_name(_name(twin), map(_name, among))
    return twin
