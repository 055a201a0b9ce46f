"""The difference between two saved positions. Loading a campaign applies these and never runs a rule.

A change has a `path` of keys, the `old` value unless the key is new, and the `new` value unless the key is
gone. A key that comes or goes also has its place, `at`, because characters are kept in order. One that is marked as
`upkeep` is nobody's deed: it gives a newer release's field its "default", or keeps track of a "secret".
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, Literal

Saved = dict[str, Any]
Change = dict[str, Any]

_ABSENT = object()


class Mismatch(Exception):
    """A change does not fit the position that it is applied to."""


def difference(old: Saved, new: Saved, path: tuple[str, ...] = ()) -> Iterator[Change]:
    for at, key in reversed(list(enumerate(old))):
        if key not in new:
            yield {"path": [*path, key], "old": old[key], "at": at}
    for at, (key, value) in enumerate(new.items()):
        if key not in old:
            yield {"path": [*path, key], "new": value, "at": at}
        elif old[key] == value:
            continue
        elif isinstance(value, dict) and isinstance(old[key], dict):
            yield from difference(old[key], value, (*path, key))
        else:
            yield {"path": [*path, key], "old": old[key], "new": value}


def upkeep(changes: Iterable[Change], kind: Literal["default", "secret"]) -> list[Change]:
    return [{**change, "upkeep": kind} for change in changes]


def deeds(changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if "upkeep" not in change]


def fills_defaults(changes: Iterable[Change]) -> bool:
    return any(change.get("upkeep") == "default" for change in changes)


def inverse(changes: Sequence[Change]) -> list[Change]:
    swap = {"old": "new", "new": "old"}
    return [{swap.get(key, key): value for key, value in change.items()} for change in reversed(changes)]


def apply(saved: Saved, changes: Iterable[Change]) -> Saved:
    """The position after changes that were recorded on exactly this one. `saved` is left as it was."""
    for change in changes:
        if _get(saved, change["path"]) != change.get("old", _ABSENT):
            raise Mismatch(change["path"])
        saved = _put(saved, change["path"], change.get("new", _ABSENT), change.get("at", 0))
    return saved


def merge(saved: Saved, changes: Iterable[Change]) -> Saved:
    """Apply changes to a position that has moved on, keeping what happened meanwhile.

    A number moves by as much as it did then. Anything else that has changed since is left alone.
    """
    for change in changes:
        path, old, new = change["path"], change.get("old", _ABSENT), change.get("new", _ABSENT)
        now = _get(saved, path)
        if not isinstance(_get(saved, path[:-1]), dict):
            continue
        if type(now) is type(old) is type(new) is int:
            saved = _put(saved, path, now + new - old, 0)
        elif now == old:
            saved = _put(saved, path, new, change.get("at", 0))
    return saved


def effect(changes: Iterable[Change]) -> dict[tuple[str, ...], object]:
    """What changes do, as opposed to where they start: 3 to 2 and 5 to 4 are the same effect."""
    effects: dict[tuple[str, ...], object] = {}
    for change in deeds(changes):
        old, new = change.get("old", _ABSENT), change.get("new", _ABSENT)
        effects[tuple(change["path"])] = new - old if type(old) is type(new) is int else (old, new)
    return effects


def places(changes: Iterable[Change]) -> Iterator[tuple[str, ...]]:
    """The path of each value that they change. In a list, that is each item which differs."""
    for change in deeds(changes):
        old, new = change.get("old"), change.get("new")
        if isinstance(old, list) and isinstance(new, list):
            items = enumerate(zip_longest(old, new))
            yield from ((*change["path"], str(place)) for place, (was, now) in items if was != now)
        else:
            yield tuple(change["path"])


def _get(saved: Any, path: Sequence[str]) -> Any:
    for key in path:
        saved = saved.get(key, _ABSENT) if isinstance(saved, dict) else _ABSENT
    return saved


def _put(saved: Saved, path: Sequence[str], value: Any, at: int) -> Saved:
    key = path[0]
    if len(path) > 1:
        return {**saved, key: _put(saved[key], path[1:], value, at)}
    if value is _ABSENT:
        return {other: item for other, item in saved.items() if other != key}
    if key in saved:
        return {**saved, key: value}
    items = list(saved.items())
    return dict([*items[:at], (key, value), *items[at:]])
