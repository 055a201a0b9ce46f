"""Any state as a key, so that a search knows a table when it comes to it again."""

from collections.abc import Callable, Hashable, Mapping, Set
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import Any

from affray.caching import per_class
from affray.kit.state import Sheet, State

_ATOMS = frozenset({str, int, bool, float, type(None)})
_CONSTANT = ("rulings", "tactics")


def frozen(value: object) -> Hashable:
    """A key, equal for equal values. It leaves out rulings, tactics and fields with `compare=False`."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, dict):
        parts = (*value, *value.values())
    elif isinstance(value, (tuple, list)):
        parts = tuple(value)
    elif read := _reader(kind):
        parts = read(value)
    elif isinstance(value, Mapping):
        return frozen(dict(value))
    else:
        return frozenset(value) if isinstance(value, Set) else value
    if _ATOMS.issuperset(map(type, parts)):
        return parts
    return tuple([part if type(part) in _ATOMS else frozen(part) for part in parts])


def one_sheet_key(state: type[State], sheet: type[Sheet]) -> Callable[[Any], Hashable]:
    """The same for a table with one kind of sheet, and several times as fast while its fields are plain."""
    own, parts = _getter(state, (*_CONSTANT, "characters")), _getter(sheet, ())

    def key(table: State) -> Hashable:
        found = own(table), *table.characters, *map(parts, table.characters.values())
        try:
            hash(found)
        except TypeError:
            return tuple(map(_hashable, found))
        return found

    return key


def _hashable(part: object) -> Hashable:
    try:
        hash(part)
    except TypeError:
        return frozen(part)
    return part


@per_class
def _reader(kind: type[Any]) -> Callable[[Any], tuple[Any, ...]] | None:
    if not is_dataclass(kind):
        return None
    read = _getter(kind, _CONSTANT if issubclass(kind, State) else ())
    return lambda record: (kind.__qualname__, *read(record))


def _getter(kind: type[Any], without: tuple[str, ...]) -> Callable[[Any], tuple[Any, ...]]:
    names = [each.name for each in fields(kind) if each.compare and each.name not in without]
    # Only with two names or more does attrgetter give a tuple.
    return (
        attrgetter(*names) if len(names) > 1 else lambda record: tuple(vars(record)[name] for name in names)
    )
